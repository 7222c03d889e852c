package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
)

type initCmd struct {
	Scope  install.Scope `enum:"user,project,local" default:"user" help:"Whose settings to change: user (every project), project (this folder, shared) or local (this folder, private)."`
	Yes    bool          `short:"y" help:"Make the change without asking."`
	Print  bool          `xor:"mode" help:"Print the hooks as JSON, for pasting, and change nothing."`
	Remove bool          `xor:"mode" help:"Take the hooks and the skills away. The archive and notes stay."`
	Cues   *bool         `negatable:"" help:"Also register the hook that delivers folder cues from MEMHOOKS.md."`
	Skill  bool          `negatable:"" default:"true" help:"Offer the skills: /pin, and the one that teaches the agent to search earlier sessions."`
	Import *bool         `negatable:"" help:"Archive the sessions that exist already, and from now on every session. --yes alone does not."`
}

// initRun is one run of init.
type initRun struct {
	*app
	install.Setup
	flags   initCmd
	workDir string
}

func (c initCmd) Run(a *app) (err error) {
	r := initRun{app: a, flags: c}
	if r.Binary, err = a.stableBinary(); err != nil && !c.Remove {
		return err
	}
	if c.Print {
		_, err := a.stdout.Write(install.Block(r.Binary, c.Cues != nil && *c.Cues))
		return err
	}
	if r.Store, err = a.store(); err != nil {
		return err
	}
	if r.workDir, err = os.Getwd(); err != nil {
		return err
	}
	if r.Settings = c.Scope.Settings(a.claudeDir, r.workDir); !filepath.IsAbs(r.Settings) {
		return hinted{fmt.Errorf("the folder of Claude Code, %q, is not an absolute path", a.claudeDir), "set HOME, or CLAUDE_CONFIG_DIR to an absolute path"}
	}
	if c.Remove {
		return r.remove()
	}
	return r.add()
}

func (r initRun) add() error {
	change, err := r.Register(r.flags.Cues)
	if err != nil {
		return untouched(err)
	}
	if plugin := r.found().Plugin; plugin != "" {
		r.note("The plugin " + plugin + " registers the same hooks. One of the two is enough.")
	}
	if change.Empty() {
		r.done("The hooks in " + r.tilde(r.Settings) + " are up to date.")
	} else if err := r.confirmAndApply(change, "Registered the hooks in"); err != nil {
		return err
	}
	if r.flags.Scope == install.Project && !change.Empty() {
		r.note("The path of the binary is this machine's. If the file is shared, `--scope local` or the plugin suits better.")
	}
	if err := r.Store.Create(); err != nil {
		return err
	}
	if err := journal.MarkInstalled(r.Store, r.now()); err != nil {
		return err
	}
	if err := r.offerSkill(); err != nil {
		return err
	}
	if err := r.offerImport(); err != nil {
		return err
	}
	r.out.Line()
	r.out.Wrapped("", r.out.Code("Start a new Claude Code session to use it. `carryover doctor` checks it."))
	return nil
}

func (r initRun) offerSkill() error {
	if !r.flags.Skill {
		return nil
	}
	changes, err := r.AddSkills(r.claudeDir, filepath.Dir(install.Project.Settings(r.claudeDir, r.workDir)))
	if err != nil || len(changes) == 0 {
		return err
	}
	r.out.Line()
	r.out.Wrapped("", "The skills teach the agent to search your earlier sessions, and give you a command to pin a note.")
	if !r.flags.Yes && !r.ask("Write them to "+r.tilde(filepath.Dir(filepath.Dir(changes[0].Path)))+"?") {
		r.note("The skills were left out. `carryover init --yes` adds them.")
		return nil
	}
	return r.applyAll(changes)
}

// applyAll writes or deletes whole files.
func (r initRun) applyAll(changes []install.Change) (err error) {
	for _, change := range changes {
		did := "Wrote"
		if change.Deletes() {
			did = "Deleted"
		}
		err = errors.Join(err, r.apply(change, did))
	}
	return err
}

func (r initRun) remove() error {
	change, err := r.Unregister()
	if err != nil {
		return untouched(err)
	}
	skills, err := r.RemoveSkills()
	if err != nil {
		return untouched(err)
	}
	// The project's two settings files share one folder of skills.
	for _, scope := range r.found().Scopes {
		if other := scope.Settings(r.claudeDir, r.workDir); other != r.Settings && filepath.Dir(other) == filepath.Dir(r.Settings) {
			skills = nil
		}
	}
	switch {
	case !change.Empty():
		r.showDiff(change)
	case len(skills) == 0:
		r.out.Wrapped("", "There is nothing of carryover's in "+r.tilde(r.Settings)+".")
		r.noteOthers()
		return nil
	}
	for _, skill := range skills {
		r.out.Wrapped("", "The skill "+r.tilde(skill.Path)+" will be deleted.")
	}
	if err := r.confirm(); err != nil {
		return err
	}
	// The skills go first, so that a folder made for the settings can follow them.
	if err := errors.Join(r.applyAll(skills), r.apply(change, "Removed the hooks from")); err != nil {
		return err
	}
	r.out.Wrapped("  ", "The archive and notes stay in "+r.tilde(r.Store.Dir)+".")
	if r.noteOthers() {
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

func (r initRun) found() install.Found { return install.Find(r.claudeDir, r.workDir, r.Binary) }

func (r initRun) confirmAndApply(change install.Change, did string) error {
	r.showDiff(change)
	if err := r.confirm(); err != nil {
		return err
	}
	return r.apply(change, did)
}

func (r initRun) apply(change install.Change, did string) error {
	backup, err := r.Apply(change, r.now())
	if err != nil || change.Empty() {
		return err
	}
	r.done(did + " " + r.tilde(change.Path) + ".")
	if backup != "" && change.Path == r.Settings {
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
