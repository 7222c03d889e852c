package notes

import (
	"slices"

	"github.com/carryover/carryover/transcript/store"
)

// maxStanding is more than any briefing or digest has room for.
const maxStanding = 200

// Standing returns the notes that a briefing or a digest chooses from: those of
// the project, and the global ones, that wait for no moment. Pins come first,
// then rules, and the newer before the older. more counts those beyond the list.
// With folders, spelled as Folder spells them, the notes on other folders are left out.
func Standing(s store.Store, project string, folders ...string) (list []Note, more int, err error) {
	list, err = List(s, project)
	list = slices.DeleteFunc(list, func(n Note) bool {
		return !n.Moment.isAlways() || n.Path != "" && len(folders) > 0 && !slices.ContainsFunc(folders, n.About)
	})
	slices.SortFunc(list, usersFirst)
	return list[:min(len(list), maxStanding)], max(len(list)-maxStanding, 0), err
}

// DroppedItems returns the ids that DropItem was given for a project.
func DroppedItems(s store.Store, project string) []string {
	b, _ := openCached(s, logOf(project)) // doctor reports a damaged entry
	return b.droppedItems()
}

func openCached(s store.Store, key string) (*book, error) { return open(s, key) }
