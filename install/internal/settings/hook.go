package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/claudeconfig"
)

// Hook is one of carryover's entries in a file.
type Hook struct {
	Event   string
	Matcher string
	Command string
	Args    []string // none if Command is a line for a shell

	value *hujson.Value
}

// Hooks returns carryover's entries, as the client would see them. binary is
// recognised as carryover whatever its name.
func (f *File) Hooks(binary string) []Hook {
	var found []Hook
	for _, event := range slices.Compact(slices.Sorted(slices.Values(f.Keys("hooks")))) {
		for _, group := range children(find(&f.root, "hooks", event)) {
			for _, v := range children(find(group, "hooks")) {
				if h := hookOf(v); h.ours(binary) {
					h.Event, h.Matcher = event, text(find(group, "matcher"))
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

// Does reports whether h, when it runs, does the work of e. A bare `hook` does
// all that its event has.
func (h Hook) Does(e hooks.Event) bool {
	words := h.Words()
	return h.Event == e.Name && (len(words) == 2 || words[2] == e.Arg())
}

// Serves reports whether the client runs h on the occasions that e asks for.
func (h Hook) Serves(e hooks.Event) bool {
	return h.Does(e) && (h.Matcher == e.Matcher || h.Matcher == "*" && e.Matcher == "")
}

// Current reports whether h is as Sync would write it for its own Command. A
// longer timeout and a status message are the user's to choose.
func (h Hook) Current(e hooks.Event) bool {
	for _, m := range members(h.value) {
		if !slices.Contains([]string{"type", "command", "args", "timeout", "statusMessage"}, key(m)) {
			return false
		}
	}
	timeout := find(h.value, "timeout")
	seconds, _ := strconv.ParseFloat(text(timeout), 64)
	return h.Serves(e) && text(find(h.value, "type")) == "command" && slices.Equal(h.Args, []string{"hook", e.Arg()}) &&
		seconds >= float64(e.Timeout) && timeout.Value.Kind() == '0'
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

func isUs(program, binary string) bool {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return name == "carryover" || strings.EqualFold(name, "carryover.exe") ||
		filepath.IsAbs(program) && binary != "" && claudeconfig.SamePath(program, binary)
}

// shellWords returns the words of a line that is one command, perhaps followed
// by `|| true`. A line that does more is somebody's own work, and gives none.
func shellWords(line string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	source := func(n syntax.Node) string {
		end := min(int(n.End().Offset()), len(line))
		return line[min(int(n.Pos().Offset()), end):end]
	}
	command := file.Stmts[0].Cmd
	if or, ok := command.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && source(or.Y) == "true" {
		command = or.X.Cmd
	}
	call, ok := command.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, strings.Trim(source(word), `"'`))
	}
	return words
}

// The sources below are indented with tabs, for layout.render.

func hookSource(command string, e hooks.Event) string {
	return fmt.Sprintf("{\n\t\"type\": \"command\",\n\t\"command\": %s,\n\t\"args\": [\"hook\", %q],\n\t\"timeout\": %d\n}",
		[]byte(hujson.String(command)), e.Arg(), e.Timeout)
}

func groupSource(command string, e hooks.Event) string {
	matcher := ""
	if e.Matcher != "" {
		matcher = fmt.Sprintf("\t\"matcher\": %s,\n", []byte(hujson.String(e.Matcher)))
	}
	return "{\n" + matcher + "\t\"hooks\": [\n\t\t" + strings.ReplaceAll(hookSource(command, e), "\n", "\n\t\t") + "\n\t]\n}"
}
