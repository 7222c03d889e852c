package main

import (
	"fmt"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript"
)

// offerImport says what the archive is, and asks whether it may take the
// sessions in which our hooks never fired.
func (r initRun) offerImport() error {
	config, err := r.Store.Config()
	if err != nil {
		r.note(err.Error())
	}
	if config.ArchiveOff || capture.Accepted(r.Store) && r.flags.Import == nil {
		if r.flags.Import != nil && *r.flags.Import {
			r.note("Nothing was imported, since the archive is turned off.")
		}
		return nil
	}
	r.out.Line()
	r.out.Wrapped("", r.tilde(capture.Terms(r.Store)))
	if _, err := capture.MarkTold(r.Store); err != nil {
		return err
	}
	if !r.wantsImport() {
		return nil
	}
	if err := (&watchCmd{Once: true}).Run(r.app); err != nil {
		return err
	}
	ctx, stop := untilSignal()
	defer stop()
	found, _ := survey(ctx, r.app, retroSourcesOf(r.app, nil), 1) // retro names what cannot be read
	if ctx.Err() == nil {
		drawRetroBriefly(r.app, found)
	}
	return nil
}

func (r initRun) wantsImport() bool {
	if r.flags.Import != nil {
		return *r.flags.Import
	}
	files := transcript.NamedFolders(r.Store, r.claudeDir).Sessions()
	if len(files) == 0 {
		return false
	}
	var size int64
	for _, f := range files {
		size += f.Size
	}
	existing := fmt.Sprintf("%s (%s)", ui.Count(len(files), "earlier session"), ui.Size(size))
	if !r.flags.Yes {
		r.out.Wrapped("", "An import lets you and the agent search the sessions that you have already, and keeps them too.")
		if r.ask("Import " + existing + " too?") {
			return true
		}
	}
	r.note("Only sessions in which the hooks fire are archived. `carryover watch --once` imports " + existing + ".")
	return false
}
