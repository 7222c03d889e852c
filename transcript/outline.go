package transcript

import (
	"context"
	"io"
	"slices"
	"time"
)

// Compaction is one boundary with what the client wrote below it.
type Compaction struct {
	UUID    string
	After   string // the uuid of the boundary before; empty for the first
	Offset  int64  // where the boundary's line starts
	Time    time.Time
	Trigger string // "auto" or "manual"
	Summary string
	// Preserved has the uuids of the records above the boundary that stayed in context.
	Preserved []string
	// Injected is what hooks added before the agent's next reply.
	Injected []string
	// Inherited marks the copy of its parent's boundary that a fork starts with.
	Inherited bool
}

// Outline is the shape of a whole transcript.
type Outline struct {
	Session     string
	Cwd         string // the first working folder
	Compactions []Compaction
	Counts      Counts
	Size        int64

	abandoned []span
}

// ReadOutline reads a transcript from its start.
func ReadOutline(ctx context.Context, r io.Reader) (Outline, error) {
	var (
		o       Outline
		c       Cursor
		spoken  bool // there is conversation above
		current *Compaction
		recent  []placed
	)
	err := c.Advance(ctx, r, func(r *Record) {
		if o.Cwd == "" {
			o.Cwd = r.Cwd
		}
		if r.Session != "" {
			o.Session = r.Session
		}
		if r.Abandons != 0 {
			o.abandoned = append(o.abandoned, span{r.Abandons, r.Seq})
		}
		if r.UUID != "" {
			recent = newest(append(recent, placed{r.Seq, r.UUID}), horizon)
		}
		switch {
		case r.Kind == Boundary:
			next := Compaction{UUID: r.UUID, Offset: r.Offset, Time: r.Time, Trigger: r.trigger, Preserved: preserved(r, recent), Inherited: !spoken}
			if n := len(o.Compactions); n > 0 {
				next.After = o.Compactions[n-1].UUID
			}
			o.Compactions = append(o.Compactions, next)
			current, spoken = &o.Compactions[len(o.Compactions)-1], true
		case r.Kind == Agent && (current == nil || !slices.Contains(current.Preserved, r.UUID)):
			current, spoken = nil, true
		case r.Kind == User:
			spoken = true
		case r.Kind == Summary && current != nil && current.Summary == "":
			current.Summary = r.Text
		case r.Kind == Injected && current != nil:
			current.Injected = append(current.Injected, r.Text)
		}
	})
	o.Counts, o.Size = c.Counts(), c.Offset()
	return o, err
}

// placed is a record's two names.
type placed struct {
	seq  int64
	uuid string
}

// preserved adds to the uuids that a boundary names those of the other records that it kept.
func preserved(boundary *Record, recent []placed) []string {
	uuids := slices.Clone(boundary.Preserved)
	for _, p := range recent {
		if boundary.Keeps(p.seq) && !slices.Contains(boundary.Preserved, p.uuid) {
			uuids = append(uuids, p.uuid)
		}
	}
	return uuids
}

// Live returns the compaction that would happen now. While hooks run, its
// boundary is not on disk, and so it has only After and Offset.
func (o Outline) Live() Compaction {
	live := Compaction{Offset: o.Size}
	if n := len(o.Compactions); n > 0 {
		live.After = o.Compactions[n-1].UUID
	}
	return live
}

// Dropped calls visit with each record that a compaction took out of the
// context: its window, less what was preserved and what a rewind had abandoned.
// r is the same transcript again, from its start.
func (o Outline) Dropped(ctx context.Context, r io.Reader, of Compaction, visit func(*Record)) error {
	var c Cursor
	inside := of.After == ""
	return c.Advance(ctx, io.LimitReader(r, of.Offset), func(r *Record) {
		has := func(s span) bool { return s.has(r.Seq) }
		if inside && !slices.Contains(of.Preserved, r.UUID) && !slices.ContainsFunc(o.abandoned, has) {
			visit(r)
		}
		inside = inside || r.UUID == of.After
	})
}
