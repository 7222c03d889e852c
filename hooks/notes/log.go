package notes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// A project's log is a folder with one immutable file for each entry, named by
// its content. So writers need no lock, a kill leaves a whole entry or none,
// and two machines' logs merge by copying files in either direction.
const (
	version  = 1
	maxEntry = 64 << 10

	opAdd    = "add"
	opRemove = "remove" // it has no text, and outlives the entries that it erased
	opClose  = "close"  // of a pending item, while its file has the content Hash
	// A retire ends the note ID, and the lessons whose quote has the key Hash, as
	// far as they were stated before Said.
	opRetire   = "retire"
	opDropItem = "drop-item" // of a digest
)

type entry struct {
	Version int `json:"v"`
	// Seq is above that of every entry that the writer saw. Clocks can be wrong.
	Seq int    `json:"seq"`
	Op  string `json:"op"`
	Note
	Hash       string   `json:"hash,omitempty"`
	Superseded []string `json:"superseded,omitempty"` // what the erased entries had replaced

	name string // of its file, from the folder notes and with a slash
}

// book is all that is known of one project.
type book struct {
	store   store.Store
	log     logFolders
	entries []entry  // in order
	unread  []string // the names of the files that are no entry
	mirrors []mirror

	forgottenSessions map[string]bool // nil until it is needed
}

// open reads every file of a log, and its project's mirrors.
func open(s store.Store, log logFolders) (*book, error) {
	b, err := readLog(s, log, nil)
	b.mirrors = mirrorsOf(s, log)
	return b, err
}

// readLog takes the entries that are known already for what their files hold.
func readLog(s store.Store, log logFolders, known []entry) (*book, error) {
	b := &book{store: s, log: log}
	files, err := b.files()
	byName := make(map[string]int, len(known))
	for i, e := range known {
		byName[e.name] = i
	}
	b.entries = make([]entry, 0, len(files))
	for _, name := range files {
		if i, ok := byName[name]; ok {
			b.entries = append(b.entries, known[i])
		} else if strings.HasSuffix(name, ".json") && !strings.Contains(name, "/.") {
			e, readErr := readEntry(s, name)
			if readErr == nil {
				b.entries = append(b.entries, e)
			} else if !errors.Is(readErr, fs.ErrNotExist) { // erased meanwhile
				b.unread, err = append(b.unread, name), errors.Join(err, readErr)
			}
		}
	}
	slices.SortFunc(b.entries, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.Seq, y.Seq), x.Time.Compare(y.Time), cmp.Compare(x.name, y.name))
	})
	return b, err
}

// files lists the log's folders, with names as an entry has them.
func (b *book) files() (names []string, err error) {
	for _, folder := range b.log {
		files, listErr := os.ReadDir(b.path(folder))
		if !errors.Is(listErr, fs.ErrNotExist) {
			err = errors.Join(err, listErr)
		}
		for _, f := range files {
			names = append(names, folder+"/"+f.Name())
		}
	}
	return names, err
}

func readEntry(s store.Store, name string) (entry, error) {
	path := s.Path("notes", name)
	data, err := store.ReadFile(path, maxEntry)
	if err != nil {
		return entry{}, err
	}
	e := entry{name: name}
	err = json.Unmarshal(data, &e)
	switch {
	case e.Version > version:
		return e, fmt.Errorf("%s was %w", path, store.ErrNewer)
	case err != nil || e.Version != version || e.ID == "":
		return e, damaged(path)
	}
	e.Text, e.Quote = clean(e.Text), clean(e.Quote) // they may have come from elsewhere, or before a shape of secret was known
	return e, nil
}

// damaged is the error for a file in a log that is no entry.
type damaged string

func (d damaged) Error() string { return string(d) + " is not an entry of the notes log" }
func (damaged) Hint() string    { return "mend or delete that file; the other notes are not affected" }

// undamaged returns the error of opening a book, unless only single entries failed.
func (b *book) undamaged(err error) error {
	if len(b.unread) > 0 {
		return nil
	}
	return err
}

func (b *book) path(name string) string { return b.store.Path("notes", name) }

func (b *book) append(e entry) error { return b.appendIn(b.log[0], e) }

func (b *book) appendIn(folder string, e entry) error {
	e.Version, e.Seq = version, 1
	if n := len(b.entries); n > 0 {
		e.Seq = b.entries[n-1].Seq + 1
	}
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if err := b.store.Create(); err != nil {
		return err
	}
	e.name = fmt.Sprintf("%s/%06d-%s.json", folder, e.Seq, key(string(data)))
	if err := b.store.WriteFile(b.path(e.name), append(data, '\n')); err != nil {
		return err
	}
	b.entries = append(b.entries, e)
	return nil
}

// fold returns the log's current notes by id, and the ids that were removed or
// superseded.
func (b *book) fold() (current map[string]Note, gone map[string]bool) {
	current, gone = map[string]Note{}, map[string]bool{}
	twins := b.twins()
	drop := func(ids ...string) {
		for _, id := range ids {
			delete(current, cmp.Or(twins[id], id))
			gone[id] = true
		}
	}
	retired := map[string]time.Time{} // by id, and by the key of a quote
	for _, e := range b.entries {
		e.ID = cmp.Or(twins[e.ID], e.ID)
		switch {
		case e.Op == opRetire:
			if by := cmp.Or(e.Hash, e.ID); e.Said.After(retired[by]) {
				retired[by] = e.Said
			}
		case e.Op == opRemove:
			drop(append(e.Superseded, e.ID)...)
		case e.Op == opAdd && !b.forgotten(e.Session):
			if e.Replaces != "" {
				drop(e.Replaces)
			}
			if old, ok := current[e.ID]; !ok || e.outranks(old) {
				current[e.ID] = e.Note
			}
			delete(gone, e.ID)
		}
	}
	if len(retired) > 0 {
		maps.DeleteFunc(current, func(id string, n Note) bool {
			return n.Source != Person && retired[cmp.Or(n.quoteKey(), id)].After(n.stated())
		})
	}
	return current, gone
}

// outranks reports whether a later entry of a note is shown in place of old.
func (n Note) outranks(old Note) bool {
	if rank(n) != rank(old) {
		return rank(n) > rank(old)
	}
	return n.Hold != old.Hold || n.stated().After(old.stated())
}

func (b *book) forgotten(session string) bool {
	if b.forgottenSessions == nil {
		b.forgottenSessions = map[string]bool{}
		ids, _ := archive.ForgottenIDs(b.store) // verify reports a list that cannot be read
		for _, id := range ids {
			b.forgottenSessions[id] = true
		}
	}
	return session != "" && b.forgottenSessions[store.Name(session)]
}

func (b *book) notes() []Note { return slices.SortedFunc(maps.Values(b.current()), oldestFirst) }

// current returns the notes of the log and of the memory files, by id.
func (b *book) current() map[string]Note {
	current, gone := b.fold()
	for _, n := range memoryNotes(b.mirrors, func(id string) bool { return current[id].ID != "" || gone[id] }) {
		current[n.ID] = n
	}
	return current
}
