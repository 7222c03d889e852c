package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const (
	maxHits = 50
	// The time that recall spends on catching up before it answers.
	captureLimit = 3 * time.Second
	updateLimit  = 7 * time.Second
	lockWait     = 500 * time.Millisecond
)

type recallCmd struct {
	Words   []string `arg:"" optional:"" help:"Plain words. Put -- before one that starts with a dash."`
	All     bool     `help:"Search every project."`
	Limit   int      `short:"n" default:"10" placeholder:"N" help:"Show at most N hits, up to 50."`
	Rebuild bool     `help:"Make the index anew first, however long it takes. Needs no words."`
	JSON    bool     `help:"Report as JSON."`
}

type recallReport struct {
	Schema  int    `json:"schema"`
	Preface string `json:"preface"`
	Project string `json:"project,omitempty"`
	// Complete is false if the index lacks some of what could be in it.
	Complete bool         `json:"complete"`
	Hits     []recall.Hit `json:"hits"`
}

func (cmd *recallCmd) Run(a *app) error {
	switch {
	case cmd.Limit < 1:
		return usageError{errors.New("-n must be at least 1")}
	case len(cmd.Words) == 0 && !cmd.Rebuild:
		return usageError{hinted{errors.New("recall needs some words to search for"), "for example: carryover recall refund rounding"}}
	}
	c, err := a.capturer()
	if err != nil {
		return err
	}
	if cmd.Rebuild {
		if _, err := updateIndex(context.Background(), c.Store, recall.Options{Rebuild: true}, paced(a.aside)); err != nil {
			return err
		}
		if a.aside.Line("Rebuilt the index."); len(cmd.Words) == 0 {
			if cmd.JSON {
				return printJSON(a.stdout, recallReport{schema, recall.Preface, "", true, []recall.Hit{}})
			}
			return nil
		}
	}
	q := recall.Query{Text: strings.Join(cmd.Words, " "), Limit: min(cmd.Limit, maxHits)}
	if !cmd.All {
		cwd, err := os.Getwd()
		if err != nil {
			return hinted{err, "run it in the project's folder, or add --all"}
		}
		q.Project = transcript.Project(cwd)
	}
	q.Notes = searchableNotes(c.Store, q.Project)
	search := recallRun{Capturer: c, query: q, stderr: a.aside, complete: true}
	hits, err := search.run()
	switch {
	case errors.Is(err, recall.ErrNoWords):
		return usageError{err}
	case errors.Is(err, recall.ErrDamaged):
		return hinted{err, "`carryover recall --rebuild` makes it anew; the archive is not affected"}
	case err != nil:
		return err
	case cmd.JSON:
		return printJSON(a.stdout, recallReport{schema, recall.Preface, q.Project, search.complete, hits})
	case len(hits) == 0:
		a.out.Wrapped("", a.out.Code(a.tilde(explainNoHits(c.Store, q.Project))))
	default:
		cmd.print(a.out, hits)
	}
	return nil
}

// recallRun is one search, with the catching up before it. A failure to catch
// up is only a warning: what the index holds is still worth an answer.
type recallRun struct {
	capture.Capturer
	query    recall.Query
	stderr   *ui.Printer
	complete bool
}

func (r *recallRun) run() ([]recall.Hit, error) {
	ctx, cancel := context.WithTimeout(context.Background(), captureLimit)
	defer cancel()
	summary, err := r.CatchUp(ctx, r.query.Project, capture.Options{Warn: r.warn})
	if err != nil {
		r.warn(err)
	} else if !summary.Complete {
		r.behind("some sessions are not archived yet")
	}
	hits, err := r.updateAndSearch(false)
	if errors.Is(err, recall.ErrDamaged) { // in a page that the update had no need of
		return r.updateAndSearch(true)
	}
	return hits, err
}

func (r *recallRun) updateAndSearch(rebuild bool) ([]recall.Hit, error) {
	ctx, cancel := context.WithTimeout(context.Background(), updateLimit)
	defer cancel()
	result, err := updateIndex(ctx, r.Store, recall.Options{Project: r.query.Project, Wait: lockWait, Rebuild: rebuild}, paced(r.stderr))
	switch {
	case errors.Is(err, store.ErrLocked):
		r.behind("another process is updating the index")
	case errors.Is(err, store.ErrNewer) && result.Behind == 0:
		return nil, err
	case err != nil:
		r.warn(err)
	case result.Behind > 0:
		r.behind(ui.Count(result.Behind, "session") + " still to index")
	}
	index, err := recall.Open(r.Store)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	return index.Search(context.Background(), r.query)
}

func (r *recallRun) warn(err error) {
	first, _, _ := strings.Cut(shown(err.Error()), "\n")
	if r.complete { // one cause tends to fail everything after it
		r.stderr.Error("hits may be missing: "+first, "")
	}
	r.complete = false
}

func (r *recallRun) behind(cause string) {
	if r.complete {
		r.stderr.Error("hits may be missing: "+cause, "the next search goes on from here")
	}
	r.complete = false
}

func (cmd *recallCmd) print(out *ui.Printer, hits []recall.Hit) {
	out.Line(out.Faint(recall.Preface))
	for _, hit := range hits {
		out.Line()
		h := heading{hit.Address, hit.Time, hit.Speaker, hit.About, hit.Subagent, hit.Rewound}
		out.Wrapped("", h.format(out))
		if cmd.All && hit.Project != "" {
			out.Wrapped("  ", out.Faint("in "+shown(hit.Project)))
		}
		out.Wrapped("  ", hit.Snippet)
	}
	out.Line()
	out.Line(out.Faint("To read around a hit: carryover show ADDRESS -C 3"))
}

func explainNoHits(s store.Store, project string) string {
	config, _ := s.Config() // doctor reports its faults
	ids, _ := archive.IDs(s)
	switch {
	case config.ArchiveOff:
		return "No hits. The archive is turned off in " + s.ConfigPath() + ", so new sessions cannot be searched."
	case len(ids) == 0:
		return "No hits: nothing is archived yet. `carryover watch --once` archives the sessions that exist."
	case project == "":
		return "No hits in any project."
	}
	return fmt.Sprintf("No hits in %s. Add --all to search every project.", shown(project))
}

func updateIndex(ctx context.Context, s store.Store, o recall.Options, progress func(label string, done, total int64)) (recall.Result, error) {
	defer progress("", 0, 0)
	o.Progress = func(done, total int64) { progress("Indexing", done, total) }
	return recall.Update(ctx, s, o)
}

func searchableNotes(s store.Store, project string) (list []recall.Note) {
	found, _ := listNotes(s, project) // notes and doctor report a damaged entry
	for _, n := range found {
		list = append(list, recall.Note{ID: n.ID, Text: n.Text, Time: n.Time, Source: string(n.Source), Project: n.Project})
	}
	return list
}
