package notes

import (
	"errors"
	"math"
	"path"
	"slices"

	"github.com/carryover/carryover/hooks/notes/internal/table"
	"github.com/carryover/carryover/transcript/store"
)

// The functions here read the caches, so that what a hook costs does not follow
// the number of notes. With an error, they still have what could be read.

// maxChosen is more notes than any briefing, digest or reminder has room for.
const maxChosen = 50

// Standing returns the notes that a briefing or a digest chooses from: those of
// the project, and the global ones, that wait for no moment. Pins come first,
// then rules, and the newer before the older. more counts those beyond the list.
// With folders, spelled as Folder spells them, the notes on other folders are left out.
func Standing(s store.Store, project string, folders ...string) (list []Note, more int, err error) {
	keys := []string{keyStanding}
	if len(folders) > 0 {
		keys = []string{keyFolder}
	}
	for _, folder := range folders {
		for at := path.Clean(folder); at != path.Dir(at); at = path.Dir(at) {
			keys = append(keys, keyFolder+at)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	list, err = gather(s, project, true, func(c cache) (found []Note) {
		for _, key := range keys {
			places, total := c.Find(key, maxChosen)
			found, more = append(found, c.notesAt(places)...), more+total-len(places)
		}
		return found
	})
	return list, more, err
}

// Due returns the notes whose moment an occasion is, in the order of Standing.
func Due(s store.Store, project string, o Occasion) ([]Note, error) {
	var m *matcher
	due, err := gather(s, project, false, func(c cache) (found []Note) {
		if m == nil {
			m = new(newMatcher(project, o))
		}
		for _, place := range c.places(m.keys(c.Table), math.MaxInt32) {
			if found = append(found, slices.DeleteFunc(c.notesAt([]table.Place{place}), func(n Note) bool { return !m.matches(n) })...); len(found) == maxChosen {
				break
			}
		}
		return found
	})
	return oncePerQuote(due), err
}

// Latest returns a project's newest hundred notes of any moment, and those of
// its memory files, in the order of Standing. With texts, it adds the older notes
// that are likeliest to share a word with one.
func Latest(s store.Store, project string, texts ...string) ([]Note, error) {
	const eachWord = 8
	var keys []string
	for _, text := range texts {
		keys = append(keys, wordKeys(text)...)
	}
	return gather(s, project, true, func(c cache) []Note {
		return append(notesIn(c.First(keyLatest)), c.notesAt(c.places(keys, eachWord))...)
	})
}

// DroppedItems returns the ids that DropItem was given for a project.
func DroppedItems(s store.Store, project string) (ids []string) {
	c := openCache(s, logOf(s, project))
	defer c.close()
	for _, e := range c.entries(opDropItem) {
		ids = append(ids, e.ID)
	}
	return ids
}

// gather joins what find gives for each log of a project and, if asked, the
// notes of its memory files.
func gather(s store.Store, project string, memory bool, find func(cache) []Note) (list []Note, err error) {
	for _, log := range logsFor(s, project) {
		c := openCache(s, log)
		if c.Table != (table.Table{}) {
			list, err = append(list, find(c)...), errors.Join(err, c.err)
		}
		if memory && !slices.Equal(log, globalLog()) {
			list = append(list, memoryNotes(mirrorsOf(s, log), func(id string) bool { return c.has(keyID+id) || c.has(keyGone+id) })...)
		}
		c.close()
	}
	slices.SortFunc(list, usersFirst)
	return slices.CompactFunc(list, func(a, b Note) bool { return a.ID == b.ID }), err
}

func (c cache) has(key string) bool {
	_, total := c.Find(key, 0)
	return total > 0
}

// places returns the first places of each key, in order and each once.
func (c cache) places(keys []string, limit int) (places []table.Place) {
	slices.Sort(keys)
	for _, key := range slices.Compact(slices.Clone(keys)) {
		found, _ := c.Find(key, limit)
		places = append(places, found...)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (c cache) notesAt(places []table.Place) (list []Note) {
	for _, place := range places {
		list = append(list, notesIn(c.Value(place))...)
	}
	return list
}

func (c cache) entries(op string) (list []entry) {
	for _, place := range c.places([]string{keyOp + op}, math.MaxInt32) {
		list = append(list, decodeEntries(c.Value(place))...)
	}
	return list
}

func notesIn(data []byte) (list []Note) {
	for _, e := range decodeEntries(data) {
		list = append(list, e.Note)
	}
	return list
}
