package findings

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/transcript"
)

// dropped gathers the user's messages that digests would have put back.
type dropped struct {
	Kind
	compactions int
	lost        float64 // how much of the example its summary lacks
}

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
			if err := ledger.Advance(ctx, io.LimitReader(buffered, c.Offset-ledger.Offset())); err != nil {
				return err
			}
			line, _ := buffered.ReadBytes('\n') // the boundary's, which says what stayed in the context
			if err := ledger.Advance(ctx, bytes.NewReader(line)); err != nil {
				return err
			}
			if c.Inherited || !s.isNew(origin{uuid: c.UUID}) {
				continue
			}
			s.dropped.compactions++
			if c.Summary == "" { // it is encrypted, so nobody can say what it lacks
				continue
			}
			for _, item := range ledger.Digest(digest.Options{Summary: c.Summary, Preserved: c.Preserved}).Items {
				i := slices.IndexFunc(t.messages, func(m message) bool { return m.uuid == item.Record })
				if item.Kind == digest.Said && i >= 0 && !counted[item.Record] {
					counted[item.Record] = true
					s.dropped.offer(t.messages[i], c.Summary)
				}
			}
		}
		return nil
	})
}

// offer counts a message. The example is the one of which its summary has least,
// and a question, which was answered at the time, only if there is no other.
func (d *dropped) offer(m message, summary string) {
	summary = strings.ToLower(summary)
	words := wordsOf(m.text)
	missing := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(summary, word) }))
	// A summary that has most of the words has probably retold it.
	if len(words) < minWords || 3*missing < len(words) {
		return
	}
	// The constant keeps a message of a few words from winning.
	lost := float64(missing) / float64(len(words)+2*minWords)
	if strings.ContainsAny(m.text, "?？") {
		lost = 0
	}
	if d.Count++; d.Example == nil || lost > d.lost {
		d.Example, d.lost = new(across(m.text, []origin{m.origin})), lost
	}
}
