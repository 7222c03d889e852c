package main

import (
	"errors"
	"fmt"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
)

func (r initRun) remove(jobs []job) (err error) {
	files := r.showDiffs(jobs)
	for _, j := range jobs {
		for _, skill := range pending(j.Skills) {
			r.out.Wrapped("", "The skill "+r.tilde(skill.Path)+" will be deleted.")
			files++
		}
		if len(pending(j.Settings))+len(pending(j.Skills)) == 0 {
			r.out.Wrapped("", "There is nothing of carryover's in "+r.tilde(j.site.Settings())+".")
		}
		for _, remark := range j.Remarks {
			r.note(r.tilde(remark))
		}
	}
	if files > 0 {
		if err := r.confirm(); err != nil {
			return err
		}
	}
	for _, j := range jobs {
		err = errors.Join(err, r.applySkills(j))
		for _, change := range j.Settings {
			err = errors.Join(err, r.apply(j.site, change, "Removed carryover from"))
		}
		err = errors.Join(err, j.site.MarkRemoved())
	}
	if err != nil {
		return err
	}
	if files > 0 {
		r.out.Wrapped("  ", "The archive and notes stay in "+r.tilde(r.Store.Dir)+", with any secret that your transcripts held. "+
			"To be rid of all, delete that folder and the binary.")
	}
	if r.noteOthers() || files == 0 {
		return nil
	}
	return journal.MarkRemoved(r.Store)
}

// noteOthers names what else of carryover's is installed, and reports whether
// any of it registers hooks.
func (r initRun) noteOthers() (hooked bool) {
	found := r.found()
	for _, scope := range found.Scopes {
		r.note(fmt.Sprintf("Hooks remain in the %s settings: `carryover init --remove --scope %[1]s`", scope))
	}
	for _, host := range transcript.Hosts() {
		for _, scope := range []install.Scope{install.User, install.Project} {
			if host != transcript.ClaudeCode && r.site(host, scope).HasHooks() {
				r.note(fmt.Sprintf("Hooks remain in %s: `carryover init --remove --host %s --scope %s`", host.Product(), host, scope))
				hooked = true
			}
		}
	}
	if found.Plugin != "" {
		r.note("The plugin remains: `claude plugin uninstall " + found.Plugin + "`")
	}
	if r.service().Installed() {
		r.note("The watcher's service remains: `carryover service remove`")
	}
	return hooked || found.Any()
}
