package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/projects"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/links"
)

type linkCmd struct {
	Old    string `arg:"" optional:"" help:"The path that has the notes and history. By default, the folders that name this one's remote."`
	New    string `arg:"" optional:"" help:"The folder that is to have them. By default, this one."`
	Yes    bool   `short:"y" help:"Do not ask."`
	Remove bool   `help:"Keep this folder, or OLD, apart from the others."`
	JSON   bool   `help:"Report as JSON."`
}

type linkReport struct {
	Schema  int      `json:"schema"`
	Project string   `json:"project"`
	Remote  string   `json:"remote,omitempty"`
	Linked  []string `json:"linked"` // the project's other paths
}

func (cmd *linkCmd) Run(a *app) error {
	if cmd.Remove && cmd.New != "" {
		return usageError{errors.New("--remove takes one folder")}
	}
	w, err := a.workplace()
	if err != nil {
		return err
	}
	if w.inHost { // or a stranger's repository could have the agent ask for your history
		return hinted{errors.New("only the user can link folders; nothing was changed"), "run it in a terminal of your own"}
	}
	known := projects.Known(w.Store)
	project := w.project
	switch {
	case cmd.Remove:
		if cmd.Old != "" {
			project, err = knownPath(w, known, cmd.Old)
		}
		if err == nil {
			err = links.Part(w.Store, project)
		}
	case cmd.Old != "":
		project, err = cmd.move(w, known)
	default:
		err = cmd.confirm(a, w, known)
	}
	if err != nil {
		return err
	}
	return cmd.report(a, w, known, project)
}

// move links two paths that the user has named, which is confirmation enough.
func (cmd *linkCmd) move(w workplace, known []projects.Project) (project string, err error) {
	if project = w.project; cmd.New != "" {
		dir, err := filepath.Abs(cmd.New)
		if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
			return "", hinted{fmt.Errorf("%s is not a folder; nothing was changed", shown(cmd.New)), "the old path comes first, and the folder as it is now second"}
		}
		project = transcript.Project(dir)
	}
	old, err := knownPath(w, known, cmd.Old)
	if err != nil || slices.Contains(links.Of(w.Store, project), old) {
		return project, err
	}
	if err := links.Join(w.Store, project, old); err != nil {
		return "", err
	}
	_, err = projects.Enter(w.Store, project)
	return project, err
}

// knownPath returns the project that an argument names. It may be gone, or be
// spelled as on another system, and then the store has to know it.
func knownPath(w workplace, known []projects.Project, arg string) (string, error) {
	dir, err := filepath.Abs(arg)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return transcript.Project(dir), nil
	}
	linked := slices.Concat(links.Groups(w.Store)...)
	for _, path := range []string{strings.TrimRight(arg, `/\`), dir, transcript.Project(dir)} {
		if projects.Sum(known, path).Path != "" || slices.Contains(linked, path) {
			return path, nil
		}
	}
	return "", hinted{fmt.Errorf("the store has no notes or history of %s; nothing was changed", shown(dir)), "`carryover doctor` names the projects whose folder is gone"}
}

func (cmd *linkCmd) confirm(a *app, w workplace, known []projects.Project) error {
	standing, err := projects.Enter(w.Store, w.project)
	switch {
	case err != nil:
		return err
	case standing.Remote == "" && len(standing.Linked) == 1:
		return hinted{fmt.Errorf("%s names no remote to know it by", a.tilde(shown(w.project))), "`carryover link OLD` gives it the notes and history of the path OLD"}
	case len(standing.Offered) == 0 && !standing.Suspended:
		return nil
	case cmd.Yes:
		return links.Confirm(w.Store, w.project)
	}
	others := standing.Offered
	for _, group := range links.Groups(w.Store) {
		if slices.ContainsFunc(group, func(path string) bool { return path == links.Top(w.project) || slices.Contains(standing.Offered, path) }) {
			others = append(others, group...)
		}
	}
	slices.Sort(others)
	a.aside.Wrapped("", "This folder names the remote "+shown(standing.Remote)+". Once linked, it shares all notes and history, both ways, with:")
	a.listPaths(a.aside, known, slices.DeleteFunc(slices.Compact(others), func(path string) bool { return slices.Contains(standing.Linked, path) }))
	if !ui.IsTerminal(a.stdin) {
		return hinted{errors.New("nothing was linked: there is no terminal to ask on"), "add --yes"}
	}
	if !a.ask("Link it?") {
		return errors.New("nothing was linked")
	}
	return links.Confirm(w.Store, w.project)
}

func (cmd *linkCmd) report(a *app, w workplace, known []projects.Project, project string) error {
	standing := links.Look(w.Store, project)
	name, others := a.tilde(shown(project)), standing.Linked[1:]
	switch {
	case cmd.JSON:
		return printJSON(a.stdout, linkReport{schema, project, standing.Remote, others})
	case cmd.Remove:
		a.out.Wrapped(a.out.Good("✓")+" ", name+" is kept apart, with the notes and sessions that were made in it.")
	case len(others) == 0 && standing.Remote != "":
		a.out.Wrapped("", name+" is the only folder known by the remote "+shown(standing.Remote)+", so there is nothing to link.")
	case len(others) == 0:
		a.out.Wrapped("", "Both name "+name+", so there is nothing to link.")
	default:
		a.out.Wrapped(a.out.Good("✓")+" ", name+" shares notes and history with:")
		a.listPaths(a.out, known, others)
	}
	return nil
}

func (a *app) listPaths(p *ui.Printer, known []projects.Project, paths []string) {
	for _, path := range paths {
		// An empty submodule goes with its repository, and needs no line.
		if held := projects.Sum(known, path); held.Path != "" || links.Top(path) == path {
			p.Line("  ", a.tilde(shown(path)), "  ", p.Faint(held.Holdings()))
		}
	}
}
