package capture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript/archive"
)

// expire removes whole sessions, the longest untouched first, while the archive
// is over a bound. It never removes the latest for room, which would only be
// captured again.
func (s *sweep) expire(ctx context.Context) {
	if s.rules.maxAge == 0 && s.rules.maxSize == 0 {
		return
	}
	sessions, err := archive.List(s.Store)
	s.try(err)
	var total int64
	if s.rules.maxSize > 0 {
		total = diskUse(s.Store.Path("archive"))
	}
	expired := map[uint64]bool{}
	for i, session := range slices.Backward(sessions) {
		tooBig := s.rules.maxSize > 0 && total > s.rules.maxSize && i > 0
		if ctx.Err() != nil || !tooBig && !s.tooOld(session) {
			continue
		}
		used := diskUse(s.Store.Path("archive", session.ID))
		if err := archive.Remove(ctx, s.Store, session.ID); err != nil {
			s.Warn(err)
			continue
		}
		total -= used
		expired[hash(session.ID)] = true
		s.summary.Expired++
	}
	for key, st := range s.stamps {
		if expired[st.Session] { // it stays out until its transcript changes
			st.Session = 0
			s.stamps[key] = st
		}
	}
}

// tooOld goes by the transcript too, which restore makes young again.
func (s *sweep) tooOld(session archive.Session) bool {
	if !session.Modified.Before(s.rules.oldest) {
		return false
	}
	info, err := os.Lstat(session.Source)
	return err != nil || info.ModTime().Before(s.rules.oldest)
}

// removeLeftovers clears the temporary files of writers that were killed.
func (s *sweep) removeLeftovers() {
	for _, dir := range []string{".", "spool", "cache", "forgotten"} {
		entries, _ := os.ReadDir(s.Store.Path(dir)) // no folder, no leftovers
		for _, entry := range entries {
			if ok, _ := filepath.Match(".tmp-*", entry.Name()); !ok {
				continue
			}
			if info, err := entry.Info(); err == nil && s.Now().Sub(info.ModTime()).Abs() > time.Hour {
				_ = os.Remove(s.Store.Path(dir, entry.Name())) // or next time
			}
		}
	}
}
