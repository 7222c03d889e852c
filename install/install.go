// Package install registers carryover's hooks with a host, and takes them away
// again.
//
// Work comes in two steps, so that a person can be asked in between. A Setup
// plans a Change to one file, and a Site those to all files of a scope, which
// touches nothing; Apply then backs a file up and replaces it atomically. Before
// the first change to a file the store keeps a receipt of how it was, from which
// removal restores it byte for byte.
package install

import (
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Setup is one settings file of Claude Code's, and the binary that its hooks are to run.
type Setup struct {
	Settings string // the file's absolute path
	Binary   string
	Store    store.Store
}

// Block returns the hooks as a settings file of their own, for pasting.
func Block(binary string, cues bool) []byte {
	return Site{Binary: binary}.block(Options{Cues: &cues}).Bytes()
}

// Register plans to add the hooks, or to bring them up to date. A nil cues
// keeps the hook for cues if it is there.
func (s Setup) Register(cues *bool) (Change, error) {
	return hostFile{s, transcript.ClaudeCode}.register(cues)
}

// Unregister plans to take every hook of carryover's out of the file, and the
// permissions that came with them.
func (s Setup) Unregister() (Change, error) {
	return hostFile{s, transcript.ClaudeCode}.remove(func(f, original *settings.File) {
		if len(f.Hooks(s.Binary)) > 0 { // without our hooks, the rules are not ours either
			f.Exclude(claudeRules(), original, "permissions", "allow")
		}
		f.Sync(s.Binary, nil, original)
	})
}

// problem is an error with a way out.
type problem struct {
	error
	hint string
}

func (p problem) Hint() string  { return p.hint }
func (p problem) Unwrap() error { return p.error }
