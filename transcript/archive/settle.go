package archive

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/transcript/store"
)

const (
	// crowd is how many segments or parts a session has before they are merged.
	crowd = 32
	// smallSize is where a segment's file outgrows the waste of its last disk
	// block. A larger one is never merged, which bounds the work of a merge.
	smallSize = 256 << 10
)

// Settle puts a session's folder in order, as it must be after files have been
// copied into it, or a redaction into the store. It overwrites redacted secrets,
// lists again the segments whose part is lost, merges small ones if they crowd,
// and removes superseded files once their successors have been read and found
// whole. A folder that is in order is not written to.
func Settle(ctx context.Context, s store.Store, id string) error {
	_, err := settled(ctx, s, id, nil)
	return err
}

// settled is Settle after change, if that is set, under the same lock.
func settled(ctx context.Context, s store.Store, id string, change func(*Writer, Session) error) (Session, error) {
	w := &Writer{Store: s, Thorough: true}
	st, err := w.begin(ctx, Source{Session: id})
	if err != nil {
		return Session{}, err
	}
	defer st.unlock()
	session := st.session
	if change != nil {
		if err := change(w, session); err != nil {
			return session, err
		}
		if session, err = session.reload(false); err != nil {
			return session, err
		}
	}
	if session.unsettled() || session.crowded(nil) || session.unsearched(s) {
		return w.settle(ctx, session, Source{})
	}
	return session, nil
}

// reload returns the session as its folder now has it, or after an error as it was.
func (s Session) reload(check bool) (Session, error) {
	now, err := loadFolder(s.dir, check)
	if err != nil {
		return s, err
	}
	now.redactions = s.redactions
	return now, nil
}

func (s Session) unsettled() bool { return s.surplus() || len(s.Damage()) > 0 }

// surplus reports files that a union of stores, or a kill, has left needless.
func (s Session) surplus() bool {
	return len(s.leftover) > 0 || len(s.supersededParts()) > 0 || s.misstated()
}

func (s Session) supersededParts() (names []string) {
	for _, p := range s.parts {
		if s.isSuperseded(p.name) {
			names = append(names, p.name)
		}
	}
	return names
}

// used returns the names of the segments from which generations are read.
func (s Session) used() map[string]bool {
	names := map[string]bool{}
	for _, g := range s.chains() {
		for _, p := range g.pieces {
			if p.seg != nil {
				names[p.seg.name()] = true
			}
		}
	}
	return names
}

// misstated reports whether the parts in force list other segments than those
// that are read.
func (s Session) misstated() bool {
	if len(s.supersedes) == 0 {
		return len(s.adopted) > 0
	}
	for _, g := range s.chains() {
		if slices.ContainsFunc(g.pieces, func(p piece) bool { return p.seg != nil && (p.seg.superseded || !p.exact() && !p.lost()) }) {
			return true
		}
	}
	used := s.used()
	return len(s.adopted) > 0 || slices.ContainsFunc(s.segments, func(seg *segment) bool { return !seg.superseded && !used[seg.name()] })
}

// crowded reports whether a merge is due once a capture has added segments. It
// has to save a good share of files, or a long session would merge every time.
func (s Session) crowded(added []segment) bool {
	if len(s.parts)+min(len(added), 1) > crowd {
		return true
	}
	if len(s.segments)+len(added) <= crowd {
		return false
	}
	saved := 0
	for _, g := range s.chains() {
		for i := 1; i < len(g.pieces); i++ {
			if before := g.pieces[i-1]; before.small() && !before.last().fork && g.pieces[i].small() {
				saved++
			}
		}
	}
	return saved >= crowd/2
}

func (p piece) small() bool { return !p.lost() && p.end()-p.start() < smallSize }

// merge follows a capture, and so reads only the segments that it joins. What
// it has no time for is left to the next.
func (w *Writer) merge(ctx context.Context, session Session) error {
	session, err := session.reload(false)
	if err == nil {
		_, err = w.settle(ctx, session, Source{})
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// settle is Settle with the lock held, and with src to mend what is lost. Even
// with an error it returns the session as it then is.
func (w *Writer) settle(ctx context.Context, session Session, src Source) (_ Session, err error) {
	unsearched := session.unsearched(w.Store)
	if len(session.segments) > 0 && (w.Thorough || unsearched || session.surplus()) {
		if session, err = session.reload(true); err != nil {
			return session, err
		}
	}
	if !unsearched && !session.unsettled() && !session.crowded(nil) && !session.torn(src) {
		return session, nil
	}
	cures, done := w.cures(ctx, session, src)
	defer done()
	found, err := w.search(ctx, session, cures)
	if err != nil {
		return session, err
	}
	if len(cures)+len(found.tainted)+len(found.seams)+len(session.replaceable(src)) > 0 || session.misstated() || session.crowded(nil) {
		if err := w.checkpoint(ctx, session, src, cures, found); err != nil {
			return session, err
		}
	}
	session, err = session.removeSuperseded(len(session.uncured(cures)) == 0)
	return session, errors.Join(err, found.damage)
}

// uncured returns the lost pieces that cures do not mend.
func (s Session) uncured(cures map[string]cure) (left []piece) {
	for _, g := range s.chains() {
		for _, p := range g.pieces {
			if p.lost() && !cures[g.ID].covers(p) {
				left = append(left, p)
			}
		}
	}
	return left
}

// replaceable returns the unreadable parts, if all that they can have listed is
// accounted for: no segment is astray, and the host's files are there to capture.
func (s Session) replaceable(src Source) (names []string) {
	for _, problem := range s.unreadable {
		if name := filepath.Base(problem.Path); s.isSuperseded(name) || len(s.unlisted) == 0 && len(src.Files) > 0 && len(s.Files) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// removeSuperseded erases the superseded files that nothing is read from, and
// returns the session that is left. Segments go first: a part that has lost them
// does no harm. Unless all is whole, an unlisted segment may be the last copy.
func (s Session) removeSuperseded(whole bool) (Session, error) {
	s, err := s.reload(false)
	if err != nil || s.misstated() {
		return s, err
	}
	var names []string
	if whole {
		names = s.leftover
	}
	used := s.used()
	for _, seg := range s.segments {
		if name := seg.name(); seg.superseded && !used[name] {
			names = append(names, name)
		}
	}
	for _, problem := range s.unreadable {
		if name := filepath.Base(problem.Path); s.isSuperseded(name) {
			names = append(names, name)
		}
	}
	if names = append(names, s.supersededParts()...); len(names) == 0 {
		return s, nil
	}
	removeErr := s.remove(names)
	s, err = s.reload(false)
	return s, errors.Join(removeErr, err)
}
