package transcript

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// The names in a Bundle. The rest of a file's place follows from its own name.
const (
	codexOwnNames      = "codex/sessions/"
	codexSubagentNames = "codex/agents/"
)

func (codex) sessionOf(path string) string {
	r, _ := rolloutAt(path)
	return store.Name(cmp.Or(r.header().session(), r.thread))
}

// families groups rollouts by the session that they belong to. Ids sort by time,
// so a subagent comes after whoever started it.
func families(list []rollout) []*gathering {
	var all []*gathering
	of := map[string]*gathering{} // by thread
	for _, r := range list {
		if of[r.thread] == nil {
			session := cmp.Or(r.header().session(), r.thread)
			if of[session] == nil {
				of[session] = &gathering{Bundle: Bundle{Session: store.Name(session)}}
				all = append(all, of[session])
			}
			of[r.thread] = of[session]
		}
		g, name := of[r.thread], strings.TrimSuffix(filepath.Base(r.path), packed)
		if g.Session == store.Name(r.thread) {
			g.add(codexOwnNames+name, r.path)
			g.Path = r.path
		} else {
			g.add(codexSubagentNames+name, r.path)
		}
	}
	return all
}

func (c codex) gather(path string) (Bundle, error) {
	own, _ := rolloutAt(path)
	list, first := neighbours(path), own.thread
	// An old header names only the parent, which may be a subagent itself.
	for _, r := range slices.Backward(list) {
		if r.thread == first {
			first = min(first, cmp.Or(r.header().session(), first))
		}
	}
	for _, g := range families(slices.DeleteFunc(list, func(r rollout) bool { return r.thread < first })) {
		if g.Session == store.Name(first) {
			return g.Bundle, g.failed
		}
	}
	return Bundle{Session: c.sessionOf(path), Path: path}, nil
}

func (codex) bundles(dir string, visit func(Bundle), warn func(error)) {
	for _, g := range families(rolloutsOrWarn(dir, warn)) {
		g.deliver(visit, warn)
	}
}

func (codex) role(name string) Role {
	if strings.HasPrefix("codex/"+name, codexOwnNames) {
		return Own
	}
	return Subagent
}

func (codex) place(dir, name, _ string) string {
	wanted, ok := rolloutAt(path.Base(name))
	if !ok {
		return ""
	}
	for _, r := range rollouts(dir) {
		if r.thread == wanted.thread && r.part == wanted.part {
			return r.path
		}
	}
	day := strings.ReplaceAll(wanted.time[:len(time.DateOnly)], "-", string(filepath.Separator))
	return filepath.Join(dir, codexLive, day, wanted.path)
}

// Lacks returns how the name ends of the nearest file that the transcript at
// path carries on and that is not in the host's folder, or "" if none is missing.
func Lacks(path string) string {
	for range maxAncestors {
		base, found := codexBase(path)
		if HostOf(path) != Codex || base.ID == "" {
			break
		}
		if !found {
			return base.ID + extension
		}
		path = base.Path
	}
	return ""
}

func (codex) origin(path string) (string, time.Time) {
	h := codexHeaderIn(headOf(path, codexShortHead))
	return h.cwd, plausibleTime(h.started)
}

// mayBeIn cannot tell, as nothing but the first line does.
func (codex) mayBeIn(string, string) bool { return true }

// boundaries goes by the type among a line's own members, since the rest of the line can be megabytes.
func (codex) boundaries(data []byte, from int) (found []int) {
	for m := range marked(data, `"compacted"`) {
		if m.markEnd > from && at(string(m.line[:m.markEnd-m.start]), "type") == `"compacted"` {
			found = append(found, m.start)
		}
	}
	return found
}

func (codex) busyFolders(root string, since time.Time) []string {
	return slices.DeleteFunc(foldersIn(root+string(filepath.Separator)), func(dir string) bool {
		entries := entriesOf(dir)
		// A day's folder is at rest unless a file in it has changed.
		return len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			return e.IsDir() || changedSince(filepath.Join(dir, e.Name()), since)
		})
	})
}

func (c codex) transcriptOf(_, path string) string {
	if !c.owns(path) {
		return ""
	}
	return path
}

func (codex) folderBeside(string) string { return "" }
