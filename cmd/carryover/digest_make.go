package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// digestAt rebuilds a compaction's digest from the transcript.
func (a *app) digestAt(ctx context.Context, src source, outline transcript.Outline, at transcript.Compaction, o digest.Options) (digest.Digest, error) {
	var l digest.Ledger
	if src.path != "" {
		if err := l.Inherit(ctx, src.path); err != nil {
			return digest.Digest{}, err
		}
	}
	err := src.read(func(r io.Reader) error {
		if o.Handoff {
			return l.Advance(ctx, io.LimitReader(r, at.Offset))
		}
		return ops.AdvancePast(ctx, &l, bufio.NewReader(r), at)
	})
	if o.Summary, o.Preserved = at.Summary, at.Preserved; o.Handoff {
		o.Worktree = func() *digest.Worktree { return a.worktree(ctx, outline.Cwd, l.Worked()...) }
	} else {
		l.ProposeSummary(at.Summary)
	}
	if err == nil {
		err = src.read(func(r io.Reader) error { _, err := l.Verify(ctx, r); return err })
	}
	dropped := notes.DroppedItems(store.Store{Dir: a.storeDir}, transcript.Project(outline.Cwd))
	o.Dropped = func(id string) bool { return slices.Contains(dropped, id) }
	return l.Digest(o), err
}

// nextDigest does what the hook would, which needs the host's own file.
func (a *app) nextDigest(ctx context.Context, src source, outline transcript.Outline, explain bool) (digest.Digest, error) {
	c, err := a.capturer()
	if err != nil {
		return digest.Digest{}, err
	}
	if src.path == "" || strings.HasSuffix(src.path, ".gz") {
		return digest.Digest{}, hinted{errors.New("--next needs a session that its host still has"), "`--boundary 0` shows how this one stands"}
	}
	return hooks.Next(ctx, hookEnv(c), outline.Session, src.path, outline.Cwd, explain)
}

// worktree asks git about a session's folders, if it is of the project in which the
// person stands. Another transcript may name any folder.
func (a *app) worktree(ctx context.Context, dir string, others ...string) *digest.Worktree {
	cwd, err := os.Getwd()
	config, _ := store.Store{Dir: a.storeDir}.Config() // doctor reports its faults
	if err != nil || config.GitOff || transcript.Project(dir) != transcript.Project(cwd) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return digest.ReadWorktrees(ctx, slices.Insert(others, 0, dir), os.Environ())
}

// digestItem finds an item by its id, in the digests that a project's latest
// sessions had or would get.
func (a *app) digestItem(project, id string) (digest.Item, bool) {
	const maxSessions = 20
	ctx, looked := context.Background(), 0
	for _, f := range a.hostFolders().Sessions() {
		if first, err := transcript.FirstRecord(f.Path); err != nil || transcript.Project(first.Cwd) != project {
			continue
		}
		src := a.fileSource(f.Path, f.Size)
		var outline transcript.Outline
		_ = src.read(func(r io.Reader) (err error) { outline, err = transcript.ReadOutline(ctx, r); return err }) // then it has no items
		next, _ := a.nextDigest(ctx, src, outline, true)
		candidates := next.Candidates
		if n := len(outline.Compactions); n > 0 {
			last, _ := a.digestAt(ctx, src, outline, outline.Compactions[n-1], digest.Options{Explain: true})
			candidates = append(candidates, last.Candidates...)
		}
		if i := slices.IndexFunc(candidates, func(c digest.Candidate) bool { return c.ID == id }); i >= 0 {
			return candidates[i].Item, true
		}
		if looked++; looked == maxSessions {
			break
		}
	}
	return digest.Item{}, false
}
