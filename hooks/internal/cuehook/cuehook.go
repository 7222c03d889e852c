// Package cuehook delivers folder cues from the hooks, and remembers what each
// conversation has had of them.
package cuehook

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/hooks/internal/deadline"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

const (
	// cueDeadline is for resolving and answering the cues of all folders in use.
	cueDeadline = time.Second
	cueFolders  = 8
)

// Hook is what cues need of the hook around them.
type Hook struct {
	Store          store.Store
	Writable       bool
	Session, Agent string
	Name           string // of the conversation, in the names of its files
	Cwd            string
	Env            cues.Env
	Hurried        bool // a tool's call is waiting

	// The functions are called only where a folder has cues.
	Home       func() string // the folder whose project is asked
	Project    func() string
	Config     func() store.Config
	Transcript func() string // the conversation's; empty if there is none yet
	Unloaded   func([]notes.Note) []notes.Note
	Warn       func(error)
	Debug      func(reason string)
}

// Folder returns a folder's cues, the first time that it is asked. told is
// what the same reply says besides, and program is how a shell runs carryover.
func (h *Hook) Folder(ctx context.Context, folder, told, program string) string {
	r, folder := &reader{h: h}, filepath.Clean(folder)
	if r.has(folderMarks, folder) || !h.hasCues(folder) || !r.claim(folderMarks, folder) {
		return ""
	}
	r.window = &window{find: h.Transcript, session: h.Session, agent: h.Agent}
	r.tell(told)
	// Calls that run side by side may find the same inherited cue.
	items := slices.DeleteFunc(h.answerCues(ctx, r, folder), func(item cues.Item) bool { return !r.give(item) })
	return cues.Context(items, program)
}

// Digest returns a compaction's digest, with the cues of the folders in
// use that neither it nor the summary answers.
func (h *Hook) Digest(ctx context.Context, l *digest.Ledger, o digest.Options) digest.Digest {
	d := l.Digest(o)
	r := &reader{h: h}
	h.Warn(r.forget())
	folders := append(l.Folders(cueFolders), h.Cwd)
	if !slices.ContainsFunc(folders, h.hasCues) {
		return d
	}
	r.known.Add(o.Summary)
	r.tell(d.Text)
	items := h.answerCues(ctx, r, folders...)
	if len(items) == 0 {
		return d
	}
	for _, item := range items {
		record := item.Source
		if len(item.Answers) > 0 {
			record = cmp.Or(item.Answers[0].Record, item.Answers[0].Address)
		}
		o.Extra = append(o.Extra, digest.Item{Kind: digest.Cue, Text: item.Text, Record: record})
	}
	d = l.Digest(o)
	for _, item := range items[:d.Count(digest.Cue)] { // the budget cuts from the end
		r.give(item)
	}
	return d
}

func (h *Hook) hasCues(folder string) bool {
	return filepath.IsAbs(h.Cwd) && cues.Present(h.Env, folder)
}

// answerCues never fails its hook, not even by a panic: a digest must not be
// lost to a file from the repository.
func (h *Hook) answerCues(ctx context.Context, r *reader, folders ...string) []cues.Item {
	d, err := deadline.Within(cueDeadline+cueDeadline/2, func(context.Context) (cues.Delivery, error) {
		soon, cancel := context.WithTimeout(ctx, cueDeadline)
		defer cancel()
		return cues.Answer(soon, cues.Request{
			Env: h.Env, Store: h.Store, Config: h.Config(), Cwd: h.Home(), Folders: folders, Reader: r, Hurried: h.Hurried,
		})
	})
	if _, invalid := errors.AsType[cues.Diagnostic](err); invalid || errors.Is(err, context.DeadlineExceeded) {
		h.Debug("cues: " + err.Error()) // doctor finds an invalid file by itself
	} else {
		h.Warn(err)
	}
	return d.Items
}
