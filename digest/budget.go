package digest

import (
	"cmp"
	"slices"
	"unicode/utf16"
)

// The budget, in UTF-16 units.
const (
	// maxUnits is the whole. From 10,000 on, Claude Code gives the model a preview and a path.
	maxUnits = 9500
	// maxPlain is for all but notes and lessons, and leaves room for their headings below 3,000.
	maxPlain = 2850
)

// rank says what is given room first.
type rank uint8

const (
	rankNote rank = iota
	rankLesson
	rankRequest
	rankCorrection
	rankDirect // reasons for rejections, and answers
	rankMessage
	rankFailing
	rankChange
	rankCommand
	rankLink
	rankCue
	rankOlder // messages beyond their share
)

// share is how much the items of a rank may take together.
func (r rank) share() int {
	switch r {
	case rankNote:
		return 4000
	case rankLesson:
		return 2000
	case rankDirect, rankMessage, rankOlder:
		return 800
	}
	return maxPlain
}

// newestFirst reports whether the later listed of a rank's items matter more.
func (r rank) newestFirst() bool {
	return r == rankLesson || r == rankDirect || r == rankMessage || r == rankFailing
}

func everything(Kind) bool { return true }
func isPlain(k Kind) bool  { return k != Note && k != Lesson }

// fit cuts what the budget has no room for, from the last rank up.
func (b *builder) fit() {
	cut := func(c *Candidate) { c.Fate, c.Reason = Cut, noRoom.String() }
	var kept []*Candidate
	var used [rankOlder + 1]int
	for r := range rankOlder {
		var list []*Candidate
		for i := range b.candidates {
			if c := &b.candidates[i]; c.Fate == Kept && c.rank == r {
				list = append(list, c)
			}
		}
		if r.newestFirst() {
			slices.Reverse(list)
		}
		// Once one is over, so are all behind it: no older message stands without a later one.
		for _, c := range list {
			if used[r] += units(c.Text); r == rankMessage && used[r] > r.share() {
				c.rank, used[rankOlder] = rankOlder, used[rankOlder]+units(c.Text)
			}
			if used[c.rank] > c.rank.share() {
				cut(c)
			} else {
				kept = append(kept, c)
			}
		}
	}
	slices.SortStableFunc(kept, func(x, y *Candidate) int { return cmp.Compare(x.rank, y.rank) })
	fits := b.Fits
	if fits == nil {
		fits = func(text string) bool { return units(text) <= maxUnits }
	}
	for _, c := range slices.Backward(kept) {
		plainFits := !isPlain(c.Kind) || units(opening("0000")+b.body(isPlain)) <= maxPlain
		if plainFits && fits(opening("0000")+b.body(everything)) {
			return
		}
		cut(c)
	}
}

func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
