package main

import (
	"errors"
	"fmt"

	"github.com/carryover/carryover/hooks/journal"
)

func (r initRun) remove() error {
	plan, err := r.Remove()
	if err != nil {
		return untouched(err)
	}
	for _, change := range pending(plan.Settings) {
		r.showDiff(change)
	}
	for _, skill := range pending(plan.Skills) {
		r.out.Wrapped("", "The skill "+r.tilde(skill.Path)+" will be deleted.")
	}
	nothing := len(pending(plan.Settings))+len(pending(plan.Skills)) == 0
	if nothing {
		r.out.Wrapped("", "There is nothing of carryover's in "+r.tilde(r.Settings())+".")
	} else if err := r.confirm(); err != nil {
		return err
	}
	// The skills go first, so that a folder made for the settings can follow them.
	err = errors.Join(r.MarkTools(false), r.applySkills(plan.Skills))
	for _, change := range plan.Settings {
		err = errors.Join(err, r.apply(change, "Removed carryover from"))
	}
	if err != nil {
		return err
	}
	if !nothing {
		r.out.Wrapped("  ", "The archive and notes stay in "+r.tilde(r.Store.Dir)+".")
	}
	if r.noteOthers() || nothing {
		return nil
	}
	return journal.MarkRemoved(r.Store)
}

// noteOthers names what else of carryover's is installed, and reports whether
// any of it registers hooks.
func (r initRun) noteOthers() bool {
	found := r.found()
	for _, scope := range found.Scopes {
		r.note(fmt.Sprintf("Hooks remain in the %s settings: `carryover init --remove --scope %[1]s`", scope))
	}
	if found.Plugin != "" {
		r.note("The plugin remains: `claude plugin uninstall " + found.Plugin + "`")
	}
	if r.service().Installed() {
		r.note("The watcher's service remains: `carryover service remove`")
	}
	return found.Any()
}
