package maintain

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
	"github.com/carryover/carryover/transcript/store"
)

// Init gives the target's root a MEMHOOKS.md, or checks the one that it has,
// and returns its path.
func Init(target plan.Target) (string, error) {
	path := rootFile(target)
	unlock, err := cuefile.Lock(path)
	if err != nil {
		return "", err
	}
	defer unlock()
	if cuefile.Exists(path) {
		_, found := cuefile.Load(path)
		return path, cuefile.FirstError(found)
	}
	f, found := cuefile.Parse(path, cuefile.Blank(firstGuidance(filepath.Base(target.Root))))
	if f == nil {
		return "", cuefile.FirstError(found)
	}
	return path, f.Save(store.Disk{})
}

func firstGuidance(project string) string {
	return fmt.Sprintf(`# What to recall here

Before changing %s, recall what was decided about it and what has
failed in it.

Agents maintain this file with `+"`carryover cues note`"+`, and people may edit it.
`, strings.ToValidUTF8(project, "?"))
}

// IsFirstGuidance reports whether a text is what Init wrote, for whatever project.
func IsFirstGuidance(text string) bool {
	const name = "\x00"
	before, after, _ := strings.Cut(strings.TrimSpace(firstGuidance(name)), name)
	project, opens := strings.CutPrefix(text, before)
	project, closes := strings.CutSuffix(project, after)
	return opens && closes && !strings.Contains(project, "\n")
}

func rootFile(target plan.Target) string { return filepath.Join(target.Root, cuefile.Name) }

// requireEnabled fails unless the root has a valid file.
func requireEnabled(target plan.Target) error {
	path := rootFile(target)
	if !cuefile.Exists(path) {
		return fmt.Errorf("cues are not enabled: %s does not exist; run `carryover cues init` first", path)
	}
	_, found := cuefile.Load(path)
	return cuefile.FirstError(found)
}

// nearest returns the closest file at or above the target.
func nearest(target plan.Target) (string, error) {
	chain := target.Chain()
	if err := requireEnabled(target); err != nil || len(chain) == 0 {
		return rootFile(target), err
	}
	return chain[len(chain)-1], nil
}

// edit is one change to the queries of one file.
type edit struct {
	path   string
	create bool // start from a blank file if there is none
	dryRun bool // take no lock, and write nothing
	change func(queries []tree.Value) []tree.Value
}

// apply reports whether the file's text changed, or would have.
func (e edit) apply() (bool, error) {
	if !e.dryRun {
		unlock, err := cuefile.Lock(e.path)
		if err != nil {
			return false, err
		}
		defer unlock()
	}
	before, found := e.load()
	if before == nil {
		return false, cuefile.FirstError(found)
	}
	after, err := before.WithQueries(e.change(before.Written()))
	if err != nil || after.Text() == before.Text() {
		return false, err
	}
	if e.dryRun {
		return true, nil
	}
	return true, after.Save(store.Disk{})
}

func (e edit) load() (*cuefile.File, []cuefile.Diagnostic) {
	if e.create && !cuefile.Exists(e.path) {
		return cuefile.Parse(e.path, cuefile.Blank(""))
	}
	return cuefile.Load(e.path)
}

func queryText(q tree.Value) string {
	if q.Kind == tree.Map {
		return q.Get("query").Text
	}
	return q.Text
}

// set gives a query's key a value, and puts a new key in its usual place.
func set(q tree.Value, key string, v tree.Value) tree.Value {
	return q.With(key, v, cuefile.QueryKeys()...)
}
