package findings

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/transcript"
)

// subtract makes the digest of each of a transcript's compactions.
func (s *Survey) subtract(ctx context.Context, t *reading, read func(func(io.Reader) error) error) error {
	var outline transcript.Outline
	if err := read(func(r io.Reader) (err error) { outline, err = transcript.ReadOutline(ctx, r); return err }); err != nil {
		return err
	}
	return read(func(r io.Reader) error {
		var ledger digest.Ledger
		buffered, counted := bufio.NewReader(r), map[string]bool{}
		for _, c := range outline.Compactions {
			if err := ops.AdvancePast(ctx, &ledger, buffered, c); err != nil {
				return err
			}
			if c.Inherited || !s.isNew(origin{uuid: c.UUID}) {
				continue
			}
			s.compactions++
			if c.Summary == "" { // it is encrypted, so nobody can say what it lacks
				continue
			}
			for _, item := range ledger.Digest(digest.Options{Summary: c.Summary, Preserved: c.Preserved}).Items {
				i := slices.IndexFunc(t.messages, func(m message) bool { return m.uuid == item.Record })
				if item.Kind == digest.Said && i >= 0 && !counted[item.Record] {
					counted[item.Record] = true
					s.drop(t.messages[i], c.Summary)
				}
			}
		}
		return nil
	})
}

// drop adds a message that a digest would have put back. It weighs more the less
// of it the summary has, and nothing if it is a question, which was answered at the time.
func (s *Survey) drop(m message, summary string) {
	summary = strings.ToLower(summary)
	words := wordsOf(m.text)
	missing := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(summary, word) }))
	// A summary that has most of the words has probably retold it.
	if len(words) < minWords || 3*missing < len(words) {
		return
	}
	found := across(m.text, []origin{m.origin})
	// The constant keeps a message of a few words from winning.
	if found.weight = float64(missing) / float64(len(words)+2*minWords); strings.ContainsAny(m.text, "?？") {
		found.weight = 0
	}
	s.dropped = append(s.dropped, found)
}
