package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
)

// Fault is a place at which a file stops being settings.
type Fault struct {
	Line, Column int // from 1, in characters
	Cause        string
	hint         string
}

func (f *Fault) Error() string { return fmt.Sprintf("%d:%d: %s", f.Line, f.Column, f.Cause) }

// Hint says what the fault costs, or how to mend it.
func (f *Fault) Hint() string { return f.hint }

func faultAt(data []byte, offset int, cause string) *Fault {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data[:offset]))
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Fault{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Cause: cause}
}

// checkSyntax demands strict JSON, and names the slips that people make.
func checkSyntax(data []byte) *Fault {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok {
		return nil
	}
	if wide(data) {
		fault := faultAt(data, 0, "the file is in a form of UTF-16 or UTF-32 that cannot be edited")
		fault.hint = "save it as UTF-8"
		return fault
	}
	// Unmarshal blames a space that is not there for a file that ends inside a token.
	if errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
		return faultAt(data, len(bytes.TrimRight(data, whitespace)), "the file ends before its last bracket")
	}
	at := max(int(syntax.Offset)-1, 0)
	found, size := utf8.DecodeRune(data[at:])
	before := bytes.TrimRight(data[:at], whitespace)
	cause := syntax.Error()
	switch {
	case strings.Contains(cause, "escape"):
		at, cause = max(bytes.LastIndexByte(data[:at], '\\'), 0), `a backslash that starts no escape; write \\ in a Windows path`
	case strings.Contains(cause, "in string"):
		cause = "a line break or control character inside a string"
	case strings.Contains(cause, "max depth"):
		cause = "nested more than 10,000 deep"
	case found == '/' || found == '#':
		cause = "comment"
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		at, cause = len(before)-1, "trailing comma"
	case found == '\'' || unicode.In(found, unicode.Pi, unicode.Pf):
		cause = fmt.Sprintf(`%c in place of a plain double quote`, found)
	case found == '"' && (strings.Contains(cause, "after object key:") || strings.Contains(cause, "after array element")):
		at, cause = len(before), "missing comma"
	case found == '`':
		cause = "a Markdown fence, pasted with the JSON"
	case unicode.IsLetter(found) && strings.Contains(cause, "looking for beginning"):
		cause = "a word without double quotes"
	case size > 1:
		cause = fmt.Sprintf("stray character %U", found)
	case found == utf8.RuneError:
		cause = fmt.Sprintf("stray byte 0x%02X, which is not UTF-8", data[at])
	}
	return faultAt(data, at, cause)
}

// wide reports whether text has the mark, or the zero bytes, of an encoding
// with wider units than UTF-8.
func wide(data []byte) bool {
	start := string(data[:min(len(data), 2)])
	return start == "\xff\xfe" || start == "\xfe\xff" || len(start) == 2 && strings.Contains(start, "\x00")
}

// checkShape demands the types of what Sync adds to.
func (f *File) checkShape() *Fault {
	root := &f.root
	wrong := func(v *hujson.Value, cause string) *Fault {
		fault := faultAt(f.text, v.StartOffset, cause)
		fault.hint = "`carryover init --print` shows the shape that " + f.host.Product() + " expects"
		return fault
	}
	if root.Value.Kind() != '{' {
		return wrong(root, "the settings are not a JSON object")
	}
	for _, m := range members(root) {
		if f.host == transcript.Codex && key(m) != "hooks" && key(m) != "description" {
			return faultAt(f.text, m.Name.StartOffset, fmt.Sprintf("the key %q, which does not belong at the top", key(m)))
		}
	}
	if v := find(root, "hooks"); v != nil && v.Value.Kind() != '{' {
		return wrong(v, `"hooks" is not an object`)
	}
	for _, event := range hooks.EventsOf(f.host) {
		if v := find(root, "hooks", event.Name); v != nil && v.Value.Kind() != '[' {
			return wrong(v, fmt.Sprintf("%q is not a list", event.Name))
		}
	}
	return nil
}
