package recall

import (
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/rank"
	"github.com/carryover/carryover/transcript/archive"
)

// rewoundWeight puts what the user took back below the same words where they stand.
const rewoundWeight = 0.4

// finding is a hit before its snippet is cut.
type finding struct {
	Hit
	match rank.Match
	tier  index.Tier
}

func (f finding) score() float64 {
	if f.Rewound {
		return f.Score * rewoundWeight
	}
	return f.Score
}

// repeats reports whether two findings are one record, in whichever generation,
// fork or machine's copy. A tool's text counts once too, however often it came.
func (f finding) repeats(g finding) bool {
	sameText := f.match.Text == g.match.Text && f.Speaker == g.Speaker
	switch {
	case sameText && f.tier == index.Tools:
		return true
	case f.Record == "":
		return f.Time.Equal(g.Time) && (sameText || f.Address == g.Address)
	}
	return f.Record == g.Record && (f.Session == g.Session || f.Time.Equal(g.Time))
}

// hitOf returns a passage's hit, as yet without its snippet and scores.
func hitOf(p index.Passage, from index.Origin) Hit {
	return Hit{
		Address: addressOf(from.Session, p.UUID, p.Offset), Session: from.Session, Record: p.UUID, Project: from.Project,
		Time: p.Time, Speaker: p.Speaker.String(), About: p.About, Subagent: strings.Contains(from.File, "/"), Rewound: from.Rewound,
	}
}

// judge scores a passage, and keeps it if it is its record's best.
func (s *search) judge(p index.Passage, from index.Origin) {
	if s.Project != "" && from.Project != s.Project || !s.isArchived(from.Session) {
		return
	}
	f := finding{match: s.ranker.Match(p.Text), tier: p.Key.Tier(), Hit: hitOf(p, from)}
	if f.Score, f.Share = s.ranker.Judge(f.match, f.tier); f.Share == 0 {
		return
	}
	i := slices.IndexFunc(s.found, f.repeats)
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

// isArchived keeps a session out of the hits from the moment that it leaves the
// archive, which is before the index is pruned.
func (s *search) isArchived(session string) bool {
	is, known := s.archived[session]
	if !known {
		_, err := os.Lstat(folderOf(s.store, session))
		is = err == nil && !archive.Forgotten(s.store, session)
		s.archived[session] = is
	}
	return is
}
