package hooks

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
)

// reply is what a hook has to say. The zero value prints nothing.
type reply struct {
	context string // for the model
	message string // for the person
	deny    string // the reason for stopping a call
	request string // for the summariser
	nudge   string // the reason for going on after a stop
	client  string // the host's version, by which a nudge is worded
}

func (r reply) print(w io.Writer, p payload) error {
	if r == (reply{}) {
		return nil
	}
	data, err := protocolOf(p.host).encode(p, r)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// output is the JSON that every host reads. Which parts it heeds is its own affair.
type output struct {
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Message  string          `json:"systemMessage,omitempty"`
}

type specificOutput struct {
	Event    string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

func jsonLine[T any](value T) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(value)
	return b.Bytes(), err
}

// joinLines puts two texts below each other. Either may be empty.
func joinLines(a, b string) string { return strings.TrimSpace(a + "\n" + b) }
