package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

// The limits of a payload. PostToolUse carries whole files, and the deepest
// real payload has a dozen levels.
const (
	maxPayload = 64 << 20
	maxNesting = 500
)

// payload is a doorbell: it says where to look.
type payload struct {
	event, session, transcript, cwd string
	agent                           string // empty for the session itself, and on old clients
	fields                          gjson.Result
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

func parsePayload(data []byte) (payload, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if isTooDeep(data) {
		return payload{}, fmt.Errorf("the payload nests deeper than %d levels", maxNesting)
	}
	p := payload{fields: gjson.ParseBytes(data)}
	if !p.fields.IsObject() || !gjson.ValidBytes(data) {
		return p, fmt.Errorf("the payload (%d bytes) is not a JSON object", len(data))
	}
	for key, value := range p.fields.ForEach {
		switch key.Str {
		case "hook_event_name":
			p.event = value.Str
		case "session_id":
			p.session = value.Str
		case "transcript_path":
			p.transcript = value.Str
		case "cwd":
			p.cwd = value.Str
		case "agent_id":
			p.agent = value.Str
		}
	}
	return p, nil
}

// text returns a string field by its gjson path, or "".
func (p payload) text(path string) string { return p.fields.Get(path).Str }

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
