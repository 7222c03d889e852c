package ledger

import (
	"strings"

	"github.com/carryover/carryover/transcript"
)

const maxDrafts = 8

// Draft is a long text that the agent tried to write to a file, and that has not
// been seen to arrive. Only the transcript has it.
type Draft struct {
	Origin
	Path string
}

func (l *Ledger) foldDraft(c transcript.Call) {
	// The reader cuts the middle out of a long argument.
	if c.Tool == "Write" && strings.Contains(c.Input, `\n…\n`) {
		path := l.pathOf(c)
		l.settleDraft(path)
		add(&l.Drafts, Draft{l.Now, path}, maxDrafts)
	}
}

// settleDraft forgets the draft of a file that was written after all, or refused.
func (l *Ledger) settleDraft(path string) {
	drop(&l.Drafts, func(d *Draft) bool { return d.Path == path })
}
