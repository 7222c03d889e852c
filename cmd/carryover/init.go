package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

type initCmd struct {
	Host   []string      `enum:"claude,codex,gemini" default:"claude" placeholder:"HOST" help:"Whose hooks to register: claude, codex or gemini. Repeat it for several."`
	Scope  install.Scope `enum:"user,project,local" default:"user" help:"Whose settings to change: user (every project), project (this folder, shared) or local (this repository, private)."`
	Yes    bool          `short:"y" help:"Make the change without asking."`
	Print  bool          `xor:"mode" help:"Print the settings as JSON, for pasting, and change nothing."`
	Remove bool          `xor:"mode" help:"Take away all that init added. The archive and notes stay."`
	Cues   *bool         `negatable:"" help:"Also register the hook that delivers folder cues from MEMHOOKS.md."`
	MCP    bool          `name:"mcp" negatable:"" default:"true" help:"Register the MCP server, whose tools search, resume and keep lessons."`
	Allow  bool          `negatable:"" default:"true" help:"Let the agent use those tools without asking."`
	Skill  bool          `negatable:"" default:"true" help:"Offer Claude Code's skills: /pin, /carryover-resume, and one on searching."`
	Import *bool         `negatable:"" help:"Archive the sessions that exist already, and from now on every session. --yes alone does not."`
}

// initRun is one run of init.
type initRun struct {
	*app
	flags   initCmd
	Store   store.Store
	binary  string
	workDir string
}

// job is the work for one host.
type job struct {
	site install.Site
	install.Plan
}

func (c initCmd) options() install.Options {
	return install.Options{Cues: c.Cues, MCP: c.MCP, Allow: c.Allow, Skills: c.Skill}
}

// stateDir returns the folder of Claude Code's .claude.json.
func (a *app) stateDir() string { return a.folder("CLAUDE_CONFIG_DIR", "") }

func (c initCmd) Run(a *app) (err error) {
	r := initRun{app: a, flags: c}
	if r.binary, err = a.stableBinary(); err != nil && !c.Remove {
		return err
	}
	if r.workDir, err = os.Getwd(); err != nil {
		return err
	}
	if c.Print {
		return r.print()
	}
	if r.Store, err = a.store(); err != nil {
		return err
	}
	// Every host is planned first, so that one unreadable file stops them all.
	var jobs []job
	for _, site := range r.sites() {
		j := job{site: site}
		if c.Remove {
			j.Plan, err = site.Remove()
		} else {
			j.Plan, err = site.Add(c.options())
		}
		if err != nil {
			return untouched(err)
		}
		jobs = append(jobs, j)
	}
	if c.Remove {
		return r.remove(jobs)
	}
	return r.add(jobs)
}

func (r initRun) asked(host transcript.Host) bool {
	return slices.Contains(r.flags.Host, host.String())
}

func (r initRun) site(host transcript.Host, scope install.Scope) install.Site {
	return install.Site{
		Host: host, Scope: scope, Dir: host.Dir(r.home, r.getenv), StateDir: r.stateDir(), WorkDir: r.workDir, Binary: r.binary, Store: r.Store,
	}
}

func (r initRun) sites() (sites []install.Site) {
	for _, host := range transcript.Hosts() {
		if r.asked(host) {
			sites = append(sites, r.site(host, r.flags.Scope))
		}
	}
	return sites
}

// print gives one JSON document for each host, and nothing else on stdout.
func (r initRun) print() error {
	sites := r.sites()
	for _, site := range sites {
		if len(sites) > 1 {
			r.aside.Line("For " + r.tilde(site.Settings()) + ":")
		}
		if _, err := r.stdout.Write(site.Print(r.flags.options())); err != nil {
			return err
		}
	}
	return nil
}

func (r initRun) found() install.Found { return install.Find(r.claudeDir, r.workDir, r.binary) }

func untouched(err error) error { return fmt.Errorf("%w; nothing was changed", err) }
