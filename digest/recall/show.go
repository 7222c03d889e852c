package recall

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// The bounds of an Excerpt's text, in bytes. Together they stay below what
// Claude Code passes on of a command's output.
const (
	pageSize      = 12_000
	contextSize   = 8_000 // for all neighbours
	neighbourSize = 600
)

// longestText is the most of one text that Show reads.
const longestText = 16 << 20

// ErrNoRecord is wrapped by the error for an address at which there is nothing.
var ErrNoRecord = errors.New("no such record")

// Request says what to show.
type Request struct {
	Address string
	Context int // how many records before and after
	Page    int // of a long record, from 1; zero for all of it
	// Project, if set, puts the sessions of other projects out of reach.
	Project string
}

// Excerpt is a record among its neighbours.
type Excerpt struct {
	Address  string  `json:"address"`
	Session  string  `json:"session"`
	Subagent bool    `json:"subagent,omitempty"`
	Page     int     `json:"page"`
	Pages    int     `json:"pages"`
	Entries  []Entry `json:"entries"`
}

// Entry is one text of a record. Its fields are those of a Hit.
type Entry struct {
	Address string    `json:"address"`
	Record  string    `json:"record,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	// Speaker can also be "hook", and "client" for a record that has no text.
	Speaker string `json:"speaker"`
	About   string `json:"about,omitempty"`
	Rewound bool   `json:"rewound,omitempty"`
	Target  bool   `json:"target,omitempty"` // the record that was asked for
	Text    string `json:"text"`
	Cut     bool   `json:"cut,omitempty"` // a neighbour's text goes on
}

// Show reads the record at an address, from the transcripts in the hosts'
// folders or else from the archive. It writes nothing. An address that fits
// several records fails with archive.ErrAmbiguous.
func Show(ctx context.Context, s store.Store, claudeDir string, r Request) (Excerpt, error) {
	a, err := parseAddress(r.Address)
	if err != nil {
		return Excerpt{}, err
	}
	f := finder{store: s, address: a, context: max(r.Context, 0), projects: links.Of(s, r.Project)}
	found, err := f.find(ctx, claudeDir)
	if err != nil {
		return Excerpt{}, fmt.Errorf("%s: %w", r.Address, err)
	}
	return found.excerpt(r.Page)
}

// sighting is a record as it stands in one file.
type sighting struct {
	source        source
	target        heard
	before, after []heard
	rewinds       index.Rewinds
}

// heard is a record, with a reader that stands before it.
type heard struct {
	transcript.Record
	reader speech.Reader
}

// look reads a whole file: a rewind or a second record that fits may come last.
func (f *finder) look(ctx context.Context, src source, file opened) error {
	var (
		cursor transcript.Cursor
		reader speech.Reader
		seen   = sighting{source: src}
		found  bool
	)
	cursor.Keep = longestText
	err := cursor.Advance(ctx, file.all(), func(r *transcript.Record) {
		defer reader.Pass(r)
		if r.Abandons != 0 {
			seen.rewinds = seen.rewinds.With(r.Abandons, r.Seq)
		}
		named := f.address.names(r)
		if named && len(f.fits) < 2 && !slices.ContainsFunc(f.fits, func(x fit) bool { return x.uuid == r.UUID }) {
			f.fits = append(f.fits, fit{src.session, r.UUID})
		}
		switch {
		case named && (!found || r.UUID == f.address.record):
			seen.before = append(seen.before, seen.after...) // a whole id outranks one that starts with it
			seen.target, seen.after, found = heard{*r, reader}, nil, true
		case !speaks(r):
		case !found:
			seen.before = append(seen.before, heard{*r, reader})
		case len(seen.after) < f.context:
			seen.after = append(seen.after, heard{*r, reader})
		}
		seen.before = seen.before[max(len(seen.before)-f.context, 0):]
	})
	if found && (f.found == nil || seen.target.UUID == f.address.record && f.found.target.UUID != f.address.record) {
		f.found = &seen
	}
	if found {
		f.searched[src.name] = true
	}
	return err
}

func speaks(r *transcript.Record) bool {
	return r.Text != "" && r.Kind != transcript.Link || len(r.Words)+len(r.Calls)+len(r.Results)+len(r.Notices) > 0
}

func (s *sighting) excerpt(page int) (Excerpt, error) {
	pages := [][]Entry{s.entries(&s.target, s.source.spills)}
	if len(pages[0]) == 0 {
		pages[0] = []Entry{s.entry(&s.target, "client", "", wordless(&s.target.Record))}
	}
	if page > 0 {
		pages = paginate(pages[0])
	}
	x := Excerpt{Address: pages[0][0].Address, Session: s.source.session, Subagent: isSubagent(s.source.name), Page: max(page, 1), Pages: len(pages)}
	if x.Page > x.Pages {
		return x, fmt.Errorf("%s has no page %d; its last is %d", x.Address, x.Page, x.Pages)
	}
	size := min(neighbourSize, contextSize/max(len(s.before)+len(s.after), 1))
	if x.Page == 1 {
		x.Entries = s.neighbours(s.before, size)
	}
	x.Entries = append(x.Entries, pages[x.Page-1]...)
	if x.Page == x.Pages {
		x.Entries = append(x.Entries, s.neighbours(s.after, size)...)
	}
	return x, nil
}

func wordless(r *transcript.Record) string {
	switch {
	case r.Kind == transcript.Boundary:
		return "The conversation was compacted here."
	case r.Kind == transcript.Link:
		return speech.Clean(r.Text)
	case len(r.Results) > 0 && r.Results[0].Rejected:
		return "The user refused the call."
	}
	return "This record has no text."
}

// neighbours gives each record one entry, of at most size bytes.
func (s *sighting) neighbours(records []heard, size int) (list []Entry) {
	for i := range records {
		if all := s.entries(&records[i], nil); len(all) > 0 {
			e := all[0]
			e.Text, e.Cut = clip(e.Text, size), len(e.Text) > size || len(all) > 1
			list = append(list, e)
		}
	}
	return list
}

func (s *sighting) entries(r *heard, spills speech.Spills) (list []Entry) {
	for _, part := range r.reader.Parts(&r.Record, spills) {
		list = append(list, s.entry(r, part.Speaker.String(), part.About, part.Text))
	}
	return list
}

func (s *sighting) entry(r *heard, speaker, about, text string) Entry {
	return Entry{
		Address: speech.Address(s.source.session, r.UUID, r.Offset), Record: r.UUID, Time: r.Time,
		Speaker: speaker, About: redact.Inert(clip(about, maxAbout)), Rewound: s.rewinds.Cover(r.Seq), Target: r == &s.target, Text: redact.Defuse(text),
	}
}

// paginate deals entries out to pages, and splits those that are longer than one.
func paginate(entries []Entry) (pages [][]Entry) {
	room := 0
	for _, e := range entries {
		for rest := e.Text; rest != ""; {
			size := pageSize
			for size > 1 && printedSize(rest[:min(size, len(rest))]) > pageSize*3/2 {
				size /= 2
			}
			if e.Text, rest = cut(rest, size); len(e.Text) > room {
				pages, room = append(pages, nil), pageSize
			}
			pages[len(pages)-1], room = append(pages[len(pages)-1], e), room-printedSize(e.Text)
		}
	}
	return pages
}

// printedSize counts the indentation of each line too.
func printedSize(text string) int { return len(text) + 4*strings.Count(text, "\n") }

// fit is a record that an address could mean.
type fit struct{ session, uuid string }

func ambiguity(fits []fit) error {
	return fmt.Errorf("the address is %w: it fits %s:%s and %s:%s", archive.ErrAmbiguous, fits[0].session, fits[0].uuid, fits[1].session, fits[1].uuid)
}
