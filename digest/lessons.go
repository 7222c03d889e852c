package digest

import (
	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/lesson"
)

// lessons offers those that bind this session, and corrects the rules that the
// newest summary made up.
func (b *builder) lessons(s lessons) {
	for _, p := range s.List {
		c := Candidate{Item: Item{ID: p.id(), Kind: Lesson, Record: p.Record}, rank: rankLesson}
		switch {
		case p.Kind == lesson.Drop && p.proven(), p.Verdict == lesson.Unchecked:
		case p.proven():
			c.Text = lessonLine(p)
			b.offer(c, "", withdrawn.when(p.Withdrawn), becameNote.when(p.lasting() && !b.SessionOnly), inSummary.when(b.summary.quotes(p.Quote)))
		default:
			c.Text, c.Reason = string(p.Kind)+" | "+p.Moment+" | "+p.Quote+" | "+p.Text, p.Verdict.String()
			b.offer(c, "", refused)
			if p.Kind == lesson.Rule && p.Verdict == lesson.NotSaid && p.Summary == s.Summaries && b.Summary != "" && (b.Known == nil || !b.Known(p.Quote)) {
				text := `The summary gives "` + ledger.Ends(p.Quote, maxMessage) + `" as a rule. The user's messages do not hold those words.`
				b.offer(Candidate{Item: Item{Kind: Correction, Text: text, Record: b.Now.Record()}, rank: rankCorrection}, lesson.Bare(p.Quote))
			}
		}
	}
}

func lessonLine(p proposal) string {
	source := `The user said: "`
	if p.Kind == lesson.Trap {
		source = `A tool printed: "`
	}
	line := "[" + p.id() + "] " + source + p.Quote + `"`
	if p.Text != "" {
		line += ` The agent's lesson, unverified: "` + p.Text + `"`
	}
	return line
}
