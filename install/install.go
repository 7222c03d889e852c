// Package install registers carryover's hooks with Claude Code, and takes them
// away again.
//
// Work comes in two steps, so that a person can be asked in between. A Setup
// plans a Change to one file, and a Site those to all files of a scope, which
// touches nothing; Apply then backs a file up and replaces it atomically. Before
// the first change to a file the store keeps a receipt of how it was, from which
// removal restores it byte for byte.
package install

import (
	"bytes"
	"slices"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

// Setup is one settings file, and the binary that its hooks are to run.
type Setup struct {
	Settings string // the file's absolute path
	Binary   string
	Store    store.Store
}

// Block returns the hooks as a settings file of their own, for pasting.
func Block(binary string, cues bool) []byte {
	f, _ := settings.Parse("", nil) // no content is good content
	f.Sync(binary, events(cues), nil)
	return f.Bytes()
}

func events(cues bool) []hooks.Event {
	return slices.DeleteFunc(hooks.Events(), func(e hooks.Event) bool { return e.Cues && !cues })
}

// Register plans to add the hooks, or to bring them up to date. A nil cues
// keeps the hook for cues if it is there.
func (s Setup) Register(cues *bool) (Change, error) {
	c, f, err := s.load()
	if err != nil {
		return c, err
	}
	found := f.Hooks(s.Binary)
	withCues := slices.ContainsFunc(hooks.Events(), func(e hooks.Event) bool {
		return e.Cues && slices.ContainsFunc(found, func(h settings.Hook) bool { return h.Does(e) })
	})
	if cues != nil {
		withCues = *cues
	}
	original, _ := s.original()
	f.Sync(s.Binary, events(withCues), original)
	c.after, c.first = content{Exists: true, Data: f.Bytes()}, len(found) == 0
	return c, nil
}

// Unregister plans to take every hook of carryover's out of the file, and the
// permissions that came with them.
func (s Setup) Unregister() (Change, error) {
	c, f, err := s.load()
	if err != nil || f.Blank() {
		return c, err
	}
	original, _ := s.original()
	f.Sync(s.Binary, nil, original)
	if !bytes.Equal(f.Bytes(), c.before.Data) { // without our hooks, the rules are not ours either
		f.Exclude(claudeRules(), original, "permissions", "allow")
	}
	return s.removal(c, f), nil
}

// removal plans to leave the file as f, from which our entries are gone.
func (s Setup) removal(c Change, f *settings.File) Change {
	if bytes.Equal(f.Bytes(), c.before.Data) {
		return c
	}
	c.after, c.last = content{Exists: true, Data: f.Bytes()}, true
	if original, was := s.original(); f.Empty() && original != nil && original.Blank() {
		c.after = was
	}
	return c
}

// load returns the file, and a Change that leaves it as it is.
func (s Setup) load() (Change, *settings.File, error) {
	c, err := unchanged(s.Settings)
	if err != nil {
		return c, nil, err
	}
	f, err := settings.Parse(c.Path, c.before.Data)
	return c, f, err
}

// original returns the file as it was before its first hook, or nil.
func (s Setup) original() (*settings.File, content) {
	r, ok := readReceipt(s.Store, s.Settings)
	if !ok {
		return nil, content{}
	}
	f, _ := settings.Parse(r.Path, r.Original.Data) // nil if the receipt is damaged
	return f, r.Original
}

// problem is an error with a way out.
type problem struct {
	error
	hint string
}

func (p problem) Hint() string  { return p.hint }
func (p problem) Unwrap() error { return p.error }
