package hooks

import (
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/internal/environ"
	"github.com/carryover/carryover/transcript/store"
)

// Env is the world that a hook runs in.
type Env struct {
	// Exit, if set, ends the process with status 0. It is called at a missed deadline.
	Exit       func()
	Store      store.Store
	ClaudeDir  string
	Executable string   // carryover's own path
	Environ    []string // the process's environment
	Now        func() time.Time
	// Replay runs a compaction's hooks on a past transcript: without git, notes,
	// cues, the archive or observers, which belong to the present.
	Replay bool
}

func (e Env) getenv(name string) string { return environ.Get(e.Environ, name) }

// IsOn reports whether a value of CARRYOVER_DISABLE or CARRYOVER_DEBUG takes effect.
func IsOn(value string) bool { return value != "" && value != "0" && value != "false" }

// log writes to the store's log, if there is a store to write to.
func (e Env) log(level, message string) {
	if level != "debug" || IsOn(e.getenv("CARRYOVER_DEBUG")) {
		e.Store.Log(e.Now(), level, redact.Clean(message))
	}
}
