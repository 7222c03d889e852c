package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/cues"
)

type cuesInitCmd struct {
	Path string `arg:"" default:"." help:"Any file or folder of the project."`
}

func (c *cuesInitCmd) Run(a *app) error {
	path, err := cues.Init(cueEnv(), c.Path)
	if err != nil {
		return a.cueFailure(err)
	}
	a.out.Line(a.out.Good("MemHooks enabled:"), " ", cueLine(path))
	return nil
}

type cuesNoteCmd struct {
	Query    string   `required:"" placeholder:"TEXT" help:"The question to ask."`
	Cwd      string   `default:"." placeholder:"DIR" help:"Use the nearest file at or above this folder."`
	Priority *float64 `placeholder:"F" help:"From 0 to 1."`
	Role     []string `sep:"none" help:"Ask only in this role. Repeatable."`
	Entity   []string `sep:"none" placeholder:"NAME|JSON" help:"A thing that it is about. Repeatable."`
	Resource []string `sep:"none" placeholder:"NAME|JSON" help:"A thing to read. Repeatable."`
	Tag      []string `sep:"none" help:"A label. Repeatable."`
	Backends string   `default:"{}" placeholder:"JSON" help:"Settings by memory provider."`
}

func (c *cuesNoteCmd) Run(a *app) error {
	path, err := cues.Add(cueEnv(), c.Cwd, cues.Note{
		Query: c.Query, Priority: c.Priority, Roles: c.Role,
		Entities: c.Entity, Resources: c.Resource, Tags: c.Tag, Backends: c.Backends,
	})
	if err != nil {
		return a.cueFailure(err)
	}
	a.out.Line(a.out.Good("Updated"), " ", cueLine(path))
	return nil
}

type cuesRemoveCmd struct {
	Query  string `required:"" placeholder:"TEXT" help:"The question to take out."`
	Cwd    string `default:"." placeholder:"DIR" help:"Use the nearest file at or above this folder."`
	DryRun bool   `help:"Say what would change, and write nothing."`
}

func (c *cuesRemoveCmd) Run(a *app) error {
	changed, err := cues.Remove(cueEnv(), c.Cwd, c.Query, c.DryRun)
	if err != nil {
		return a.cueFailure(err)
	}
	return json.NewEncoder(a.stdout).Encode(struct {
		Changed bool `json:"changed"`
		DryRun  bool `json:"dry_run"`
	}{changed, c.DryRun})
}

type cuesPruneCmd struct {
	Path   string `arg:"" default:"." help:"A file, or a folder to search."`
	All    bool   `help:"Search from the project's root."`
	DryRun bool   `help:"Say what would change, and write nothing."`
}

func (c *cuesPruneCmd) Run(a *app) error {
	pruned, err := cues.Prune(context.Background(), a.cueWalkEnv(), c.Path, c.All, c.DryRun)
	if err != nil {
		return a.cueFailure(err)
	}
	return json.NewEncoder(a.stdout).Encode(pruned)
}

type cuesEventCmd struct{}

func (cuesEventCmd) Run(a *app) error {
	payload, err := a.cuePayload()
	if err != nil {
		return a.cueFailure(err)
	}
	written, err := cues.Event(cueEnv(), payload)
	if written > 0 {
		fmt.Fprintln(a.stderr, "Updated", ui.Count(written, "MEMHOOKS.md file"))
	}
	if err != nil {
		return a.cueFailure(err)
	}
	return nil
}
