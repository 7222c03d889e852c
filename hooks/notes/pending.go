package notes

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

// Item is a pending item: a memory file that no note covers.
type Item struct {
	ID      string    `json:"id"`   // the same for every content of the file
	Text    string    `json:"text"` // how the file begins, masked
	Project string    `json:"project"`
	File    string    `json:"file"`
	Hash    string    `json:"hash"`              // SHA-256 of the content
	Session string    `json:"session,omitempty"` // the one that wrote it, if known
	Time    time.Time `json:"time"`
}

// Pending returns a project's open items, as of the last Reconcile.
func Pending(s store.Store, project string) ([]Item, error) {
	log := logOf(s, project)
	c := openCache(s, log)
	defer c.close()
	b := book{entries: c.entries(opClose), mirrors: mirrorsOf(s, log)}
	return b.pending(), c.err
}

// AllPending returns the open items of every project.
func AllPending(s store.Store) (list []Item, err error) {
	for _, k := range allLogs(s) {
		b, openErr := open(s, k)
		list, err = append(list, b.pending()...), errors.Join(err, openErr)
	}
	return list, err
}

func (b *book) pending() (list []Item) {
	closed := map[string]string{}
	for _, e := range b.entries {
		if e.Op == opClose {
			closed[e.ID] = e.Hash
		}
	}
	for _, m := range b.mirrors {
		for _, f := range m.Files {
			if id := hash(m.file(f))[:8]; f.Note == "" && f.Text != "" && closed[id] != f.Hash {
				list = append(list, Item{id, f.Text, m.Project, m.file(f), f.Hash, f.Session, f.Time})
			}
		}
	}
	slices.SortStableFunc(list, func(x, y Item) int { return x.Time.Compare(y.Time) })
	return list
}

// Find returns the open items with these ids, or fails if one is unknown.
func Find(s store.Store, ids ...string) (list []Item, err error) {
	all, err := AllPending(s)
	for _, id := range ids {
		i := slices.IndexFunc(all, func(item Item) bool { return item.ID == id })
		if i < 0 {
			return nil, errors.Join(fmt.Errorf("pending item %q: %w", id, ErrUnknown), err)
		}
		if !slices.Contains(list, all[i]) {
			list = append(list, all[i])
		}
	}
	return list, nil
}

// Close closes an item for as long as its file has the content that it had.
func Close(c capture.Capturer, item Item) error {
	b, err := openCached(c.Store, logOf(c.Store, item.Project))
	if errors.Is(err, store.ErrNewer) {
		return err
	}
	return b.append(entry{Op: opClose, Note: Note{ID: item.ID, Time: c.Now().UTC()}, Hash: item.Hash})
}
