// Package ops holds the use cases that the command line and the MCP server
// share. It reads no flag or variable, and prints nothing.
package ops

import (
	"maps"
	"slices"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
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
}

// Misuse is a request that makes no sense, whatever the store holds.
type Misuse struct{ error }

func (m Misuse) Unwrap() error { return m.error }

func (c Caller) folders() transcript.Folders { return transcript.NamedFolders(c.Store, c.ClaudeDir) }

// completeSession returns the id of the one live or archived session that starts like this.
func (c Caller) completeSession(start string) (string, error) {
	archived, _ := archive.IDs(c.Store) // a search says so if the store cannot be read
	ids := map[string]bool{}
	for _, id := range archived {
		ids[id] = true
	}
	for _, f := range c.folders().Sessions() {
		ids[f.ID] = true
	}
	return archive.Complete(start, slices.Sorted(maps.Keys(ids)))
}
