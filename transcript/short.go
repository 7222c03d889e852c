package transcript

import (
	"strings"

	"github.com/carryover/carryover/transcript/internal/split"
)

// shortObject gathers the members of an object that are worth a copy.
type shortObject []byte

// add leaves out a member whose value is "".
func (o *shortObject) add(key, raw string) {
	if raw != "" && len(key) <= maxField && len(*o) <= 2*maxOutput {
		*o = append(append(append(append(*o, `,"`...), key...), `":`...), raw...)
	}
}

func (o shortObject) String() string {
	if len(o) == 0 {
		return "{}"
	}
	return "{" + string(o[1:]) + "}"
}

// input copies a call's arguments, less the bulk of file contents.
func (k keep) input(input string) string {
	if len(input) <= k.of(maxArgument) && strings.HasPrefix(input, "{") {
		return strings.Clone(input)
	}
	short := make(shortObject, 0, 4*maxArgument)
	split.Members(input, func(key, raw string) {
		limit := maxArgument
		if key == "command" || key == "cmd" || key == "plan" || raw[0] != '"' {
			limit = maxOutput
		}
		if limit = k.of(limit); len(raw) <= limit {
			short.add(key, raw)
		} else if raw[0] == '"' {
			short.add(key, split.Clip(raw, limit))
		}
	})
	return short.String()
}
