package retro

import (
	"strings"
	"time"
	"unicode/utf16"

	"github.com/carryover/carryover/bench/retro/internal/facts"
)

// trial is how one compaction went. It holds no text of any size.
type trial struct {
	source, project string
	boundary        int
	time            time.Time
	facts           Counts
	untrue          []facts.Contradiction
	peerErr         error

	summary, digest, naive, peer mark
}

// mark is how one text did, on top of the summary.
type mark struct {
	seen       Counts
	filesTwice int
	size       int
}

func (a added) score(w facts.Window) trial {
	summary := facts.Flat(a.Summary)
	grade := func(text string) mark {
		m, flat := mark{size: units(text)}, facts.Flat(text)
		for _, f := range w.Facts {
			kept, given := strings.Contains(summary, f.Key), strings.Contains(flat, f.Key)
			if kept || given {
				*m.seen.of(f.Kind)++
			}
			if kept && given && f.Kind == facts.File {
				m.filesTwice++
			}
		}
		return m
	}
	t := trial{
		boundary: a.boundary, time: a.Time, untrue: w.Untrue, peerErr: a.peerErr,
		summary: grade(""), digest: grade(a.digest), naive: grade(naiveList(w.Recent, summary, units(a.digest))), peer: grade(a.peer),
	}
	t.summary.size = units(a.Summary)
	for _, f := range w.Facts {
		*t.facts.of(f.Kind)++
	}
	return t
}

// naiveList fills room with the recent facts that a flat summary lacks.
func naiveList(recent []facts.Fact, summary string, room int) string {
	var list strings.Builder
	for _, f := range recent {
		if line := "- " + f.Text + "\n"; units(line) <= room && !strings.Contains(summary, f.Key) {
			list.WriteString(line)
			room -= units(line)
		}
	}
	return list.String()
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
