package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
)

func (r initRun) add(jobs []job) error {
	agreed, err := r.propose(jobs)
	if err != nil {
		return err
	}
	if err := r.Store.Create(); err != nil {
		return err
	}
	var products []string
	for _, j := range jobs {
		if err := r.register(j, agreed); err != nil {
			return err
		}
		products = append(products, j.site.Host.Product())
	}
	if err := r.offerSkills(jobs[0]); err != nil { // only Claude Code has any, and it comes first
		return err
	}
	if err := r.offerImport(); err != nil {
		return err
	}
	r.out.Line()
	r.mentionOtherHosts()
	r.out.Wrapped("", r.out.Code("Start a new "+strings.Join(products, " or ")+" session to use it. `carryover doctor` checks it."))
	return nil
}

// propose shows the edits of the settings, and asks. Beside hooks that are in
// place, the rest is an offer that the person may pass over.
func (r initRun) propose(jobs []job) (agreed bool, err error) {
	edits := r.showDiffs(jobs)
	needed := slices.ContainsFunc(jobs, func(j job) bool { return j.NewHooks })
	if needed {
		r.explain(jobs)
	}
	for _, j := range jobs {
		if !j.NewHooks {
			r.done("The hooks in " + r.tilde(j.site.Settings()) + " are up to date.")
		}
		r.remarkOn(j)
	}
	if dir := install.Versioned(r.binary); dir != "" {
		r.note("The binary lies in " + r.tilde(dir) + ", which an upgrade may delete, and the hooks would stop. " +
			"Copy it to a folder such as ~/.local/bin and run that copy's `init`, or run `carryover init` after each upgrade.")
	}
	if r.flags.Scope == install.Project && edits > 0 {
		r.note("The path of the binary is this machine's. If the file is shared, another scope or the plugin suits better.")
	}
	switch {
	case needed:
		return true, r.confirm()
	case edits > 0 && !r.flags.Yes && !r.ask("Make this change?"):
		r.note("The change above was left out. With --yes, init makes it.")
		return false, nil
	}
	return true, nil
}

func (r initRun) remarkOn(j job) {
	host := j.site.Host
	if plugin := r.found().Plugin; plugin != "" && host == transcript.ClaudeCode {
		r.note("The plugin " + plugin + " registers the same hooks. One of the two is enough.")
	}
	if host != transcript.ClaudeCode && (j.NewHooks || !r.isNamed(host)) {
		r.note("carryover will read and archive " + host.Product() + "'s sessions. Your notes and history, from every host, will reach " +
			host.Product() + "'s model provider, and what is learned there will reach the other hosts' providers.")
	}
	for _, remark := range j.Remarks {
		r.note(r.tilde(remark))
	}
}

func (r initRun) register(j job, agreed bool) error {
	if j.site.Host == transcript.ClaudeCode {
		if err := journal.MarkInstalled(r.Store, r.now()); err != nil {
			return err
		}
	}
	if !agreed {
		return nil
	}
	for i, change := range j.Settings {
		did := "Updated"
		if i == 0 && j.NewHooks {
			did = "Registered the hooks in"
		}
		if err := r.apply(j.site, change, did); err != nil {
			return err
		}
	}
	return j.site.MarkAdded(j.Tools)
}

func (r initRun) offerSkills(j job) error {
	if offered := pending(j.Skills); len(offered) > 0 {
		r.out.Line()
		r.out.Wrapped("", "The skills give you commands to pin a note and to resume a session, and teach the agent to search earlier ones.")
		if !r.flags.Yes && !r.ask("Write them to "+r.tilde(filepath.Dir(filepath.Dir(offered[0].Path)))+"?") {
			r.note("The skills were left out. `carryover init --yes` adds them.")
			return nil
		}
	}
	return r.applySkills(j)
}

// isNamed reports whether the user has let carryover read Codex or Gemini CLI.
func (r initRun) isNamed(host transcript.Host) bool {
	return host != transcript.ClaudeCode && transcript.NamedFolders(r.Store, r.claudeDir).Has(host)
}

// mentionOtherHosts goes by the existence of their folders, and reads nothing in them.
func (r initRun) mentionOtherHosts() {
	for _, host := range transcript.Hosts() {
		if _, err := os.Stat(host.Dir(r.home, r.getenv)); err == nil && host != transcript.ClaudeCode && !r.asked(host) && !r.isNamed(host) {
			r.out.Wrapped("", r.out.Code(host.Product()+" is here too. `carryover init --host "+host.String()+"` shares the same memory with it."))
		}
	}
}
