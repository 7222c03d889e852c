package hooks

import (
	"encoding/json"
	"io"
)

// reply is what a hook has to say. The zero value prints nothing.
type reply struct {
	context string // for the model
	message string // for the person
	block   string // the reason for going on, for a Stop on clients without context
}

func (r reply) print(w io.Writer, event string) error {
	if r == (reply{}) {
		return nil
	}
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	out := struct {
		Specific *specific `json:"hookSpecificOutput,omitempty"`
		Decision string    `json:"decision,omitempty"`
		Reason   string    `json:"reason,omitempty"`
		Message  string    `json:"systemMessage,omitempty"`
	}{Reason: r.block, Message: r.message}
	if r.context != "" {
		out.Specific = &specific{event, r.context}
	}
	if r.block != "" {
		out.Decision = "block"
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(out)
}
