// Package speech turns a record into the texts that a reader is shown, masked,
// and says whose each one is.
package speech

import (
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// Speaker says whose a text is. The index stores these values.
type Speaker uint8

// The speakers.
const (
	User Speaker = iota
	Agent
	Summary
	Call
	Output
	Note
	Hook
)

func (s Speaker) String() string {
	return [...]string{"user", "agent", "summary", "call", "output", "note", "hook"}[s]
}

// Part is one text of a record.
type Part struct {
	Speaker Speaker
	About   string // the tool, the slash command, or the question that was answered
	Text    string
	// Echo marks what carryover itself said or was asked, which is no history.
	Echo bool
}

// Parts returns the texts of a record that a Cursor has placed. If the record
// stood on a line of at most limit bytes in file, they are uncut.
func Parts(r *transcript.Record, file io.ReaderAt, limit int64) []Part {
	source := line{file: file, start: r.Offset, end: r.End, limit: limit}
	var parts []Part
	add := func(speaker Speaker, about, text string, echo bool) {
		clean := Clean
		if speaker == Output {
			clean = cleanOutput
		}
		if text = clean(text); text != "" {
			parts = append(parts, Part{speaker, Clean(about), text, echo})
		}
	}
	for _, w := range r.Words {
		if w.Personal() {
			add(User, w.About, source.uncut(w.Text), false)
		} else {
			add(Agent, "", source.uncut(w.Text), false)
		}
	}
	switch r.Kind {
	case transcript.Agent:
		add(Agent, "", source.uncut(r.Text), false)
	case transcript.Summary:
		add(Summary, "", withoutFrame(source.uncut(r.Text)), false)
	case transcript.Injected:
		add(Hook, "", r.Text, true)
	}
	for _, call := range r.Calls {
		add(Call, call.Tool, arguments(call, &source), asksUs(call))
	}
	for _, result := range r.Results {
		// These only repeat the person's words inside the client's.
		if result.Rejected || result.Call.Tool == "AskUserQuestion" && len(r.Words) > 0 {
			continue
		}
		output := source.uncut(result.Output())
		add(Output, result.Call.Tool, output, asksUs(result.Call) || isOurs(output))
	}
	for _, notice := range r.Notices {
		add(Output, "", notice.Summary+"\n"+notice.Report, false)
	}
	return parts
}

// Clean makes a text safe to store and to print.
func Clean(text string) string { return strings.TrimSpace(redact.Clean(text)) }

// cleanOutput is Clean that leaves the first line its indentation, which in a
// listing or in `git status --short` has a meaning.
func cleanOutput(text string) string {
	text = strings.TrimRightFunc(redact.Clean(text), unicode.IsSpace)
	blank := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}

// withoutFrame removes what the client puts around every summary, which would
// make each of them a hit for the same words.
func withoutFrame(summary string) string {
	if strings.HasPrefix(summary, "This session is being continued") {
		if _, rest, ok := strings.Cut(summary, "\n"); ok {
			summary = rest
		}
	}
	for _, closing := range [...]string{"\nIf you need specific details from before", "\nContinue the conversation from where", "\nPlease continue the conversation"} {
		if i := strings.LastIndex(summary, closing); i >= 0 {
			summary = summary[:i]
		}
	}
	return summary
}

// arguments spells a call's input one value a line, less the switches.
func arguments(call transcript.Call, source *line) string {
	if command := call.Arg("command"); command != "" && call.Tool == "Bash" {
		return source.uncut(command)
	}
	var b strings.Builder
	eachString(gjson.Parse(call.Input), "", 0, func(key, value string) {
		// The name stays, since it can be all that marks a value as a secret.
		b.WriteString(key + ": " + source.uncut(value) + "\n")
	})
	return b.String()
}

// maxDepth is beyond any real record, and keeps the walk of a false one linear.
const maxDepth = 8

// eachString visits the strings in a JSON value, each with its nearest key.
func eachString(value gjson.Result, key string, depth int, visit func(key, value string)) {
	if value.Type == gjson.String && value.Str != "" {
		visit(key, value.Str)
	}
	if value.Type != gjson.JSON || depth == maxDepth {
		return
	}
	for name, member := range value.ForEach {
		if name.Type == gjson.String {
			key = name.Str
		}
		eachString(member, key, depth+1, visit)
	}
}
