// Package gate decides whether a session that stops should be nudged to keep
// what it learned, and words the nudge.
//
// A [Position] turns a transcript's new bytes into events, and [Debts] folds
// those into what the session owes. [Decide] holds every bound. [Nudge] is what
// the agent is asked, and [Facts] reads its reply. [Stop] runs all that.
package gate

// Mode is the user's setting for the gate. Any other value counts as Attended.
type Mode string

// The modes.
const (
	Attended Mode = "attended"
	Always   Mode = "always"
	Off      Mode = "off"
)

// Situation is all that the decision rests on.
type Situation struct {
	Mode       Mode
	Owed       int  // by this session, in this project
	Nudged     bool // this session has had its nudge
	Continuing bool // the payload's stop_hook_active
	Background bool // tasks are still running
	Asking     bool // the agent has just asked the user something
	Headless   bool
}

// Decide says whether to nudge, and if not, why. The caller must then win the
// session's claim on disk before it prints.
func Decide(s Situation) (nudge bool, reason string) {
	switch {
	case s.Mode == Off:
		return false, "the gate is off"
	case s.Nudged:
		return false, "this session has had its nudge"
	case s.Owed <= 0:
		return false, "nothing is owed"
	case s.Continuing:
		return false, "a Stop hook has already continued this turn"
	case s.Background:
		return false, "background tasks are running"
	case s.Asking:
		return false, "the agent has asked the user something"
	case s.Headless && s.Mode != Always:
		return false, "the run is headless, and a nudge would replace its result"
	}
	return true, ""
}
