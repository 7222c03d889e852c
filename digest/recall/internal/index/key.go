package index

import (
	"math/bits"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// Key is a passage's rowid in the FTS5 table. From the top it holds the
// project, the tier, the day, the passage's number and its class of length.
// So a project is one range of keys, read backwards it starts with the user's
// latest words, and a first ranking needs nothing but keys.
type Key int64

const (
	numberShift  = 3
	dayShift     = numberShift + 27
	tierShift    = dayShift + 15
	projectShift = tierShift + 2

	maxNumber  = 1<<(dayShift-numberShift) - 1
	maxDay     = 1<<(tierShift-dayShift) - 1
	maxProject = 1<<(63-projectShift) - 1
	firstDay   = 10957 // 2000-01-01
	daySeconds = 24 * 60 * 60
)

// Tier groups the speakers by how much their words count.
type Tier uint8

// The tiers, from the lowest.
const (
	Tools Tier = iota
	Summaries
	Agents
	Users
)

// TierOf returns a speaker's tier.
func TierOf(s speech.Speaker) Tier {
	switch s {
	case speech.User, speech.Note:
		return Users
	case speech.Agent:
		return Agents
	case speech.Summary:
		return Summaries
	}
	return Tools
}

func newKey(project int64, tier Tier, when time.Time, number int64, length int) Key {
	day := min(max(when.Unix()/daySeconds-firstDay, 0), maxDay)
	class := min(bits.Len(uint(length/4)), 1<<numberShift-1)
	return firstKey(project, tier) | Key(day<<dayShift|number<<numberShift|int64(class))
}

// firstKey lets projects share a range once there are too many to tell apart.
func firstKey(project int64, tier Tier) Key {
	return Key(project&maxProject<<projectShift | int64(tier)<<tierShift)
}

// Tier returns the tier of the passage's speaker.
func (k Key) Tier() Tier { return Tier(k >> tierShift & 3) }

// Length returns the passage's number of words, roughly.
func (k Key) Length() int { return 3 << (k & (1<<numberShift - 1)) }

// Order is greater for a later day, and within a day for a passage added later.
func (k Key) Order() int64 { return int64(k) & (1<<tierShift - 1) }

func (k Key) number() int64 { return int64(k) >> numberShift & maxNumber }
