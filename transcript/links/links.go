// Package links knows which folders are one project.
//
// Manifests and notes name a project by its path, as transcript.Project gives
// it, and are never rewritten. A link says that two such paths are one project.
// The user makes it, since any folder can name a remote, unless a repository
// vouches for the folder as its submodule or worktree. Links are immutable
// records, so two stores merge by union. Nothing here runs a program.
package links

import (
	"maps"
	"slices"

	"github.com/carryover/carryover/transcript/store"
)

// Of returns the paths that are one project with a folder of this machine, its
// own first. It reads only the records about them. A folder that names another
// remote than when it was linked may hold another repository, and is on its own
// until it is linked again.
func Of(s store.Store, project string) []string {
	if project == "" {
		return nil
	}
	paths, _ := resolve(s, project)
	return paths
}

// resolve is Of, and reports whether a change of remote has set links aside.
func resolve(s store.Store, project string) (paths []string, suspended bool) {
	paths = lineage(project)
	records, _ := readAbout(s, paths) // Check reports those that cannot be read
	if len(records) == 0 {
		return paths, false
	}
	top := paths[len(paths)-1]
	suspended = strayed(records, top)
	groups := fold(slices.DeleteFunc(records, func(r record) bool {
		return r.Op == opLink && suspended || r.Op == opVouch && r.Path == top
	}))
	for _, path := range slices.Clone(paths) {
		for _, other := range groups[path] {
			if !slices.Contains(paths, other) {
				paths = append(paths, other)
			}
		}
	}
	return paths, suspended
}

// strayed reports whether a linked folder names a remote that none of its links knew.
func strayed(records []record, project string) bool {
	var known []string
	for _, r := range records {
		switch {
		case r.Op == opUnlink && r.Path == project:
			known = nil
		case r.Op == opLink && r.Path == project:
			known = append(known, r.Remote)
		case r.Op == opLink && r.To == project:
			known = append(known, r.ToRemote)
		}
	}
	if len(known) == 0 {
		return false
	}
	remote := Remote(project)
	return remote != "" && !slices.Contains(known, remote)
}

// Groups returns every set of paths that records have made one project.
func Groups(s store.Store) (list [][]string) {
	records, _ := readAll(s, linksFolder) // Check reports those that cannot be read
	groups := fold(records)
	for _, path := range slices.Sorted(maps.Keys(groups)) {
		if group := groups[path]; len(group) > 1 && group[0] == path {
			list = append(list, group)
		}
	}
	return list
}

// fold returns each linked path's group, sorted. A path that leaves a group does
// not split the rest.
func fold(records []record) map[string][]string {
	groups := map[string][]string{}
	for _, r := range records {
		var group []string
		switch r.Op {
		case opLink, opVouch:
			group = slices.Concat(groups[r.Path], groups[r.To], []string{r.Path, r.To})
		case opUnlink:
			leaving := []string{r.Path}
			for _, part := range records {
				if part.Op == opVouch && part.To == r.Path {
					leaving = append(leaving, part.Path)
				}
			}
			group = slices.DeleteFunc(slices.Clone(groups[r.Path]), func(path string) bool { return slices.Contains(leaving, path) })
			assign(groups, leaving)
		}
		assign(groups, group)
	}
	return groups
}

func assign(groups map[string][]string, group []string) {
	slices.Sort(group)
	group = slices.Compact(group)
	for _, path := range group {
		groups[path] = group
	}
}

// Join records that two projects are one. Neither folder need exist.
func Join(s store.Store, project, other string) error {
	project, other = Top(project), Top(other)
	claims, _ := readAll(s, remotesFolder) // without one, that folder is asked about again
	remoteOf := func(path string) string {
		remote := Remote(path)
		for _, c := range slices.Backward(claims) {
			if remote == "" && c.Path == path {
				remote = c.Remote
			}
		}
		return remote
	}
	return appendLink(s, record{Op: opLink, Path: project, Remote: remoteOf(project), To: other, ToRemote: remoteOf(other)})
}

// Part takes a project out of its links, with its submodules, and stops the offer
// of one. What was noted or archived in a folder stays with that folder.
func Part(s store.Store, project string) error {
	return appendLink(s, record{Op: opUnlink, Path: Top(project)})
}
