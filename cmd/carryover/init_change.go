package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/install"
)

func pending(changes []install.Change) []install.Change {
	return slices.DeleteFunc(slices.Clone(changes), install.Change.Empty)
}

func (r initRun) apply(site install.Site, change install.Change, did string) error {
	backup, err := site.Apply(change, r.now())
	if err != nil || change.Empty() {
		return err
	}
	r.done(did + " " + r.tilde(change.Path) + ".")
	if backup != "" {
		r.out.Line("  Backup: ", r.tilde(backup))
	}
	return nil
}

func (r initRun) applySkills(j job) (err error) {
	for _, change := range j.Skills {
		did := "Wrote"
		if change.Deletes() {
			did = "Deleted"
		}
		if _, failed := j.site.Apply(change, r.now()); failed != nil {
			err = errors.Join(err, failed)
		} else if !change.Empty() {
			r.done(did + " " + r.tilde(change.Path) + ".")
		}
	}
	return err
}

// showDiffs returns the number of files that will be edited.
func (r initRun) showDiffs(jobs []job) (files int) {
	for _, j := range jobs {
		for _, change := range pending(j.Settings) {
			r.showDiff(change)
			files++
		}
	}
	return files
}

func (r initRun) showDiff(change install.Change) {
	for i, line := range strings.Split(change.Diff(), "\n") {
		switch {
		case line == "":
		case i < 2:
			line = r.out.Bold(line)
		case line[0] == '+':
			line = r.out.Good(line)
		case line[0] == '-':
			line = r.out.Bad(line)
		case line[0] != ' ':
			line = r.out.Faint(line)
		}
		r.out.Line(line)
	}
}

func (r initRun) confirm() error {
	switch {
	case r.flags.Yes:
		return nil
	case !ui.IsTerminal(r.stdin):
		return hinted{untouched(errors.New("there is no terminal to ask on")), "add --yes to make the change shown"}
	case !r.ask("Make this change?"):
		r.out.Line("Nothing was changed.")
		return exitCode(exitFailure)
	}
	return nil
}

func (r initRun) done(text string) { r.out.Wrapped(r.out.Good("✓ "), text) }
func (r initRun) note(text string) { r.out.Wrapped(r.out.Warn("! "), r.out.Code(text)) }
