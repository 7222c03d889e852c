// Package ops holds the use cases that the command line and the MCP server
// share. It reads no flag or variable, and prints nothing.
package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
)

// Caller says who asks, and from where.
type Caller struct {
	capture.Capturer
	Project string // as transcript.Project gives it; empty for every project
	Session string // the id of the agent's session, if an agent asks
	// Confined puts all that is not of Project out of reach, even by its id.
	Confined bool
	// Progress, if set, is told how long work goes on.
	Progress func(label string, done, total int64)
	// Worktree, if set, asks git about a session's folder.
	Worktree func(ctx context.Context, dir string, others ...string) *digest.Worktree
}

// Misuse is a request that makes no sense, whatever the store holds.
type Misuse struct{ error }

func (m Misuse) Unwrap() error { return m.error }

func (c Caller) sessions() handoff.Sessions {
	return handoff.Sessions{Store: c.Store, Folders: transcript.NamedFolders(c.Store, c.ClaudeDir)}
}

// find returns the session whose id starts like this, if it is within reach.
func (c Caller) find(ctx context.Context, start string) (handoff.Session, error) {
	s, err := c.sessions().Find(ctx, sessionIn(start))
	if err == nil && c.Confined && !slices.Contains(links.Of(c.Store, c.Project), s.Project) {
		return handoff.Session{}, fmt.Errorf("session %q is %w of this project", start, archive.ErrNotFound)
	}
	return s, err
}

// sessionIn lets an address stand for its session.
func sessionIn(text string) string {
	start, _, _ := strings.Cut(strings.TrimSpace(text), ":")
	return start
}
