package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/notes"
)

const (
	maxCorrections = 32
	maxWrote       = 64
	unread         = "?"
)

// Debts is what a session may owe, by its own transcript. It is a cache of
// bounded size, and the zero value owes nothing.
type Debts struct {
	Through     int64    `json:"through"` // events before this offset are folded
	Version     string   `json:"client,omitempty"`
	Said        []Item   `json:"said,omitempty"`        // instructions that nothing has put on record
	Corrections []Item   `json:"corrections,omitempty"` // made once so far
	Wrote       []string `json:"wrote,omitempty"`       // the paths of memory files
	// Undelivered says that no digest stands below the newest boundary, or that
	// there may be such a boundary in bytes that were not read.
	Undelivered bool `json:"undelivered,omitempty"`
	// Boundary is the uuid of the newest boundary, and After of the one before,
	// by which the journal names that compaction. Either may be unread.
	Boundary string `json:"boundary,omitempty"`
	After    string `json:"after,omitempty"`
}

// Fold adds the news, less what it has had before. memory is the session's
// memory folder, or empty if the disk is not to be consulted.
func (d *Debts) Fold(news News, memory string) {
	if news.Version != "" {
		d.Version = news.Version
	}
	through := d.Through
	earlier := len(d.Corrections) // those that the agent has had its chance to heed
	var last event
	for _, e := range news.events {
		if e.offset < through {
			continue
		}
		if e.offset != last.offset && last.answered {
			earlier = len(d.Corrections)
		}
		d.Through, last = e.offset+1, e
		switch e.kind {
		case instructed:
			d.instruct(e, earlier)
		case recorded:
			d.Said, d.Corrections, earlier = nil, nil, 0
		case wrote:
			// A repository can have a folder named memory too.
			if dir := filepath.Dir(e.text); dir == memory || notes.InScope(e.text) && filepath.Dir(filepath.Dir(dir)) == filepath.Dir(filepath.Dir(memory)) {
				d.Said, d.Corrections, earlier = nil, nil, 0
				d.Wrote = append(d.Wrote, e.text)
			}
		case ran:
			d.Wrote = append(d.Wrote, writtenBy(e, memory)...)
		case compacted:
			d.Undelivered, d.After, d.Boundary = true, d.Boundary, e.text
		case skipped:
			d.Undelivered, d.After, d.Boundary = true, unread, unread
		case delivered:
			d.Undelivered = false
		}
	}
	slices.Sort(d.Wrote)
	d.Wrote = newest(slices.Compact(d.Wrote), maxWrote)
	d.Said, d.Corrections = newest(d.Said, maxItems), newest(d.Corrections, maxCorrections)
}

// instruct takes in an instruction. The first corrections, up to earlier, are
// those that it may repeat.
func (d *Debts) instruct(e event, earlier int) {
	item := Item{Quote: e.text, Time: e.time, Parent: e.parent}
	same := func(i Item) bool { return digest.Instruction{Text: e.text}.SaidIn(i.Quote) }
	// A message that was edited and sent again follows the same record as before.
	resent := func(i Item) bool { return i.Parent != "" && i.Parent == e.parent }
	item.Repeated = !e.explicit && slices.ContainsFunc(d.Corrections[:earlier], func(i Item) bool { return same(i) && !resent(i) })
	if e.explicit || item.Repeated {
		d.Said = append(slices.DeleteFunc(d.Said, same), item)
	} else {
		d.Corrections = append(d.Corrections, item)
	}
}

// writtenBy returns the memory files that a command names and that changed
// while it ran, which tells `cat > a.md` from `cat a.md`.
func writtenBy(e event, memory string) (paths []string) {
	const slack = 5 * time.Second    // e.time is that of the command's result
	entries, _ := os.ReadDir(memory) // no folder, no files
	for _, entry := range entries {
		path := filepath.Join(memory, entry.Name())
		if notes.InScope(path) && strings.Contains(e.text, entry.Name()) {
			if info, err := entry.Info(); err == nil && info.ModTime().After(e.time.Add(-slack)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (d *Debts) quotes() (list []string) {
	for _, i := range d.Said {
		list = append(list, i.Quote)
	}
	return list
}

// Owing reports whether a Stop has anything to look into.
func (d *Debts) Owing() bool { return len(d.Said) > 0 || len(d.Wrote) > 0 || d.Undelivered }

// Items returns what the session owes, given its project's notes and pending
// items. The user's words come first. What is settled is dropped from d.
func (d *Debts) Items(session string, kept []notes.Note, pending []notes.Item) []Item {
	d.Said = slices.DeleteFunc(d.Said, func(i Item) bool {
		return slices.ContainsFunc(kept, func(n notes.Note) bool {
			followed := n.Source != notes.Memory && (n.Session == session || n.Session == "") && !i.Time.IsZero() && n.Time.After(i.Time)
			return followed || digest.Instruction{Text: i.Quote}.SaidIn(cmp.Or(n.Quote, n.Text))
		})
	})
	items := slices.Clone(d.Said)
	for _, p := range pending {
		if p.Session == session {
			items = append(items, Item{Pending: &p})
		}
	}
	if len(items) == 0 {
		d.Wrote = nil
	}
	return items[:min(len(items), maxItems)]
}

func newest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
