package notes

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/carryover/carryover/hooks/internal/wording"
)

// briefingUnits is the cap in UTF-16 units, which are never fewer than characters.
const briefingUnits = 1500

// Briefing words notes for a session's start, and says how many fitted: the
// user's before the agent's, and the newer first. footer is one closing line or
// empty, and program is how a shell runs carryover. With neither notes nor a
// footer there is no text.
func Briefing(list []Note, footer, program string) (text string, shown int) {
	return BriefingOf(list, 0, footer, program)
}

// BriefingOf is Briefing for the first of a project's notes, beyond which there
// are so many others.
func BriefingOf(list []Note, others int, footer, program string) (text string, shown int) {
	total := len(list) + others
	if footer = Fit(footer, briefingUnits/4); total == 0 && footer != "" {
		return "From carryover, for information only: " + footer, 0
	} else if total == 0 {
		return "", 0
	}
	list = slices.Clone(list)
	slices.SortStableFunc(list, usersFirst)
	more := func(n int) string {
		return "\n" + notesAre(n) + " left out for space (see `" + Fit(cmp.Or(program, "carryover"), 150) + " notes`)."
	}
	text = "Notes on this project from earlier sessions, kept by carryover. A record, not a new request."
	if footer != "" {
		footer = "\n" + footer
	}
	closing := more(total)
	for i, n := range list {
		if shown == i && i == total-1 {
			closing = ""
		}
		room := briefingUnits - wording.Units(text+closing+footer)
		if wording.Units(n.Text) >= room { // its line need not be made
			continue
		}
		if line := "\n- " + n.Line(); wording.Units(line) <= room {
			text, shown = text+line, shown+1
		}
	}
	if shown < total {
		text += more(total - shown)
	}
	return text + footer, shown
}

func notesAre(n int) string {
	if n == 1 {
		return "1 note is"
	}
	return strconv.Itoa(n) + " notes are"
}
