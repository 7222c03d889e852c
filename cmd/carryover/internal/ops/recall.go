package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

const (
	maxHits = 50
	// The time that a search spends on catching up before it answers.
	captureLimit = 3 * time.Second
	updateLimit  = 7 * time.Second
	lockWait     = 500 * time.Millisecond
)

// Filters narrow a search, as people and agents spell them. The tags make them
// flags, and the arguments of a tool.
type Filters struct {
	Since    string `json:"since,omitempty" placeholder:"TIME" help:"From a date or an age on: 2026-03-02, 3d, yesterday."`
	Until    string `json:"until,omitempty" placeholder:"TIME" help:"Up to a date, which counts, or an age."`
	Session  string `json:"session,omitempty" placeholder:"SESSION" help:"Only this session, by the start of its id."`
	File     string `json:"file,omitempty" placeholder:"PATH" help:"Only turns that read or edited this file, and texts that name it."`
	Speaker  string `json:"speaker,omitempty" placeholder:"WHO" help:"Only user, agent, summary, call, output, paste, channel or note."`
	Commands bool   `json:"commands,omitempty" help:"Only shell commands."`
}

func (c Caller) filter(f Filters) (recall.Filter, error) {
	since, _, sinceErr := period(f.Since, c.Now())
	_, until, err := period(f.Until, c.Now())
	filter := recall.Filter{Since: since, Until: until, File: f.File, Speaker: strings.ToLower(f.Speaker), Commands: f.Commands}
	switch err = errors.Join(sinceErr, err); {
	case err != nil:
		return filter, Misuse{err}
	case !until.IsZero() && !since.Before(until):
		return filter, Misuse{fmt.Errorf("nothing is both since %s and until %s", f.Since, f.Until)}
	case f.Speaker != "" && !slices.Contains(recall.Speakers(), filter.Speaker):
		return filter, Misuse{fmt.Errorf("no speaker is called %q; there are %s", f.Speaker, strings.Join(recall.Speakers(), ", "))}
	}
	if f.File != "" {
		// The end of a path also finds the file in another worktree, or on another machine.
		filter.File = strings.TrimPrefix(filepath.ToSlash(filepath.Clean(f.File)), filepath.ToSlash(c.Project)+"/")
		for strings.HasPrefix(filter.File, "../") {
			filter.File = filter.File[len("../"):]
		}
	}
	if f.Session != "" {
		filter.Session, err = c.sessions().Complete(sessionIn(f.Session))
	}
	return filter, err
}

// Found is the outcome of a search.
type Found struct {
	Hits []recall.Hit
	// Missing, if set, says why the index lacks some of what could be in it.
	Missing error
}

// behind is a Missing that time alone mends.
type behind string

func (b behind) Error() string { return string(b) }
func (behind) Hint() string    { return "the next search goes on from here" }

// Recall archives and indexes what is new in the project, and searches it. A
// failure to catch up is no error: what the index holds is still worth an answer.
func (c Caller) Recall(ctx context.Context, words string, limit int, filters Filters) (Found, error) {
	filter, err := c.filter(filters)
	if err != nil {
		return Found{}, err
	}
	s := search{Caller: c, query: recall.Query{Text: words, Project: c.Project, Limit: min(limit, maxHits), Filter: filter, Notes: c.searchableNotes()}}
	if c.Session != "" {
		s.query.Running, _ = c.sessions().Folders.Locate(c.Session) // it may have none yet
	}
	s.catchUp(ctx)
	if err = s.updateAndSearch(ctx, false); errors.Is(err, recall.ErrDamaged) { // in a page that the update had no need of
		err = s.updateAndSearch(ctx, true)
	}
	if errors.Is(err, recall.ErrNoWords) {
		err = Misuse{err}
	}
	return s.Found, err
}

// search is the state of one Recall.
type search struct {
	Caller
	Found
	query recall.Query
}

// miss keeps the first cause, which tends to fail everything after it.
func (s *search) miss(cause error) {
	if s.Missing == nil {
		s.Missing = cause
	}
}

func (s *search) catchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, captureLimit)
	defer cancel()
	summary, err := s.CatchUp(ctx, s.Project, capture.Options{Warn: s.miss})
	if s.miss(err); !summary.Complete {
		s.miss(behind("some sessions are not archived yet"))
	}
}

func (s *search) updateAndSearch(ctx context.Context, rebuild bool) error {
	updating, cancel := context.WithTimeout(ctx, updateLimit)
	defer cancel()
	result, err := UpdateIndex(updating, s.Store, recall.Options{Project: s.Project, Wait: lockWait, Rebuild: rebuild}, s.Progress)
	switch {
	case errors.Is(err, store.ErrLocked):
		s.miss(behind("another process is updating the index"))
	case errors.Is(err, store.ErrNewer) && result.Behind == 0:
		return err
	case err != nil:
		s.miss(err)
	case result.Behind > 0:
		s.miss(behind("some sessions are not indexed yet"))
	}
	index, err := recall.Open(s.Store)
	if err != nil {
		return err
	}
	defer index.Close()
	s.Hits, err = index.Search(ctx, s.query)
	return err
}

// UpdateIndex is recall.Update with a progress bar, which may be nil.
func UpdateIndex(ctx context.Context, s store.Store, o recall.Options, progress func(label string, done, total int64)) (recall.Result, error) {
	if progress != nil {
		defer progress("", 0, 0)
		o.Progress = func(done, total int64) { progress("Indexing", done, total) }
	}
	return recall.Update(ctx, s, o)
}

func (c Caller) notes() ([]notes.Note, error) {
	if c.Project == "" {
		return notes.All(c.Store)
	}
	return notes.List(c.Store, c.Project)
}

func (c Caller) searchableNotes() (list []recall.Note) {
	found, _ := c.notes() // notes and doctor report a damaged entry
	for _, n := range found {
		list = append(list, recall.Note{ID: n.ID, Text: n.Text, Time: n.Time, Source: string(n.Source), Project: n.Project})
	}
	return list
}
