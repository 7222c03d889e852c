package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/bench/retro"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

type retroCmd struct {
	Sources     []string      `arg:"" optional:"" name:"path|session" help:"Transcripts (.jsonl or .gz), folders of them, or starts of sessions' ids. By default, every session, archived ones too."`
	Peer        string        `placeholder:"COMMAND" help:"Also measure another tool's SessionStart hook. The shell runs it in a scratch home, with none of your environment but PATH, so give absolute paths."`
	PeerTimeout time.Duration `default:"15s" placeholder:"TIME" help:"How long the peer has for one compaction."`
	JSON        bool          `name:"json" help:"Report as JSON."`
}

type retroReport struct {
	Schema int `json:"schema"`
	retro.Report
}

func (c *retroCmd) Run(a *app) error {
	if c.PeerTimeout <= 0 {
		return usageError{errors.New("--peer-timeout must be more than 0")}
	}
	ctx, stop := untilSignal()
	defer stop()
	progress := paced(a.aside)
	o := c.options(a)
	o.Progress = func(done, total int64) { progress("Replaying", done, total) }
	r, err := retro.Run(ctx, c.sources(a), o)
	progress("", 0, 0)
	if err != nil {
		return errors.New("interrupted; nothing was left behind")
	}
	switch {
	case c.JSON:
		err = printJSON(a.stdout, retroReport{schema, r})
	case r.Pooled.Compactions > 0:
		drawRetro(a.out, r)
	case r.Transcripts > 0 || len(r.Unread) == 0:
		a.out.Wrapped("", "Nothing to measure: "+c.lack(a, r.Transcripts)+".")
		a.out.Line(a.out.Code("`carryover demo` shows a compaction of a made-up session."))
	}
	if n := len(r.PeerFailures); n > 0 {
		a.aside.Wrapped(a.aside.Warn("! "), fmt.Sprintf("The peer failed on %d of %s, which count as no text. The first: %s",
			n, ui.Count(r.Pooled.Compactions, "compaction"), r.PeerFailures[0].Error))
	}
	for _, u := range r.Unread {
		a.aside.Error("left out "+shown(a.tilde(u.Source))+": "+u.Error, "")
	}
	if err == nil && len(r.Unread) > 0 {
		return exitCode(exitFailure)
	}
	return err
}

func (c *retroCmd) options(a *app) retro.Options {
	o := retro.Options{Peer: c.Peer, PeerTimeout: c.PeerTimeout}
	o.Executable, _ = os.Executable() // without it, digests lack the line on searching
	if s, err := a.store(); err == nil {
		o.Installed = journal.Installed(s)
	}
	// Windows programs do not start without SYSTEMROOT.
	for _, name := range []string{"PATH", "SYSTEMROOT"} {
		if value := a.getenv(name); value != "" {
			o.PeerEnv = append(o.PeerEnv, name+"="+value)
		}
	}
	return o
}

func (c *retroCmd) lack(a *app, transcripts int) string {
	switch {
	case transcripts > 0:
		return "no compaction was found in " + ui.Count(transcripts, "transcript")
	case len(c.Sources) > 0:
		return "no transcript was found"
	}
	return "there is no session in " + a.tilde(transcript.Folder{Dir: a.claudeDir}.Root()) + " or in the archive"
}

func (c *retroCmd) sources(a *app) (list retroSources) {
	if len(c.Sources) == 0 {
		list.addHistory(a)
	}
	for _, arg := range c.Sources {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			list.addFolder(a, arg)
		} else {
			src, err := a.source(arg)
			list.add(arg, src, err)
		}
	}
	return list
}

type retroSources []retro.Source

// add keeps a source that could not be found too, so that the report names it.
func (l *retroSources) add(name string, src source, err error) {
	if err != nil {
		src.open = func() (io.ReadCloser, error) { return nil, err }
	}
	*l = append(*l, retro.Source{Name: name, Path: src.path, Size: src.size, Open: src.open})
}

// addHistory adds every session. A live transcript wins over its archived copy.
func (l *retroSources) addHistory(a *app) {
	live := map[string]bool{}
	for _, f := range transcript.Sessions(a.claudeDir) {
		live[f.ID] = true
		l.add(f.Path, a.fileSource(f.Path, f.Size), nil)
	}
	s, err := a.store()
	var sessions []archive.Session
	if err == nil {
		sessions, err = archive.List(s)
	}
	if err != nil {
		l.add("the archive", source{}, err)
	}
	for _, session := range sessions {
		if _, ok := session.Transcript(); ok && !live[session.ID] {
			src, err := archivedSource(session)
			l.add(session.ID, src, err)
		}
	}
}

func (l *retroSources) addFolder(a *app, dir string) {
	// The separator makes WalkDir follow dir if it is a link. It returns only what we do.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			l.add(path, source{}, err)
		} else if strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".jsonl") {
			src, err := a.source(path)
			l.add(path, src, err)
		}
		return nil
	})
}
