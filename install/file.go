package install

import (
	"bytes"
	"slices"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// hostFile is a JSON file of one host's.
type hostFile struct {
	Setup
	host transcript.Host
}

func events(host transcript.Host, cues bool) []hooks.Event {
	return slices.DeleteFunc(hooks.EventsOf(host), func(e hooks.Event) bool { return e.Cues && !cues })
}

// register plans to add the hooks, or to bring them up to date.
func (s hostFile) register(cues *bool) (Change, error) {
	c, f, err := s.load()
	if err != nil {
		return c, err
	}
	found := f.Hooks(s.Binary)
	withCues := slices.ContainsFunc(hooks.EventsOf(s.host), func(e hooks.Event) bool {
		return e.Cues && slices.ContainsFunc(found, func(h settings.Hook) bool { return h.Does(e) })
	})
	if cues != nil {
		withCues = *cues
	}
	original, _ := s.original()
	f.Sync(s.Binary, events(s.host, withCues), original)
	c.after, c.first = content{Exists: true, Data: f.Bytes()}, len(found) == 0
	return c, nil
}

// amend adds an edit to a change that register has planned.
func (s hostFile) amend(c Change, edit func(*settings.File) error) (Change, error) {
	var f *settings.File
	// It is tried on the file as it stands too, so that a fault is placed there.
	for _, state := range []content{c.before, c.after} {
		f, _ = settings.ParseFor(s.host, c.Path, state.Data) // register has parsed them
		if err := edit(f); err != nil {
			return c, err
		}
	}
	c.after.Data = f.Bytes()
	return c, nil
}

// unregister plans to take every hook of carryover's out of the file.
func (s hostFile) unregister() (Change, error) {
	return s.remove(func(f, original *settings.File) { f.Sync(s.Binary, nil, original) })
}

// remove plans an edit that takes our entries out of the file.
func (s hostFile) remove(edit func(f, original *settings.File)) (Change, error) {
	c, f, err := s.load()
	if err != nil || f.Blank() {
		return c, err
	}
	original, was := s.original()
	if edit(f, original); bytes.Equal(f.Bytes(), c.before.Data) {
		return c, nil
	}
	c.after, c.last = content{Exists: true, Data: f.Bytes()}, true
	if f.Empty() && original != nil && original.Blank() {
		c.after = was
	}
	return c, nil
}

// hasHooks reports whether the file holds a hook of ours that works for its host.
func (s hostFile) hasHooks() bool {
	f, err := settings.LoadFor(s.host, s.Settings)
	return err == nil && slices.ContainsFunc(f.Hooks(s.Binary), func(h settings.Hook) bool {
		return s.host == transcript.ClaudeCode || slices.ContainsFunc(hooks.EventsOf(s.host), h.Does)
	})
}

// load returns the file, and a Change that leaves it as it is.
func (s hostFile) load() (Change, *settings.File, error) {
	c, err := unchanged(s.Settings)
	if err != nil {
		return c, nil, err
	}
	f, err := settings.ParseFor(s.host, c.Path, c.before.Data)
	return c, f, err
}

// original returns the file as it was before its first entry of ours, or nil.
func (s hostFile) original() (*settings.File, content) {
	r, ok := readReceipt(s.Store, s.Settings)
	if !ok {
		return nil, content{}
	}
	f, _ := settings.ParseFor(s.host, r.Path, r.Original.Data) // nil if the receipt is damaged
	return f, r.Original
}

// rewritten plans to give a file of lines new content, given whether it had a
// part of carryover's and whether it has one now.
func rewritten(s store.Store, c Change, data []byte, had, has bool) Change {
	c.after, c.first, c.last = content{Exists: true, Data: data}, !had, !has
	// The file may have been missing, or have lacked its last line break.
	if r, ok := readReceipt(s, c.Path); ok && c.last && bytes.Equal(bytes.TrimSpace(data), bytes.TrimSpace(r.Original.Data)) {
		c.after = r.Original
	}
	return c
}
