package capture

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// Options are the callbacks of a sweep. Either may be nil. No two calls overlap.
type Options struct {
	Progress func(done, total int64) // in bytes
	Warn     func(error)             // one thing failed, and the sweep goes on
}

// Summary is what a sweep did.
type Summary struct {
	Off      bool  `json:"off"`      // config.yaml turns the archive off
	Found    int   `json:"found"`    // transcripts looked at
	Captured int   `json:"captured"` // those that had something new
	Bytes    int64 `json:"bytes"`
	Stored   int64 `json:"stored"`
	Missed   int   `json:"missed"`  // compactions newly found to have had no digest
	Expired  int   `json:"expired"` // sessions removed for their age, or for room
	Failed   int   `json:"failed"`  // transcripts that are not fully archived
	Complete bool  `json:"complete"`
}

// sweep is one run over some transcripts.
type sweep struct {
	Capturer
	Options
	rules    rules
	accepted bool
	thorough bool
	spooled  map[string]string
	changed  []string // sessions whose folder in the archive is not as its stamp says

	mu          sync.Mutex // while lanes run, it guards the rest and the callbacks
	stamps      stamps
	summary     Summary
	done, total int64
}

// job is a transcript that has to be compared with the archive.
type job struct {
	archive.Source
	stamp    stamp // to keep once it is done
	size     int64
	modified time.Time
}

func (c Capturer) newSweep(options Options) (*sweep, error) {
	if err := c.Store.Create(); err != nil {
		return nil, err
	}
	if options.Warn == nil {
		options.Warn = func(error) {}
	}
	if options.Progress == nil {
		options.Progress = func(_, _ int64) {}
	}
	rules, err := c.rules()
	if err != nil {
		options.Warn(err)
	}
	return &sweep{Capturer: c, Options: options, rules: rules, accepted: Accepted(c.Store), stamps: stamps{}, summary: Summary{Off: rules.off}}, nil
}

// Sweep brings the archive up to date with every transcript that may be
// archived, spooled ones first. It mends damage from them, records missed digests,
// and applies the bounds on age and size. A transcript that is unchanged costs a
// stat; a changed one is compared whole.
// When ctx ends, it keeps what it has done. The
// error is for a store that cannot be used at all.
func (c Capturer) Sweep(ctx context.Context, options Options) (Summary, error) {
	s, err := c.newSweep(options)
	if err != nil {
		return Summary{}, err
	}
	s.try(archive.Tidy(ctx, c.Store))
	s.removeLeftovers()
	if !s.rules.off {
		s.thorough = true
		s.spooled = c.spooled(s.Warn)
		before := s.rules.readStamps()
		s.run(ctx, s.plan(before))
		s.settle(ctx)
		s.expire(ctx)
		if !maps.Equal(before, s.stamps) {
			s.try(s.rules.writeStamps(s.stamps))
		}
	}
	if s.summary.Complete = ctx.Err() == nil; s.summary.Complete {
		s.try(timemark.Set(c.Store.Disk, c.Store.Path("cache", sweptMark), c.Now()))
	}
	return s.summary, nil
}

// Update is a sweep of just these transcripts, whose work follows their new
// bytes alone.
func (c Capturer) Update(ctx context.Context, paths []string, options Options) (Summary, error) {
	return c.update(ctx, paths, nil, options)
}

// update also takes sessions that have been gathered already.
func (c Capturer) update(ctx context.Context, paths []string, bundles []transcript.Bundle, options Options) (Summary, error) {
	s, err := c.newSweep(options)
	if err != nil {
		return Summary{}, err
	}
	for _, path := range paths {
		if c.named(path) {
			b, err := transcript.Gather(path)
			s.try(err)
			bundles = append(bundles, b)
		}
	}
	var jobs []job
	for _, b := range bundles {
		// Boundaries that the archive holds are for the next sweep to examine.
		if j, ok := s.admit(b, stamp{Path: keyOf(b), Examined: s.boundaries(b.Session)}); ok {
			jobs = append(jobs, j)
		}
	}
	s.summary.Found = len(bundles)
	s.run(ctx, jobs)
	s.summary.Complete = ctx.Err() == nil
	return s.summary, nil
}

func (s *sweep) try(err error) {
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Warn(err)
	}
}

// plan finds the transcripts that have changed since their stamps were made, or
// whose archive has: it may have lost a file.
func (s *sweep) plan(before stamps) (jobs []job) {
	ids, err := archive.IDs(s.Store)
	s.try(err)
	held := map[uint64]bool{0: true}
	for _, id := range ids {
		if st := s.folderStamp(id); st == before[st.Path] {
			held[hash(id)], s.stamps[st.Path] = true, st
		} else {
			s.changed = append(s.changed, id)
		}
	}
	waiting := map[string]bool{}
	visit := func(b transcript.Bundle) {
		s.summary.Found++
		old := before[keyOf(b)]
		now := stamp{Path: keyOf(b), Files: fingerprint(b, s.Now()), Examined: old.Examined}
		if now.Files != 0 && now.Files == old.Files && held[old.Session] {
			s.stamps[old.Path] = old
		} else if j, ok := s.admit(b, now); ok {
			jobs, waiting[j.Session] = append(jobs, j), true
		}
	}
	for _, folder := range s.Folders() {
		folder.Bundles(visit, s.Warn)
	}
	for _, path := range s.spooled {
		if s.inOtherProfile(path) {
			b, err := transcript.Gather(path)
			s.try(err)
			visit(b)
		}
	}
	for session := range s.spooled {
		if !waiting[session] {
			s.unspool(session)
		}
	}
	// The oldest are the nearest to the host's clean-up, and where one
	// session lies in two folders, the later copy has to be captured last.
	rank := func(j job) int {
		if s.spooled[j.Session] != "" {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Or(rank(a)-rank(b), a.modified.Compare(b.modified)) })
	return jobs
}

// admit applies consent and the rules.
func (s *sweep) admit(b transcript.Bundle, st stamp) (job, bool) {
	src := archive.SourceOf(b.Adopted())
	if !s.accepted && s.spooled[src.Session] == "" && !hooked(s.Store, src.Session) {
		return job{}, false // with no stamp, as a hook may yet fire in it
	}
	if !s.rules.allow(src) {
		if !archive.Forgotten(s.Store, src.Session) { // the user may lift that by hand
			s.stamps[st.Path] = st
		}
		return job{}, false
	}
	j := job{Source: src, stamp: st, modified: modified(src)}
	j.stamp.Session = hash(src.Session)
	for _, file := range src.Files {
		j.size += file.Info.Size()
	}
	return j, true
}

// settle puts in order the changed folders that no capture has: their
// transcripts may be gone, or on another machine.
func (s *sweep) settle(ctx context.Context) {
	for _, id := range s.changed {
		if _, done := s.stamps[folderKey(id)]; done || ctx.Err() != nil {
			continue
		}
		switch err := archive.Settle(ctx, s.Store, id); {
		case err == nil:
			s.stamps[folderKey(id)] = s.folderStamp(id)
		case ctx.Err() == nil && !errors.Is(err, archive.ErrForgotten):
			s.Warn(err)
		}
	}
}
