package hooks

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/hooks/internal/environ"
)

const (
	// cueDeadline is for resolving and answering the cues of all folders in use.
	cueDeadline = time.Second
	cueFolders  = 8
	// maxBesideCues, in bytes, leaves room for cues below the client's limit.
	maxBesideCues = 7500
)

// startCues returns what a session is told at its start, with the working
// folder's cues below it.
func (h *hook) startCues(ctx context.Context, told string) string {
	// A digest has its own cues. A fork has its parent's window, and no
	// transcript yet to show what is in it.
	if h.source == "compact" || h.source == "fork" || h.Replay || len(told) > maxBesideCues {
		return told
	}
	text := h.folderCues(ctx, h.cwd, told)
	if told == "" || text == "" {
		return told + text
	}
	return strings.TrimRight(told, "\n") + "\n\n" + text
}

// folderCues returns a folder's cues, the first time that it is asked. told is
// what the same reply says besides.
func (h *hook) folderCues(ctx context.Context, folder, told string) string {
	r, folder := h.cueReader(h.agent), filepath.Clean(folder)
	if r.has(folderMarks, folder) || !h.hasCues(folder) || !r.claim(folderMarks, folder) {
		return ""
	}
	r.window = &window{find: func() (subject, error) { return h.ownConversation(ctx) }, session: h.session}
	r.tell(told)
	// Calls that run side by side may find the same inherited cue.
	items := slices.DeleteFunc(h.answerCues(ctx, r, folder), func(item cues.Item) bool { return !r.give(item) })
	return cues.Context(items, h.program())
}

// digestWithCues returns a compaction's digest, with the cues of the folders in
// use that neither it nor the summary answers.
func (h *hook) digestWithCues(ctx context.Context, s subject, l *digest.Ledger, o digest.Options) digest.Digest {
	d := l.Digest(o)
	if h.Replay {
		return d
	}
	r := h.cueReader(s.agent)
	h.warn(r.forget())
	folders := append(l.Folders(cueFolders), h.cwd)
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
	for _, item := range items[:d.Count(digest.Cue)] { // the cap cuts from the end
		r.give(item)
	}
	return d
}

func (h *hook) cueEnv() cues.Env {
	if root, ok := environ.Lookup(h.Environ, "MEMHOOKS_ROOT"); ok {
		return cues.Env{Root: &root}
	}
	return cues.Env{}
}

// cueHome returns the folder whose project is asked. That is the session's own,
// also when the agent has gone into a worktree of it, or into another repository.
func (h *hook) cueHome() string {
	if h.project() == h.home() {
		return h.cwd
	}
	return h.homeDir()
}

func (h *hook) hasCues(folder string) bool {
	return filepath.IsAbs(h.cwd) && cues.Present(h.cueEnv(), folder)
}

// answerCues never fails its hook, not even by a panic: a digest must not be
// lost to a file from the repository.
func (h *hook) answerCues(ctx context.Context, r *cueReader, folders ...string) []cues.Item {
	d, err := within(cueDeadline+cueDeadline/2, func(context.Context) (cues.Delivery, error) {
		soon, cancel := context.WithTimeout(ctx, cueDeadline)
		defer cancel()
		return cues.Answer(soon, cues.Request{
			Env: h.cueEnv(), Store: h.Store, Config: h.config(), Cwd: h.cueHome(), Folders: folders, Reader: r, Hurried: h.event == "PostToolUse",
		})
	})
	if _, invalid := errors.AsType[cues.Diagnostic](err); invalid || errors.Is(err, context.DeadlineExceeded) {
		h.debug("cues: " + err.Error()) // doctor finds an invalid file by itself
	} else {
		h.warn(err)
	}
	return d.Items
}

// ownConversation finds the transcript of the agent that the payload is about.
func (h *hook) ownConversation(ctx context.Context) (subject, error) {
	path, err := h.locate()
	if err != nil || h.agent == "" {
		return subject{path: path}, err
	}
	return h.subject(ctx, path, false)
}
