package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
)

// Hook is one of carryover's entries in a file.
type Hook struct {
	Event        string
	Group, Index int // its place in the event's list, and in that group
	Matcher      string
	Command      string
	Args         []string // none if Command is a line for a shell

	host  transcript.Host
	value *hujson.Value
}

// Hooks returns carryover's entries, as the client would see them. binary is
// recognised as carryover whatever its name.
func (f *File) Hooks(binary string) []Hook {
	var found []Hook
	for _, event := range slices.Compact(slices.Sorted(slices.Values(f.Keys("hooks")))) {
		for i, group := range children(find(&f.root, "hooks", event)) {
			for j, v := range children(find(group, "hooks")) {
				if h := hookOf(v); h.ours(binary) {
					h.host, h.Event, h.Group, h.Index, h.Matcher = f.host, event, i, j, text(find(group, "matcher"))
					found = append(found, h)
				}
			}
		}
	}
	return found
}

func hookOf(v *hujson.Value) Hook {
	h := Hook{Command: text(find(v, "command")), value: v}
	for _, arg := range children(find(v, "args")) {
		h.Args = append(h.Args, text(arg))
	}
	return h
}

// Field returns a string or number of the entry, as text.
func (h Hook) Field(name string) string { return text(find(h.value, name)) }

// Seconds returns the entry's timeout, or 0.
func (h Hook) Seconds() float64 {
	timeout, _ := strconv.ParseFloat(h.Field("timeout"), 64)
	return timeout / float64(ticksPerSecond(h.host))
}

func ticksPerSecond(host transcript.Host) int {
	if host == transcript.Gemini {
		return 1000
	}
	return 1
}

// Does reports whether h, when it runs, does the work of e. Without a word for
// the event, it does all that its event has.
func (h Hook) Does(e hooks.Event) bool {
	rest := h.Words()[2:]
	if h.host != transcript.ClaudeCode {
		if len(h.Args) > 0 || len(rest) < 2 || rest[0] != "--host" || rest[1] != h.host.String() {
			return false
		}
		rest = rest[2:]
	}
	return h.Event == e.Name && (len(rest) == 0 || rest[0] == e.Arg())
}

// Serves reports whether the client runs h on the occasions that e asks for.
func (h Hook) Serves(e hooks.Event) bool {
	return h.Does(e) && (h.Matcher == e.Matcher || h.Matcher == "*" && e.Matcher == "")
}

// Current reports whether h is as Sync would write it for its own program. A
// longer timeout and a label are the user's to choose.
func (h Hook) Current(e hooks.Event) bool {
	known := []string{"type", "command", "args", "timeout", "statusMessage"}
	if h.host == transcript.Gemini {
		known = append(known, "name", "description")
	}
	for _, m := range members(h.value) {
		if !slices.Contains(known, key(m)) {
			return false
		}
	}
	return h.Serves(e) && h.Field("type") == "command" && h.Command == commandFor(h.host, h.Words()[0], e) &&
		(h.host != transcript.ClaudeCode || slices.Equal(h.Args, []string{"hook", e.Arg()})) &&
		h.Seconds() >= float64(e.Timeout) && find(h.value, "timeout").Value.Kind() == '0'
}

// Words returns the program and its arguments. Those of a line for a shell are
// not expanded.
func (h Hook) Words() []string {
	if len(h.Args) == 0 {
		return shellWords(h.Command)
	}
	return append([]string{h.Command}, h.Args...)
}

// ours reports whether the entry runs `carryover hook` and nothing else.
func (h Hook) ours(binary string) bool {
	words := h.Words()
	return len(words) >= 2 && words[1] == "hook" && isUs(words[0], binary)
}

// The sources below are indented with tabs, for layout.render.

func (f *File) hookSource(binary string, e hooks.Event) string {
	args := ""
	if f.host == transcript.ClaudeCode {
		args = fmt.Sprintf("\t\"args\": [\"hook\", %q],\n", e.Arg())
	}
	return fmt.Sprintf("{\n\t\"type\": \"command\",\n\t\"command\": %s,\n%s\t\"timeout\": %d\n}",
		quoted(commandFor(f.host, binary, e)), args, e.Timeout*ticksPerSecond(f.host))
}

func (f *File) groupSource(binary string, e hooks.Event) string {
	matcher := ""
	if e.Matcher != "" {
		matcher = "\t\"matcher\": " + quoted(e.Matcher) + ",\n"
	}
	return "{\n" + matcher + "\t\"hooks\": [\n\t\t" + strings.ReplaceAll(f.hookSource(binary, e), "\n", "\n\t\t") + "\n\t]\n}"
}
