package recall

import (
	"math"
	"slices"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/match"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/redact"
)

const (
	// usersWeight puts what the user has said above what others made of it.
	usersWeight = 1.6
	// rewoundWeight puts what the user took back below the same words where they stand.
	rewoundWeight = 0.4
	// announcement is the longest reply, in bytes, that is taken to lead up to a call.
	announcement = 200
	// The sizes of snippets, in bytes. A dozen fit a screen.
	talkSnippet  = 400
	toolsSnippet = 260
)

// finding is a hit, with what it was found in.
type finding struct {
	Hit
	db      *index.DB // nil for a note
	passage index.Placed
	snippet match.Snippet
}

func (f finding) score() float64 {
	if f.Rewound {
		return f.Score * rewoundWeight
	}
	return f.Score
}

// weightOf says how likely a kind of passage is to be what somebody asks about.
func weightOf(p index.Placed) float64 {
	switch {
	case p.Table == index.Tools:
		return 0.5
	case p.Speaker == speech.User && p.Around(1) == p.Text: // people type little, so a longer message is mostly pasted
		return usersWeight
	case p.Speaker == speech.Agent && len(p.Text) <= announcement && !p.Continues: // it mostly announces a step
		return 0.8
	case p.Speaker == speech.Summary: // it mentions everything, and explains little
		return 0.7
	case p.Speaker == speech.Call, p.Speaker == speech.Output:
		return 0.9
	}
	return 1
}

// isRecord reports whether two findings are one record, in whichever generation,
// fork or machine's copy. A tool's text counts once too, however often it came.
// A summary tells of many things, so its passages count apart unless their
// snippets could overlap.
func (f finding) isRecord(g finding) bool {
	sameText := f.passage.Text == g.passage.Text && f.Speaker == g.Speaker
	switch {
	case f.db == nil || g.db == nil:
		return false
	case sameText && (f.passage.Speaker == speech.Call || f.passage.Speaker == speech.Output):
		return true
	case f.passage.Speaker == speech.Summary && f.passage.Apart(g.passage) > 2:
		return false
	case f.Record == "":
		return f.Time.Equal(g.Time) && (sameText || f.Address == g.Address)
	}
	return f.Record == g.Record && (f.Session == g.Session || f.Time.Equal(g.Time))
}

// hitOf returns a passage's hit, as yet without its snippet and scores.
func hitOf(p index.Placed) Hit {
	return Hit{
		Address: speech.Address(p.Session, p.UUID, p.Offset), Session: p.Session, Record: p.UUID, Project: p.Project, Time: p.Time,
		Speaker: p.Speaker.String(), About: redact.Inert(p.About), Subagent: isSubagent(p.File), Rewound: p.Rewound,
	}
}

func (s *search) find(db *index.DB, p index.Placed) finding {
	size := talkSnippet
	if p.Table == index.Tools || p.Command {
		size = toolsSnippet
	}
	f := finding{Hit: hitOf(p), db: db, passage: p, snippet: s.matcher.Snippet(p.Around(1), size)}
	f.Snippet, f.Share = redact.Defuse(f.snippet.Text), round(s.matcher.Share(f.snippet.Set))
	return f
}

// judge scores a passage, and keeps it if it is its record's best. rank is its
// BM25 as a part of its table's best. That says nothing of another table, so the
// score also rests on how much of the query the snippet and its context hold.
func (s *search) judge(db *index.DB, p index.Placed, rank float64) {
	inScope := s.Project == "" || slices.Contains(s.projects, p.Project) || p.Session == s.running.id
	if !inScope || !s.Filter.admits(hitOf(p)) || db != s.running.db && !s.archived(p.Session) {
		return
	}
	f := s.find(db, p)
	own, both := s.matcher.Cover(f.snippet.Set), s.matcher.Cover(f.snippet.Set.With(s.matcher.In(p.Context)))
	switch {
	case s.Text == "":
		f.Score = 1
	case own == 0 && (both == 0 || !p.Command):
		return
	default:
		f.Score = weightOf(p) * rank * math.Sqrt((own+both)/2)
	}
	i := slices.IndexFunc(s.found, f.isRecord)
	if i < 0 {
		s.found = append(s.found, f)
		return
	}
	kept := &s.found[i]
	if kept.Address == f.Address { // an older generation has not seen the rewind
		kept.Rewound = kept.Rewound || f.Rewound
		f.Rewound = kept.Rewound
	}
	if f.score() > kept.score() {
		*kept = f
	}
}

// judgeNotes scores each note as if it were the user's, and its table's best.
func (s *search) judgeNotes() {
	for _, note := range s.Notes {
		text := speech.Clean(note.Text)
		hit := Hit{Address: notePrefix + note.ID, Project: note.Project, Time: note.Time, Speaker: speech.Note.String(), About: speech.Clean(note.Source)}
		snippet := s.matcher.Snippet(text, talkSnippet)
		cover := s.matcher.Cover(snippet.Set)
		hit.Snippet, hit.Share, hit.Score = redact.Defuse(snippet.Text), round(s.matcher.Share(snippet.Set)), usersWeight*cover
		if s.Text == "" {
			hit.Score = 1
		}
		if hit.Score > 0 && s.Filter.admitsNote(hit, text) {
			s.found = append(s.found, finding{Hit: hit})
		}
	}
}
