package settings

import (
	"bytes"
	"strings"

	"github.com/tailscale/hujson"
)

// layout is how a file's author lays out JSON, so that additions can match.
type layout struct {
	newline string // empty in a file that is all on one line
	unit    string // one level of indentation
}

func layoutOf(root *hujson.Value) layout {
	if len(members(root)) > 0 {
		newline, indent := splitLead(*lead(root, 0))
		return layout{newline, indent}
	}
	if bytes.Contains(root.Pack(), []byte("\r\n")) {
		return layout{"\r\n", "  "}
	}
	return layout{"\n", "  "}
}

// splitLead returns the last line break before a token, and the indentation after it.
func splitLead(space []byte) (newline, indent string) {
	end := bytes.LastIndexAny(space, "\r\n") + 1
	indent = string(space[end : len(space)-len(bytes.TrimLeft(space[end:], " \t"))])
	switch {
	case end == 0:
		return "", ""
	case bytes.HasSuffix(space[:end], []byte("\r\n")):
		return "\r\n", indent
	}
	return string(space[end-1 : end]), indent
}

// render parses source, which is indented with tabs, as a value that follows
// the white space before.
func (l layout) render(source string, before []byte) hujson.Value {
	newline, indent := splitLead(before)
	v, err := hujson.Parse([]byte(strings.NewReplacer("\t", l.unit, "\n", newline+indent).Replace(source)))
	if err != nil {
		panic(err) // the source is this package's own
	}
	if newline == "" {
		v.Minimize()
	}
	return v
}

// add appends to an array, or under a name to an object, that lies depth levels
// below the root. It returns the new value.
func (l layout) add(parent *hujson.Value, depth int, name, source string) *hujson.Value {
	var before hujson.Extra
	comments, space := splitComments(*tail(parent))
	movable := len(comments) == 0 || startsLine(space)
	if n := len(children(parent)); n > 0 {
		newline, indent := splitLead(*lead(parent, n-1))
		before = hujson.Extra(newline + indent)
	} else if l.newline != "" && movable {
		before = hujson.Extra(l.newline + strings.Repeat(l.unit, depth+1))
		space = hujson.Extra(l.newline + strings.Repeat(l.unit, depth))
	}
	v := l.render(source, before)
	if len(before) > 0 && movable { // a comment on the last entry stays with it
		before, *tail(parent) = append(comments, before...), space
	}
	switch c := parent.Value.(type) {
	case *hujson.Object:
		if len(before) > 0 {
			v.BeforeExtra = hujson.Extra(" ")
		}
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: v})
	case *hujson.Array:
		v.BeforeExtra = before
		c.Elements = append(c.Elements, v)
	}
	list := children(parent)
	return list[len(list)-1]
}
