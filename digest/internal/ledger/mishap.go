package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const (
	maxMishaps   = 32
	maxArguments = 140
)

// Mishap is an error of a tool other than the shell.
type Mishap struct {
	Origin
	Tool      string
	Arguments string
	Path      string
	Error     string
	Times     int
	Worked    string // the arguments of the like call that then succeeded
	Recovered bool   // the tool has worked since, in whatever call
}

func (l *Ledger) foldMishap(r transcript.Result) {
	output := strings.TrimSuffix(strings.TrimPrefix(r.Output(), "<tool_use_error>"), "</tool_use_error>")
	if isSlip(output) {
		return
	}
	m := Mishap{Origin: l.Now, Tool: Line(r.Call.Tool, 80), Arguments: l.arguments(r.Call), Path: l.pathOf(r.Call), Times: 1}
	m.Error = Line(cmp.Or(outcome.Telling(output), firstLine(output)), maxError)
	if i := slices.IndexFunc(l.Mishaps, func(old Mishap) bool { return old.Tool == m.Tool && old.Error == m.Error && old.Worked == "" }); i >= 0 {
		m.Times += l.Mishaps[i].Times
		l.Mishaps = slices.Delete(l.Mishaps, i, i+1)
	}
	if m.Error != "" {
		add(&l.Mishaps, m, maxMishaps)
	}
}

// isSlip reports whether an error is about one moment, and teaches nothing.
func isSlip(output string) bool {
	head := strings.ToLower(output[:min(len(output), 300)])
	return slices.ContainsFunc([]string{
		"has not been read", "modified since read", "string to replace", "matches of the string", "no changes to make",
		"sibling tool", "cancelled", "interrupted", "no task found", "is not running", "unexpectedly modified",
	}, func(slip string) bool { return strings.Contains(head, slip) })
}

func (l *Ledger) foldCure(c transcript.Call, file string) {
	for i := len(l.Mishaps) - 1; i >= 0; i-- {
		m := &l.Mishaps[i]
		if m.Path != "" && m.Path == file && m.Tool != c.Tool && editsFile(c.Tool) {
			l.Mishaps = slices.Delete(l.Mishaps, i, i+1) // the file is there now
			continue
		}
		if m.Tool != c.Tool {
			continue
		}
		if m.Recovered = true; m.Worked != "" || m.Call < l.Now.Call-cureReach {
			continue
		}
		switch arguments := l.arguments(c); {
		case arguments == m.Arguments: // it passed by itself
			l.Mishaps = slices.Delete(l.Mishaps, i, i+1)
		case m.Path != "" && (m.Path == file || path.Base(m.Path) == path.Base(file) && prose.Mentions(m.Error, "not exist|not found|no such|enoent")),
			m.Path == "" && mends(arguments, *m):
			m.Worked = arguments
		}
	}
}

// mends reports whether a call is the failed one again, but for what the error
// objected to.
func mends(arguments string, m Mishap) bool {
	tried, blamed := prose.TopicsOf(m.Arguments), prose.TopicsOf(m.Error)
	blameless := slices.DeleteFunc(slices.Clone(tried), func(topic uint32) bool { return slices.Contains(blamed, topic) })
	return blameless.Share(prose.TopicsOf(arguments)) >= 0.6 && m.Tool != "WebFetch" // another page is another thing
}

// isRefusal reports whether a server answered a call with an error of its own,
// which the client takes for a success.
func isRefusal(r transcript.Result) bool {
	if !strings.HasPrefix(r.Call.Tool, "mcp__") {
		return false
	}
	body := gjson.Parse(r.Output())
	return body.IsObject() && (body.Get("ok").Raw == "false" || body.Get("success").Raw == "false" || body.Get("error").IsObject() || body.Get("error").Str != "")
}

// arguments spells a call's input briefly.
func (l *Ledger) arguments(c transcript.Call) string {
	var parts []string
	for key, value := range gjson.Parse(c.Input).ForEach {
		switch key.Str {
		case "file_path", "notebook_path":
			parts = append(parts, l.Short(l.pathOf(c)))
		case "old_string", "new_string", "content", "edits", "new_source", "replace_all", "plan", "questions", "prompt", "description", "summary":
		default:
			parts = append(parts, Line(key.Str+"="+value.String(), maxArguments/2))
		}
	}
	return Line(strings.Join(parts, " "), maxArguments)
}

// describe names a call that was refused.
func (l *Ledger) describe(c transcript.Call) string {
	switch file := l.pathOf(c); {
	case c.Tool == "Bash":
		return "`" + Line(shell.Parse(c.Arg("command")).Core, 50) + "`"
	case c.Tool == "ExitPlanMode":
		return "the plan"
	case c.Tool == "AskUserQuestion":
		return "a question"
	case file != "" && editsFile(c.Tool):
		return "an edit of " + l.Short(file)
	}
	return "a call of " + Line(c.Tool, 80)
}
