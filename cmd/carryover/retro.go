package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/carryover/carryover/bench/retro"
	"github.com/carryover/carryover/cmd/carryover/internal/findings"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
)

type retroCmd struct {
	Sources     []string      `arg:"" optional:"" name:"path|session" help:"Transcripts (.jsonl or .gz), folders of them, or starts of sessions' ids. By default, every session, archived ones too."`
	Limit       int           `short:"n" default:"1" placeholder:"N" help:"Show N examples of each kind."`
	Table       bool          `help:"Measure the digest at each compaction, beside the summary alone and a naive list."`
	Peer        string        `placeholder:"COMMAND" help:"Add another tool's SessionStart hook to the table. The shell runs it in a scratch home, with none of your environment but PATH, so give absolute paths."`
	PeerTimeout time.Duration `default:"15s" placeholder:"TIME" help:"How long the peer has for one compaction."`
	JSON        bool          `name:"json" help:"Report the findings and the table as JSON."`
}

type retroReport struct {
	Schema int `json:"schema"`
	retro.Report
	Findings findings.Report `json:"findings"`
}

func (c *retroCmd) Run(a *app) (err error) {
	if c.PeerTimeout <= 0 {
		return usageError{errors.New("--peer-timeout must be more than 0")}
	}
	if c.Limit < 1 {
		return usageError{errors.New("-n must be at least 1")}
	}
	ctx, stop := untilSignal()
	defer stop()
	r, sources, table := retroReport{Schema: schema}, retroSourcesOf(a, c.Sources), c.Table || c.Peer != ""
	if c.JSON || !table {
		r.Findings, r.Unread = survey(ctx, a, sources, c.Limit)
	}
	if c.JSON || table {
		r.Report, _ = c.measure(ctx, a, sources) // its only error is the context's
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted; nothing was left behind")
	case c.JSON:
		err = printJSON(a.stdout, r)
	case r.Pooled.Compactions > 0:
		drawRetroTable(a.out, r.Report)
	case r.Findings.Sessions > 0:
		drawRetro(a, r.Findings)
	case r.Transcripts > 0 || len(r.Unread) == 0:
		a.out.Wrapped("", "Nothing to look back on: "+c.lack(a, r.Transcripts)+".")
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

// survey looks for findings, and names the sources that it could not read.
func survey(ctx context.Context, a *app, sources retroSources, examples int) (_ findings.Report, unread []retro.Unread) {
	progress := paced(a.aside)
	defer progress("", 0, 0)
	var s findings.Survey
	for i, src := range sources {
		progress("Reading", int64(i), int64(len(sources)))
		if err := s.Read(ctx, src.session, src.open); ctx.Err() != nil {
			break
		} else if err != nil {
			unread = append(unread, retro.Unread{Source: src.name, Error: shown(err.Error())})
		}
	}
	return s.Report(examples), unread
}

func (c *retroCmd) measure(ctx context.Context, a *app, sources retroSources) (retro.Report, error) {
	progress := paced(a.aside)
	defer progress("", 0, 0)
	o := c.options(a)
	o.Progress = func(done, total int64) { progress("Replaying", done, total) }
	var list []retro.Source
	for _, src := range sources {
		list = append(list, retro.Source{Name: src.name, Path: src.path, Size: src.size, Open: src.open})
	}
	return retro.Run(ctx, list, o)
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
		return "no compaction with a readable summary was found in " + ui.Count(transcripts, "transcript")
	case len(c.Sources) > 0:
		return "no transcript was found"
	}
	return "there is no session in " + a.tilde(roots(a.hostFolders())) + " or in the archive"
}
