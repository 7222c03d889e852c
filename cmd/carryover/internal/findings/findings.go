// Package findings shows people what their own history has cost them: errors
// that came back, words that they typed again, and messages that a summary
// left out.
//
// All three are found by structure, within one project. A finding says what the
// records show, with their addresses; whether it mattered is the reader's to judge.
package findings

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// Report counts what was found, and has examples of each kind.
// Its texts are masked.
type Report struct {
	Sessions    int  `json:"sessions"`
	Compactions int  `json:"compactions"`
	Errors      Kind `json:"errors"`  // that came back in a later session
	Words       Kind `json:"words"`   // that were typed again in a later session
	Dropped     Kind `json:"dropped"` // messages that a summary lacked and its digest has
}

// Kind is one kind of finding.
type Kind struct {
	Count    int       `json:"count"`
	Examples []Finding `json:"examples"` // the most telling first
}

// Finding is one thing that happened.
type Finding struct {
	Text     string    `json:"text"`
	Project  string    `json:"project"`
	Sessions int       `json:"sessions"` // in how many it stands
	First    Sighting  `json:"first"`
	Again    *Sighting `json:"again,omitempty"` // the latest
	Next     string    `json:"next,omitempty"`  // a like command that then ran without an error
	Note     []string  `json:"note,omitempty"`  // the arguments of a command that would tell it next time

	weight float64 // ranks it among its kind
}

// Sighting is a record.
type Sighting struct {
	Address string    `json:"address"` // as show takes it
	Time    time.Time `json:"time,omitzero"`

	session string
}

// Survey gathers transcripts, in any order. The zero value is empty.
type Survey struct {
	sessions    map[string]bool
	records     map[string]bool // those that count already: a fork has copies of its parent's
	failures    []failure
	messages    []message
	dropped     []Finding
	compactions int
}

// Read adds a transcript, which it may open several times. Without a session's
// id, it takes the one that the records give.
func (s *Survey) Read(ctx context.Context, session string, open func() (io.ReadCloser, error)) error {
	read := func(use func(io.Reader) error) error {
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		return use(r)
	}
	t := reading{session: session}
	cursor := transcript.Cursor{Terse: true}
	if err := read(func(r io.Reader) error { return cursor.Advance(ctx, r, t.see) }); err != nil {
		return err
	}
	if counts := cursor.Counts(); counts.Records == counts.Unknown && cursor.Offset()+int64(counts.Torn) > 0 {
		return errors.New("it holds no record of a conversation")
	}
	if s.sessions == nil {
		s.sessions, s.records = map[string]bool{}, map[string]bool{}
	}
	if t.compacted {
		if err := s.subtract(ctx, &t, read); err != nil {
			return err
		}
	}
	if t.session != "" {
		s.sessions[t.session] = true
	}
	for _, f := range t.failures {
		if s.isNew(f.origin) {
			s.failures = append(s.failures, f)
		}
	}
	for _, m := range t.messages {
		if s.isNew(m.origin) {
			s.messages = append(s.messages, m)
		}
	}
	return nil
}

// Report says what the transcripts so far hold, with at most so many examples of a kind.
func (s *Survey) Report(examples int) Report {
	kind := func(list []Finding) Kind {
		slices.SortStableFunc(list, func(a, b Finding) int {
			// First what a note could have prevented, then what cost most, then the latest.
			return cmp.Or(cmp.Compare(min(len(b.Note), 1), min(len(a.Note), 1)), cmp.Compare(b.weight, a.weight), b.First.Time.Compare(a.First.Time))
		})
		return Kind{len(list), append([]Finding{}, list[:min(len(list), examples)]...)}
	}
	return Report{len(s.sessions), s.compactions, kind(recurring(s.failures)), kind(retyped(s.messages)), kind(s.dropped)}
}

func (s *Survey) isNew(o origin) bool {
	if o.uuid == "" {
		return true
	}
	known := s.records[o.uuid]
	s.records[o.uuid] = true
	return !known
}

// origin is where something was said or printed.
type origin struct {
	Sighting
	project, uuid string
}

// reading is one pass over a transcript.
type reading struct {
	session, project string
	compacted        bool
	failures         []failure
	open             int // how many calls may still show what followed the last failure
	messages         []message
	asked            string // the end of the agent's last reply, until the user answers: it may ask for a secret
}

func (t *reading) see(r *transcript.Record) {
	t.session = cmp.Or(t.session, r.Session)
	if t.project == "" && r.Cwd != "" {
		t.project = transcript.Project(r.Cwd)
	}
	t.compacted = t.compacted || r.Kind == transcript.Boundary
	t.hear(r)
	for _, result := range r.Results {
		t.watch(r, result)
	}
}

func (t *reading) originOf(r *transcript.Record) origin {
	short := func(id string) string { return id[:min(len(id), 8)] }
	record := short(r.UUID)
	if record == "" {
		record = "@" + strconv.FormatInt(r.Offset, 10)
	}
	return origin{Sighting{redact.Clean(short(t.session) + ":" + record), r.Time, t.session}, t.project, r.UUID}
}

// oneLine masks a text, and puts single spaces between its words.
func oneLine(text string) string { return strings.Join(strings.Fields(redact.Clean(text)), " ") }

// isMasked reports whether a text has lost something that a note would need.
func isMasked(text string) bool { return strings.Contains(text, "[redacted") }

// across makes a finding of the places where one thing stood, oldest first.
func across(text string, places []origin) Finding {
	f := Finding{Text: text, Project: redact.Clean(places[0].project), First: places[0].Sighting}
	sessions := map[string]bool{}
	for _, p := range places {
		if !sessions[p.session] && len(sessions) > 0 {
			f.Again = &p.Sighting
		}
		sessions[p.session] = true
	}
	f.Sessions, f.weight = len(sessions), float64(len(sessions))
	return f
}
