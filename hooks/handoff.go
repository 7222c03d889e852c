package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/hooks/internal/deadline"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

const (
	// offerAge is how long a session is offered. `resume` finds an older one too.
	offerAge = 30 * 24 * time.Hour
	// The time for choosing a session, and for reading all of it.
	offerLimit  = 500 * time.Millisecond
	injectLimit = 3 * time.Second
)

// withHandoff adds the project's last session to a briefing. It only offers it,
// unless the user has asked for more: people clear in order to change the subject.
func (h *hook) withHandoff(briefing reply) reply {
	mode := h.config().Handoff
	if mode == "off" || h.home() == "" || h.Replay || h.agent != "" || h.Store.Check() != nil {
		return briefing
	}
	last, err := deadline.Within(offerLimit, func(ctx context.Context) (handoff.Session, error) {
		all := handoff.Sessions{Store: h.Store, Folders: transcript.NamedFolders(h.Store, h.ClaudeDir)}
		return all.Latest(ctx, handoff.Choice{Project: h.home(), Except: h.session, Since: h.Now().Add(-offerAge), Now: h.Now()})
	})
	if err != nil && !errors.Is(err, handoff.ErrNone) {
		h.debug("no handoff is offered: " + err.Error())
	}
	if err != nil || !last.Worked || !h.claimBriefing("handoff "+last.ID) {
		return briefing
	}
	before := briefing.context
	if before != "" {
		before = strings.TrimRight(before, "\n") + "\n\n"
	}
	fits := func(text string) bool { return protocolOf(h.host).fits(before + text) }
	named := fmt.Sprintf(`"%s" (%s)`, last.Title, age(h.Now().Sub(last.Active)))
	if mode == "inject" {
		o := handoff.Options{Fits: fits, Dropped: notes.DroppedItems(h.Store, last.Project)}
		if !h.config().GitOff {
			o.Worktree = h.worktreeOfLast
		}
		text, err := deadline.Within(injectLimit, func(ctx context.Context) (string, error) { return last.Handoff(ctx, o) })
		if err == nil {
			if h.writable {
				h.warn(journal.Append(h.Store, journal.Entry{Kind: journal.Resumed, Time: h.Now(), Session: last.ID, Project: last.Project, Detail: "at " + h.source}))
			}
			return reply{context: before + text, message: "carryover: handed on the last session here, " + named + "."}
		}
		h.debug("the handoff is only offered: " + err.Error())
	}
	offer := fmt.Sprintf("The last session here was %s. Only if the user wants to go on with that work, get its handoff "+
		"from carryover's `resume` tool, or with `%s resume %s`.\n", named, cmp.Or(h.program(), "carryover"), last.ID)
	if fits(offer) {
		briefing.context = before + offer
	}
	briefing.message = "carryover: the last session here was " + named + ". " + h.howToResume()
	return briefing
}

// worktreeOfLast runs no git in a folder that only a transcript names.
func (h *hook) worktreeOfLast(ctx context.Context, dir string, others ...string) *digest.Worktree {
	if transcript.Project(dir) != h.home() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, offerLimit)
	defer cancel()
	return digest.ReadWorktrees(ctx, append([]string{dir}, others...), h.Environ)
}

func (h *hook) howToResume() string {
	switch {
	case h.host != transcript.ClaudeCode:
		return "Ask the agent to resume it."
	case h.getenv("CLAUDE_PLUGIN_ROOT") != "":
		return "/carryover:resume picks it up."
	}
	return "/carryover-resume picks it up."
}

func age(since time.Duration) string {
	switch hours := int(since.Hours()); {
	case hours >= 48:
		return wording.Count(hours/24, "day") + " ago"
	case hours >= 1:
		return wording.Count(hours, "hour") + " ago"
	case since >= time.Minute:
		return wording.Count(int(since.Minutes()), "minute") + " ago"
	}
	return "just now"
}
