package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/exchange"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/transcript/store"
)

type syncCmd struct {
	Now  syncNowCmd  `cmd:"" default:"withargs" help:"Exchange archive and notes with the remote. The same as sync alone."`
	Init syncInitCmd `cmd:"" help:"Set up a git repository as the remote."`
}

type syncNowCmd struct {
	ReplaceHistory bool `help:"Then leave the remote with one commit, so that what was erased is gone from its history."`
	Yes            bool `short:"y" help:"Do not ask."`
	JSON           bool `help:"Report as JSON."`
}

type syncInitCmd struct {
	Remote string `arg:"" help:"The repository's URL or path."`
	Key    string `placeholder:"FILE" help:"The first machine's sync.key. Without it, this machine is the first."`
	JSON   bool   `help:"Report as JSON."`
}

type syncReport struct {
	Schema int `json:"schema"`
	exchange.Result
}

type syncInitReport struct {
	Schema int `json:"schema"`
	exchange.Setup
}

func newSyncer(c capture.Capturer, progress func(label string, done, total int64)) exchange.Syncer {
	refresh := func(ctx context.Context) error { return refreshDerived(ctx, c, progress) }
	return exchange.Syncer{Capturer: c, Progress: progress, Refresh: refresh}
}

func (cmd *syncInitCmd) Run(a *app) error {
	if strings.TrimSpace(cmd.Remote) == "" {
		return usageError{errors.New("sync init needs REMOTE")}
	}
	c, err := a.capturer()
	if err != nil {
		return err
	}
	if _, inHost := hooks.HostSession(a.getenv); inHost { // or a stranger's repository could have the agent name its remote and key
		return hinted{errors.New("only the user can set up sync; nothing was changed"), "run it in a terminal of your own"}
	}
	y := newSyncer(c, paced(a.aside))
	ctx, stop := untilSignal()
	defer stop()
	setup, err := y.Init(ctx, strings.TrimSpace(cmd.Remote), cmd.Key)
	y.Progress("", 0, 0)
	setup.Remote = shownRemote(setup.Remote)
	switch {
	case err != nil:
		return interrupted(ctx, err)
	case cmd.JSON:
		return printJSON(a.stdout, syncInitReport{schema, setup})
	}
	a.out.Wrapped(a.out.Good("✓")+" ", a.out.Code("The remote is "+a.tilde(setup.Remote)+". `carryover sync` exchanges archive and notes with it."))
	if setup.OldKey != "" {
		a.out.Wrapped("  ", "The earlier key is now "+a.tilde(setup.OldKey)+".")
	}
	if cmd.Key == "" {
		a.out.Wrapped("  ", "Everything is encrypted with the key "+a.tilde(setup.Key)+". Keep a copy somewhere safe: nothing in the remote can be read without it. On another machine, run:")
		a.out.Line("  ", a.out.Accent(cmdline.Join("carryover", "sync", "init", setup.Remote, "--key", "sync.key")))
	}
	return nil
}

func (cmd *syncNowCmd) Run(a *app) error {
	c, err := a.capturer()
	if err != nil {
		return err
	}
	y := newSyncer(c, paced(a.aside))
	if y.ReplaceHistory = cmd.ReplaceHistory; cmd.ReplaceHistory && !cmd.Yes && exchange.IsSetUp(y.Store) {
		if !ui.IsTerminal(a.stdin) {
			return hinted{errors.New("the history was not replaced: there is no terminal to ask on"), "add --yes"}
		}
		a.aside.Wrapped("", "This syncs, and then replaces the remote's history with one commit. Its earlier states cannot be had back.")
		if !a.ask("Replace it?") {
			return errors.New("nothing was changed")
		}
	}
	ctx, stop := untilSignal()
	defer stop()
	result, err := y.Sync(ctx)
	y.Progress("", 0, 0)
	result.Remote = shownRemote(result.Remote)
	switch {
	case err != nil && result.Received.Files+result.Sent.Files+result.Removed == 0:
	case cmd.JSON:
		err = errors.Join(err, printJSON(a.stdout, syncReport{schema, result}))
	default:
		cmd.draw(a, result, err == nil)
	}
	return interrupted(ctx, err)
}

func (cmd *syncNowCmd) draw(a *app, r exchange.Result, whole bool) {
	sign := a.out.Good("✓")
	if !whole {
		sign = a.out.Warn("!")
	}
	a.out.Wrapped(sign+" ", a.tilde(describeSync(r)))
	if r.Received.Redactions+r.Received.Forgotten > 0 {
		a.out.Wrapped("  ", "What another machine redacted or forgot is gone from this store. The host's own transcripts here are untouched.")
	}
	switch {
	case cmd.ReplaceHistory && whole:
		a.out.Wrapped("  ", "The remote's history is now one commit. Its server keeps the old ones until it collects its garbage.")
	case r.Erased:
		a.out.Wrapped("  ", a.out.Code("What was erased or redacted is still in the remote's history, where the key opens it. `carryover sync --replace-history` drops that history."))
	}
}

func describeSync(r exchange.Result) string {
	var parts []string
	if r.Received.Files > 0 {
		parts = append(parts, "Received "+describeAmount(r.Received))
	}
	if r.Sent.Files > 0 {
		parts = append(parts, "Sent "+describeAmount(r.Sent))
	}
	if r.Removed > 0 {
		parts = append(parts, "Removed "+ui.Count(r.Removed, "file")+" from the remote.")
	}
	if len(parts) == 0 {
		return "In step with " + r.Remote + "."
	}
	return strings.Join(parts, " ")
}

func describeAmount(m exchange.Amount) string {
	var parts []string
	add := func(n int, noun string) {
		if n > 0 {
			parts = append(parts, ui.Count(n, noun))
		}
	}
	add(m.Sessions, "session")
	add(m.Notes, "note change")
	add(m.Links, "project record")
	add(m.Forgotten, "forget")
	add(m.Redactions, "redaction")
	return fmt.Sprintf("%s (%s).", strings.Join(parts, ", "), ui.Size(m.Bytes))
}

// mentionSync follows an erasure, which has not left this machine yet.
func (a *app) mentionSync() {
	if exchange.IsSetUp(store.Store{Dir: a.storeDir}) {
		a.out.Wrapped("  ", a.out.Code("`carryover sync` passes this on to your other machines. Add `--replace-history` to drop the remote's earlier copies too."))
	}
}

// shownRemote leaves out what stands before the host of a web address, which is often a token.
func shownRemote(remote string) string {
	if u, err := url.Parse(remote); err == nil && strings.HasPrefix(u.Scheme, "http") {
		u.User = nil
		remote = u.String()
	}
	return shown(remote)
}

func interrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return hinted{errors.New("interrupted"), "nothing is lost; run it again to go on"}
	}
	return err
}
