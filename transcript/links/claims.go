package links

import (
	"errors"
	"slices"

	"github.com/carryover/carryover/transcript/store"
)

// Standing is where a folder stands with the others that name its remote.
type Standing struct {
	Remote string   // empty if it names none
	Linked []string // as Of gives them
	// Offered are the folders that were first to name Remote, here or on another
	// machine, and that are not linked with this one.
	Offered []string
	// Suspended says that Remote is not the one that the folder was linked with.
	Suspended bool
	// Apart says that the user has parted this folder from the others.
	Apart bool
	// Unclaimed says that no folder is known by Remote yet.
	Unclaimed bool
}

// Look returns a project's standing, and writes nothing.
func Look(s store.Store, project string) Standing {
	top := Top(project)
	st := Standing{Remote: Remote(top)}
	st.Linked, st.Suspended = resolve(s, project)
	records, _ := readAbout(s, []string{top}) // Check reports those that cannot be read
	for _, r := range records {
		if r.Op != opVouch && (r.Path == top || r.To == top) {
			st.Apart = r.Op == opUnlink
		}
	}
	if st.Remote == "" {
		return st
	}
	first := claimants(s, st.Remote)
	st.Unclaimed = len(first) == 0
	st.Offered = slices.DeleteFunc(first, func(path string) bool { return slices.Contains(st.Linked, path) })
	return st
}

func claimants(s store.Store, remote string) (paths []string) {
	entries, _ := list(s, remotesFolder) // Check reports what cannot be read
	wanted := key(remote)
	claims, _ := read(s, remotesFolder, slices.DeleteFunc(entries, func(e entry) bool { return e.b != wanted }))
	for _, c := range claims {
		paths = append(paths, c.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Remember records what the disk says of a project that needs no asking: the
// repository that vouches for it, and its remote if no folder is known by that.
// It has to run while the folder is there, for a later one to find its history.
func Remember(s store.Store, project string) (err error) {
	paths := lineage(project)
	top := paths[len(paths)-1]
	records, _ := readAbout(s, paths[:len(paths)-1]) // one that cannot be read is written again
	for _, part := range paths[:len(paths)-1] {
		if !slices.ContainsFunc(records, func(r record) bool { return r.Op == opVouch && r.Path == part && r.To == top }) {
			err = errors.Join(err, appendLink(s, record{Op: opVouch, Path: part, To: top}))
		}
	}
	if remote := Remote(top); remote != "" && len(claimants(s, remote)) == 0 {
		err = errors.Join(err, write(s, remotesFolder, record{Op: opClaim, Path: top, Remote: remote}, remote))
	}
	return err
}

// Confirm is the user's yes to a project's standing: it links the folder with
// those offered, and takes up its links again if they were suspended.
func Confirm(s store.Store, project string) error {
	st := Look(s, project)
	if st.Suspended {
		st.Offered = append(st.Offered, project)
	}
	for _, other := range st.Offered {
		if err := Join(s, project, other); err != nil {
			return err
		}
	}
	return nil
}
