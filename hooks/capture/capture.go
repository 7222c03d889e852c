// Package capture decides what is archived and when. The hooks, the sweep and
// the watcher all go through it, so they obey the same rules: the user's
// consent, config.yaml, and that a forgotten session stays forgotten.
package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// Capturer is the world that captures happen in. Making one touches nothing.
type Capturer struct {
	Store      store.Store
	ClaudeDir  string
	Executable string   // carryover's own path, for StartSweep; empty starts none
	Env        []string // this process's environment, for sweeps and observers
	Now        func() time.Time
}

// Root returns the folder that holds Claude Code's projects.
func (c Capturer) Root() string { return transcript.Folder{Dir: c.ClaudeDir}.Root() }

// MemoryFolder is the one folder in a project's that is not a session's.
const MemoryFolder = transcript.MemoryFolder

// Folders returns the hosts' folders whose sessions may be archived.
func (c Capturer) Folders() transcript.Folders { return transcript.NamedFolders(c.Store, c.ClaudeDir) }

// named reports whether the user lets us read the host of a transcript.
func (c Capturer) named(path string) bool {
	host := transcript.HostOf(path)
	return host == transcript.ClaudeCode || c.Folders().Has(host)
}

// Start is for SessionStart. It notes that our hooks fire in a session, whose
// transcript need not exist yet, so that sweeps archive it however it ends.
func (c Capturer) Start(path string) error {
	if path == "" || !c.named(path) {
		return nil
	}
	id := archive.SessionOf(path)
	if hooked(c.Store, id) || archive.Forgotten(c.Store, id) {
		return nil
	}
	if err := c.Store.Create(); err != nil {
		return err
	}
	_, err := c.Store.Claim(hookedPath(c.Store, id))
	return err
}

// Cut is for PreCompact. It captures what is new in the session whose
// transcript is at path, subagents included, and leaves what does not fit in
// ctx to the next sweep. Writing it out takes some milliseconds past ctx's end.
// cwd stands in if no record names a working folder yet.
func (c Capturer) Cut(ctx context.Context, path, cwd string) error {
	return c.fromHook(ctx, path, cwd, false)
}

// End is Cut for SessionEnd, which may be killed at any moment: it first leaves
// a spool record. Follow it with StartSweep.
func (c Capturer) End(ctx context.Context, path, cwd string) error {
	return c.fromHook(ctx, path, cwd, true)
}

func (c Capturer) fromHook(ctx context.Context, path, cwd string, spoolFirst bool) error {
	if path == "" || !c.named(path) {
		return nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := c.Store.Check(); err != nil {
		return err
	}
	failed := c.Start(path)
	rules, err := c.rules()
	failed = errors.Join(failed, err)
	src, err := archive.Gather(path)
	src.Cwd, failed = cwd, errors.Join(failed, err)
	if !rules.allow(src) {
		return failed
	}
	if spoolFirst {
		failed = errors.Join(failed, c.spool(path))
	}
	result, err := c.capture(ctx, src)
	switch {
	case result.Complete:
		c.unspool(src.Session)
	case !spoolFirst:
		failed = errors.Join(failed, c.spool(path))
	}
	if errors.Is(err, store.ErrLocked) { // its holder is doing the same work
		err = nil
	}
	return errors.Join(failed, err)
}

// Memory archives the present content of an auto-memory file, as a file of the
// session that is to own it. Each edit that is not an append becomes a
// generation. cwd is any folder of the project. It reports whether the archive
// has the content now, which config.yaml may forbid.
func (c Capturer) Memory(ctx context.Context, session, path, cwd string) (archived bool, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return false, err
	}
	if !info.Mode().IsRegular() {
		return false, fmt.Errorf("%s is not a regular file", path)
	}
	file := archive.SourceFile{Name: MemoryFolder + "/" + strings.ToValidUTF8(filepath.Base(path), "\uFFFD"), Path: path, Info: info}
	src := archive.Source{Session: store.Name(session), Cwd: cwd, Files: []archive.SourceFile{file}}
	rules, failed := c.rules()
	if !rules.allow(src) {
		return false, failed
	}
	result, err := c.capture(ctx, src)
	return result.Complete && err == nil, errors.Join(failed, err)
}

func (c Capturer) capture(ctx context.Context, src archive.Source) (archive.Result, error) {
	result, err := archive.Capture(ctx, c.Store, src, c.Now())
	c.announce(result)
	if errors.Is(err, archive.ErrForgotten) { // while we waited for the lock
		return archive.Result{Complete: true}, nil
	}
	return result, err
}

func (c Capturer) announce(result archive.Result) {
	if result.Changed {
		c.tell(observer.Event{Kind: observer.Capture, Project: result.Project, Session: result.Session, Bytes: result.Bytes})
	}
}

func (c Capturer) tell(e observer.Event) {
	e.Time = c.Now()
	observer.Notifier{Store: c.Store, Env: c.Env}.Timeline(e)
}

// Forget erases a session's archive, its spool record and its
// store.SessionDir, for good. archive.Forgotten reports it from then on.
func (c Capturer) Forget(ctx context.Context, session string) error {
	err := archive.Forget(ctx, c.Store, session)
	c.unspool(session)
	return err
}
