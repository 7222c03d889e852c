package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// hits lists the best findings, each with its reply, and no near copies.
func (s *search) hits() ([]Hit, error) {
	if s.Text != "" {
		s.favourCompany()
	}
	slices.SortStableFunc(s.found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), b.Time.Compare(a.Time))
	})
	hits := []Hit{}
	var shown []finding
	add := func(f finding) bool {
		if len(hits) >= s.Limit || slices.ContainsFunc(shown, func(g finding) bool { return f.isRecord(g) || f.isCopy(g) }) {
			return false
		}
		f.Score = round(f.Score)
		shown, hits = append(shown, f), append(hits, f.Hit)
		return true
	}
	for _, f := range s.found {
		if f.Score = f.score(); !add(f) || f.db == nil || s.Text == "" {
			continue
		}
		reply, err := s.replyTo(f)
		if err != nil {
			return nil, err
		}
		if reply.db != nil && s.Filter.admits(reply.Hit) && (reply.passage.Command || !s.Filter.Commands) {
			reply.Reply, reply.Score = true, f.Score
			add(reply)
		}
	}
	return hits, nil
}

// favourCompany raises each finding by the best one near it. The words of a
// subject are spread over the stretch of the conversation that dealt with it,
// while a chance match stands alone.
func (s *search) favourCompany() {
	const reach, share = 12, 0.5 // records: a few steps of the agent's
	best := make([]float64, len(s.found))
	for i := range s.found {
		for j := range s.found {
			p, q := &s.found[i].passage, &s.found[j].passage
			if i != j && p.File != "" && p.File == q.File && max(p.Seq-q.Seq, q.Seq-p.Seq) <= reach {
				best[i] = max(best[i], s.found[j].Score)
			}
		}
	}
	for i := range s.found {
		s.found[i].Score *= 1 + share*best[i]
	}
}

// isCopy reports whether f would add little to g: it is another look at the same
// file, or has nearly the same words. In what the user says, one word matters.
func (f finding) isCopy(g finding) bool {
	const fewest, most = 12, 0.75
	if f.db == nil || f.passage.Speaker == speech.User {
		return false
	}
	if f.passage.Path != "" && f.passage.Path == g.passage.Path && f.passage.Table == g.passage.Table {
		return true
	}
	words, others, shared := strings.Fields(f.Snippet), strings.Fields(g.Snippet), 0
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return len(words) >= fewest && float64(shared) >= most*float64(len(words))
}

// replyTo returns the other half of an exchange, or the zero finding: the
// agent's answer to a message or an error, or the command that it announced.
func (s *search) replyTo(f finding) (reply finding, err error) {
	const farthest = 300 // passages
	p := f.passage
	if p.Table != index.Talk || !f.snippet.Last {
		return reply, nil
	}
	best, left := -1.0, farthest
	err = f.db.After(p, func(next index.Placed) bool {
		if left--; left < 0 || next.Turn != p.Turn {
			return false
		}
		if next.Seq == p.Seq {
			return true
		}
		switch p.Speaker {
		case speech.User, speech.Channel:
			if next.Speaker == speech.Agent && !next.Continues {
				// Of equals the later: an agent first says what it will do, and last what it found.
				candidate := s.find(f.db, next)
				if cover := s.matcher.Cover(candidate.snippet.Set); cover >= best {
					reply, best = candidate, cover
				}
			}
			return next.Speaker != speech.User
		case speech.Output:
			if next.Speaker == speech.Agent {
				reply = s.find(f.db, next)
			}
			return reply.db == nil
		case speech.Agent:
			if next.Command && len(p.Text) <= announcement && !p.Continues {
				reply = s.find(f.db, next)
			}
		}
		return false
	})
	return reply, err
}
