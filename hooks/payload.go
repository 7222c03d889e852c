package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
)

// The limits of a payload. PostToolUse carries whole files, and the deepest
// real payload has a dozen levels.
const (
	maxPayload = 64 << 20
	maxNesting = 500
)

// payload is a doorbell: it says where to look. Each host's protocol fills it in.
type payload struct {
	host                            transcript.Host
	event, session, transcript, cwd string
	agent, agentType                string // empty for the session itself, and on old clients
	startDir                        string // where the session was started, if the host says
	headless                        bool   // nobody attends the session

	source     string // of a start: startup, resume, fork, clear or compact
	manual     bool   // the user asked for the compaction
	prompt     string // as it was typed
	lastReply  string // at a stop
	continuing bool   // a hook has already continued this turn
	background bool   // tasks are still running

	call   transcript.Call
	output func() string // of the call; nil before it has run
	failed bool
	lesson string // the line that a call of our own tool `lesson` proposes
}

// drain reads stdin to its end, so that the client's write never fails.
func drain(stdin io.Reader) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, 4<<10))
	if n, err := data.ReadFrom(io.LimitReader(stdin, maxPayload+1)); n <= maxPayload {
		return data.Bytes(), err
	}
	_, err := io.Copy(io.Discard, stdin)
	return nil, errors.Join(fmt.Errorf("the payload is over the limit of %d MiB", maxPayload>>20), err)
}

func parsePayload(host transcript.Host, data []byte, getenv func(string) string) (payload, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if isTooDeep(data) {
		return payload{}, fmt.Errorf("the payload nests deeper than %d levels", maxNesting)
	}
	fields := gjson.ParseBytes(data)
	if !fields.IsObject() || !gjson.ValidBytes(data) {
		return payload{}, fmt.Errorf("the payload (%d bytes) is not a JSON object", len(data))
	}
	p := protocolOf(host).parse(fields, getenv)
	p.host = host
	return p, nil
}

// isTooDeep guards gjson's validation, which recurses: a stack overflow cannot
// be recovered from.
func isTooDeep(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= maxNesting; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > maxNesting
}
