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

// detail is the client's own account of a result, which mostly repeats it.
type detail struct {
	short                shortObject
	answers, annotations string // raw, like an envelope's
	benign, unfinished   bool
}

// walk reads and passes the current value of a line.
func (d *detail) walk(line *split.Walk) {
	*d = detail{short: d.short[:0]}
	w := line.Object()
	for w.Next() {
		raw := w.Value()
		d.note(w.Key, raw)
		switch {
		case w.Key == "answers":
			d.answers = raw
		case w.Key == "annotations":
			d.annotations = raw
		case len(raw) <= maxField/2:
			d.short.add(w.Key, raw)
		case w.Key == "plan" && raw[0] == '"':
			d.short.add(w.Key, split.Clip(raw, maxOutput))
		}
	}
	line.Past(&w)
}

// note picks out what says how the call ended.
func (d *detail) note(key, raw string) {
	switch key {
	case "returnCodeInterpretation":
		d.benign = bare(raw) != ""
	case "backgroundTaskId", "interrupted", "isAsync":
		d.unfinished = d.unfinished || raw == "true" || bare(raw) != ""
	case "status":
		d.unfinished = d.unfinished || raw == `"async_launched"` || raw == `"teammate_spawned"`
	}
}

// shortInput copies a call's arguments, less the bulk of file contents.
func shortInput(input string) string {
	if len(input) <= maxArgument && strings.HasPrefix(input, "{") {
		return strings.Clone(input)
	}
	short := make(shortObject, 0, 4*maxArgument)
	split.Members(input, func(key, raw string) {
		limit := maxArgument
		if key == "command" || key == "plan" || raw[0] != '"' {
			limit = maxOutput
		}
		if len(raw) <= limit {
			short.add(key, raw)
		} else if raw[0] == '"' {
			short.add(key, split.Clip(raw, limit))
		}
	})
	return short.String()
}
