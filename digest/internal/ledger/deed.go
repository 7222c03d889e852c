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

// IsPullRequest reports whether the deed opened a pull request, or took one up.
func (d Deed) IsPullRequest() bool {
	return (d.Action == "" || strings.Contains(d.Action, "create")) && (strings.Contains(d.Link, "/pull/") || strings.Contains(d.Link, "/merge_requests/"))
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
		if s.Kind != shell.Outside || run.Status == outcome.Failed && len(work) == 1 {
			continue
		}
		d := Deed{}
		// These print what they made on a line of its own, whatever fails after them.
		if (s.Words[0] == "gh" || s.Words[0] == "glab") && outside == 1 && !strings.Contains(output, "already exists") {
			d.Link = bareLink(output)
		}
		d.Action, d.Object = action(s.Words)
		if s.Passed || d.Link != "" && work[i].Certain {
			l.addDeed(d)
		}
	}
}

// bareLink returns the last line that is nothing but a web address.
func bareLink(output string) (link string) {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "https://") && !strings.Contains(line, " ") && !strings.Contains(line, "/pull/new/") {
			link = firstLink(line)
		}
	}
	return link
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
