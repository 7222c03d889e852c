package retro

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/bench/retro/internal/facts"
	"github.com/carryover/carryover/digest/redact"
)

// Report is the outcome of a Run. What it quotes is masked.
type Report struct {
	Transcripts  int           `json:"transcripts"` // that were read, with a compaction or without
	Pooled       Score         `json:"pooled"`
	Projects     []Project     `json:"projects"` // most compactions first
	Untrue       []Untrue      `json:"untrue"`
	Install      *Install      `json:"install,omitempty"` // if there are compactions on both sides of it
	PeerFailures []PeerFailure `json:"peer_failures,omitempty"`
	Unread       []Unread      `json:"unread"`
}

// Score sums some compactions.
type Score struct {
	Compactions int     `json:"compactions"`
	Facts       Counts  `json:"facts"`
	Summary     Column  `json:"summary"`
	Digest      Column  `json:"digest"`
	Naive       Column  `json:"naive"`
	Peer        *Column `json:"peer,omitempty"`
}

// Project is the Score of one project's compactions.
type Project struct {
	Project string `json:"project"`
	Score
}

// Column is how the summary did alone, or together with one tool's text.
type Column struct {
	Seen       Counts `json:"seen"`
	FilesTwice int    `json:"files_twice"`
	MedianSize int    `json:"median_size"` // of the column's own text
	MaxSize    int    `json:"max_size"`
}

// Counts has a number for each kind of fact.
type Counts struct {
	Commands        int `json:"commands"`
	Files           int `json:"files"`
	Errors          int `json:"errors"`
	Messages        int `json:"messages"` // of the window just dropped
	EarlierMessages int `json:"earlier_messages"`
}

// Install has the repeats on each side of the install. They are a correlation.
type Install struct {
	Time   time.Time `json:"time"`
	Before Repeats   `json:"before"`
	After  Repeats   `json:"after"`
}

// Repeats says how much the agent did again, on average, after a compaction.
type Repeats struct {
	Compactions int     `json:"compactions"`
	Reads       float64 `json:"reads"`
	Commands    float64 `json:"commands"`
	Errors      float64 `json:"errors"`
}

// Untrue is an item of a digest that the transcript contradicts.
type Untrue struct {
	Source   string `json:"source"`
	Boundary int    `json:"boundary"` // 1 is the newest
	Why      string `json:"why"`
	Text     string `json:"text"`
}

// PeerFailure is a compaction for which the peer gave no answer.
type PeerFailure struct {
	Source   string `json:"source"`
	Boundary int    `json:"boundary"`
	Error    string `json:"error"`
}

// Unread is a source that was left out.
type Unread struct {
	Source string `json:"source"`
	Error  string `json:"error"`
}

func (c *Counts) of(kind facts.Kind) *int {
	return [...]*int{
		facts.Command: &c.Commands, facts.File: &c.Files, facts.Error: &c.Errors,
		facts.Message: &c.Messages, facts.EarlierMessage: &c.EarlierMessages,
	}[kind]
}

func (c *Counts) add(d Counts) {
	for kind := range facts.EarlierMessage + 1 {
		*c.of(kind) += *d.of(kind)
	}
}

func (m *measurement) report() Report {
	r := Report{Pooled: m.sum(m.trials), Projects: []Project{}, Untrue: []Untrue{}}
	projects := map[string][]trial{}
	var before, after []trial
	for _, t := range m.trials {
		projects[t.project] = append(projects[t.project], t)
		for _, u := range t.untrue {
			r.Untrue = append(r.Untrue, Untrue{t.source, t.boundary, u.Why, printable(u.Text)})
		}
		if t.peerErr != nil {
			r.PeerFailures = append(r.PeerFailures, PeerFailure{t.source, t.boundary, printable(t.peerErr.Error())})
		}
		if t.time.After(m.Installed) {
			after = append(after, t)
		} else if !t.time.IsZero() {
			before = append(before, t)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		r.Projects = append(r.Projects, Project{printable(name), m.sum(projects[name])})
	}
	slices.SortStableFunc(r.Projects, func(a, b Project) int { return cmp.Compare(b.Compactions, a.Compactions) })
	if len(before) > 0 && len(after) > 0 {
		r.Install = &Install{m.Installed, m.sum(before).repeats(), m.sum(after).repeats()}
	}
	return r
}

func (m *measurement) sum(trials []trial) Score {
	s := Score{
		Compactions: len(trials),
		Summary:     column(trials, func(t trial) mark { return t.summary }),
		Digest:      column(trials, func(t trial) mark { return t.digest }),
		Naive:       column(trials, func(t trial) mark { return t.naive }),
	}
	if m.Peer != "" {
		s.Peer = new(column(trials, func(t trial) mark { return t.peer }))
	}
	for _, t := range trials {
		s.Facts.add(t.facts)
	}
	return s
}

func column(trials []trial, of func(trial) mark) (c Column) {
	var sizes []int
	for _, t := range trials {
		m := of(t)
		c.Seen.add(m.seen)
		c.FilesTwice += m.filesTwice
		sizes = append(sizes, m.size)
	}
	slices.Sort(sizes)
	if n := len(sizes); n > 0 {
		c.MedianSize, c.MaxSize = (sizes[(n-1)/2]+sizes[n/2])/2, sizes[n-1]
	}
	return c
}

func (s Score) repeats() Repeats {
	mean := func(n int) float64 { return float64(n) / float64(s.Compactions) }
	return Repeats{s.Compactions, mean(s.Facts.Files), mean(s.Facts.Commands), mean(s.Facts.Errors)}
}

// printable makes one short, masked line of text from a transcript or a peer.
func printable(text string) string {
	const limit = 300
	line := []rune(strings.Join(strings.Fields(redact.Clean(text)), " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}
