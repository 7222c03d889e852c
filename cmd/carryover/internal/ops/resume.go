package ops

import (
	"context"

	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
)

// Resume returns the handoff of the session whose id starts like this or, for
// "", of the project's latest other session that did real work.
func (c Caller) Resume(ctx context.Context, start string) (s handoff.Session, text string, err error) {
	if start == "" {
		s, err = c.sessions().Latest(ctx, handoff.Choice{Project: c.Project, Except: c.Session, Now: c.Now()})
	} else {
		s, err = c.find(ctx, start)
	}
	if err != nil {
		return handoff.Session{}, "", err
	}
	o := handoff.Options{Worktree: c.Worktree, Dropped: notes.DroppedItems(c.Store, s.Project)}
	if text, err = s.Handoff(ctx, o); err == nil && c.Store.Create() == nil {
		// In a sandbox the store is read-only, and the handoff matters more than its count.
		_ = journal.Append(c.Store, journal.Entry{Kind: journal.Resumed, Time: c.Now(), Session: s.ID, Project: s.Project})
	}
	return s, text, err
}
