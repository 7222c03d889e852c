package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const maxDeeds = 48

// Deed is an action outside the machine, which must not be done twice.
type Deed struct {
	Origin
	Action string // the same for deeds of a kind, as "gh pr comment"
	Object string // a number, a title or an endpoint
	Link   string
}

func (l *Ledger) addDeed(d Deed) {
	d.Origin = l.Now
	l.Deeds = slices.DeleteFunc(l.Deeds, func(old Deed) bool { return old.Action == "" && old.Link == d.Link })
	add(&l.Deeds, d, maxDeeds)
	l.noteRecorded()
}

func (l *Ledger) foldShellDeeds(run Run, work []shell.Step, output string) {
	outside := 0
	for _, s := range work {
		if s.Kind == shell.Outside {
			outside++
		}
	}
	for i, s := range run.Steps {
		if s.Kind != shell.Outside || run.Status == outcome.Failed {
			continue
		}
		d := Deed{}
		if s.Words[0] == "gh" || s.Words[0] == "glab" {
			if line := firstLine(lastLine(output)); outside == 1 && strings.HasPrefix(line, "https://") {
				d.Link = firstLink(line)
			}
		}
		d.Action, d.Object = action(s.Words)
		if s.Passed || d.Link != "" && work[i].Certain {
			l.addDeed(d)
		}
	}
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// action divides a command's leading words into its verb and what that acts on.
func action(words []string) (verb, object string) {
	n := 1
	for n < min(len(words), 3) && strings.Trim(words[n], "abcdefghijklmnopqrstuvwxyz") == "" {
		n++
	}
	for i := n; i < len(words); i++ {
		if strings.HasPrefix(words[i], "-") {
			if i++; words[0] != "gh" || words[1] != "api" { // whose endpoint may follow -X POST
				break
			}
		} else if words[i] != "…" {
			object = words[i]
			break
		}
	}
	return strings.Join(words[:n], " "), Line(object, maxTitle)
}

func (l *Ledger) foldToolDeed(r transcript.Result) {
	c := r.Call
	name, ok := mcpName(c.Tool)
	if !ok || prose.Mentions(name, "get|list|search|read|fetch") || !prose.Mentions(name, "create|add|post|send|update|write|save|merge|close|reply|publish") ||
		!prose.Mentions(name, "issue|pull|pr|request|comment|message|review|release|ticket|email|page|event") {
		return
	}
	l.addDeed(Deed{
		Action: Line(c.Tool, 80),
		Object: Line(cmp.Or(c.Arg("title"), c.Arg("issue_number"), c.Arg("pullNumber"), c.Arg("channel")), 70),
		Link:   webLink(r.Output()),
	})
}

// webLink prefers the address that a result gives for people to its other links.
func webLink(output string) string {
	for _, key := range [...]string{`"html_url"`, `"url"`} {
		if _, rest, ok := strings.Cut(output, key); ok {
			return firstLink(rest[:min(len(rest), 300)])
		}
	}
	return firstLink(firstLine(output))
}

// foldLink notes the pull request that the client tied to the session.
func (l *Ledger) foldLink(link string) {
	if link = firstLink(link); link != "" && !slices.ContainsFunc(l.Deeds, func(d Deed) bool { return d.Link == link }) {
		add(&l.Deeds, Deed{Origin: l.Now, Link: link}, maxDeeds)
	}
}
