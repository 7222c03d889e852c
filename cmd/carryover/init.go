package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript/store"
)

type initCmd struct {
	Scope  install.Scope `enum:"user,project,local" default:"user" help:"Whose settings to change: user (every project), project (this folder, shared) or local (this repository, private)."`
	Yes    bool          `short:"y" help:"Make the change without asking."`
	Print  bool          `xor:"mode" help:"Print the settings as JSON, for pasting, and change nothing."`
	Remove bool          `xor:"mode" help:"Take away all that init added. The archive and notes stay."`
	Cues   *bool         `negatable:"" help:"Also register the hook that delivers folder cues from MEMHOOKS.md."`
	MCP    bool          `name:"mcp" negatable:"" default:"true" help:"Register the MCP server, whose tools search, resume and keep lessons."`
	Allow  bool          `negatable:"" default:"true" help:"Let the agent use those tools without asking."`
	Skill  bool          `negatable:"" default:"true" help:"Offer the skills: /pin, /carryover-resume, and one on searching."`
	Import *bool         `negatable:"" help:"Archive the sessions that exist already, and from now on every session. --yes alone does not."`
}

// initRun is one run of init.
type initRun struct {
	*app
	install.Site
	flags initCmd
}

func (c initCmd) options() install.Options {
	return install.Options{Cues: c.Cues, MCP: c.MCP, Allow: c.Allow, Skills: c.Skill}
}

// stateDir returns the folder of Claude Code's .claude.json.
func (a *app) stateDir() string { return a.folder("CLAUDE_CONFIG_DIR", "") }

func (c initCmd) Run(a *app) (err error) {
	r := initRun{a, install.Site{Scope: c.Scope, Dir: a.claudeDir, StateDir: a.stateDir(), Store: store.Store{Dir: a.storeDir}}, c}
	if r.Binary, err = a.stableBinary(); err != nil && !c.Remove {
		return err
	}
	if c.Print {
		_, err := a.stdout.Write(r.Print(c.options()))
		return err
	}
	if r.Store, err = a.store(); err != nil {
		return err
	}
	if r.WorkDir, err = os.Getwd(); err != nil {
		return err
	}
	if c.Remove {
		return r.remove()
	}
	return r.add()
}

func (r initRun) add() error {
	plan, err := r.Add(r.flags.options())
	if err != nil {
		return untouched(err)
	}
	if plugin := r.found().Plugin; plugin != "" {
		r.note("The plugin " + plugin + " registers the same hooks. One of the two is enough.")
	}
	if err := r.register(plan); err != nil {
		return err
	}
	if err := r.Store.Create(); err != nil {
		return err
	}
	if err := journal.MarkInstalled(r.Store, r.now()); err != nil {
		return err
	}
	if err := r.offerSkills(plan.Skills); err != nil {
		return err
	}
	if err := r.offerImport(); err != nil {
		return err
	}
	r.out.Line()
	r.out.Wrapped("", r.out.Code("Start a new Claude Code session to use it. `carryover doctor` checks it."))
	return nil
}

// register shows the edits of the settings, and makes them if the person agrees.
// Beside hooks that are in place, the rest is an offer that they may pass over.
func (r initRun) register(plan install.Plan) error {
	changes := pending(plan.Settings)
	for _, change := range changes {
		r.showDiff(change)
	}
	if !plan.NewHooks {
		r.done("The hooks in " + r.tilde(r.Settings()) + " are up to date.")
	}
	for _, remark := range plan.Remarks {
		r.note(r.tilde(remark))
	}
	if dir := install.Versioned(r.Binary); dir != "" {
		r.note("The binary lies in " + r.tilde(dir) + ", which an upgrade may delete, and the hooks would stop. " +
			"Copy it to a folder such as ~/.local/bin and run that copy's `init`, or run `carryover init` after each upgrade.")
	}
	switch {
	case plan.NewHooks:
		r.explain(plan)
		if err := r.confirm(); err != nil {
			return err
		}
	case len(changes) > 0 && !r.flags.Yes && !r.ask("Make this change?"):
		r.note("The change above was left out. `carryover init --yes` makes it.")
		return nil
	}
	for i, change := range plan.Settings {
		did := "Updated"
		if i == 0 && plan.NewHooks {
			did = "Registered the hooks in"
		}
		if err := r.apply(change, did); err != nil {
			return err
		}
	}
	if r.Scope == install.Project && len(changes) > 0 {
		r.note("The path of the binary is this machine's. If the file is shared, `--scope local` or the plugin suits better.")
	}
	return r.MarkTools(plan.Tools)
}

func (r initRun) offerSkills(changes []install.Change) error {
	if offered := pending(changes); len(offered) > 0 {
		r.out.Line()
		r.out.Wrapped("", "The skills give you commands to pin a note and to resume a session, and teach the agent to search earlier ones.")
		if !r.flags.Yes && !r.ask("Write them to "+r.tilde(filepath.Dir(filepath.Dir(offered[0].Path)))+"?") {
			r.note("The skills were left out. `carryover init --yes` adds them.")
			return nil
		}
	}
	return r.applySkills(changes)
}

func (r initRun) applySkills(changes []install.Change) (err error) {
	for _, change := range changes {
		did := "Wrote"
		if change.Deletes() {
			did = "Deleted"
		}
		if _, failed := r.Apply(change, r.now()); failed != nil {
			err = errors.Join(err, failed)
		} else if !change.Empty() {
			r.done(did + " " + r.tilde(change.Path) + ".")
		}
	}
	return err
}

func (r initRun) found() install.Found { return install.Find(r.claudeDir, r.WorkDir, r.Binary) }

func pending(changes []install.Change) []install.Change {
	return slices.DeleteFunc(slices.Clone(changes), install.Change.Empty)
}

func (r initRun) apply(change install.Change, did string) error {
	backup, err := r.Apply(change, r.now())
	if err != nil || change.Empty() {
		return err
	}
	r.done(did + " " + r.tilde(change.Path) + ".")
	if backup != "" {
		r.out.Line("  Backup: ", r.tilde(backup))
	}
	return nil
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

func untouched(err error) error { return fmt.Errorf("%w; nothing was changed", err) }
