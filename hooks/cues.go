package hooks

import (
	"context"
	"strings"

	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/hooks/internal/cuehook"
	"github.com/carryover/carryover/hooks/internal/environ"
)

// startCues returns what a session is told at its start, with the working
// folder's cues below it.
func (h *hook) startCues(ctx context.Context, told string) string {
	longest := "\n\n" + strings.Repeat("語", 2000) // that cues can be, in any host's units
	// A digest has its own cues. A fork has its parent's window, and no
	// transcript yet to show what is in it.
	if h.source == "compact" || h.source == "fork" || h.Replay || !h.protocol().fits(told+longest) {
		return told
	}
	text := h.folderCues(ctx, h.cwd, told)
	if told == "" || text == "" {
		return told + text
	}
	return strings.TrimRight(told, "\n") + "\n\n" + text
}

func (h *hook) folderCues(ctx context.Context, folder, told string) string {
	return h.cues(ctx, h.agent).Folder(ctx, folder, told, h.program())
}

func (h *hook) cues(ctx context.Context, agent string) *cuehook.Hook {
	c := &cuehook.Hook{
		Store: h.Store, Writable: h.writable, Session: h.session, Agent: agent, Name: subject{agent: agent}.name(), Cwd: h.cwd,
		Hurried: h.event == "PostToolUse", Project: h.home, Config: h.config, Warn: h.warn, Debug: h.debug,
		// The session's own project is asked, also when the agent has gone into another repository.
		Home: func() string {
			if h.project() == h.home() {
				return h.cwd
			}
			return h.homeDir()
		},
		Transcript: func() string {
			s, _ := h.ownConversation(ctx) // at a session's start there is none
			return s.path
		},
		Unloaded: h.unloaded,
	}
	if root, ok := environ.Lookup(h.Environ, "MEMHOOKS_ROOT"); ok {
		c.Env = cues.Env{Root: &root}
	}
	return c
}
