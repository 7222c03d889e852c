package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// lockPatience keeps one stopped process from holding up all other sessions.
const lockPatience = 15 * time.Second

// Result says what a capture did for one session.
type Result struct {
	Session  string
	Project  string
	Path     string // the Source's
	Changed  bool   // the archive has something that it had not
	Bytes    int64  // read from the source and stored
	Stored   int64  // their compressed size
	Complete bool   // no file was cut short by the context or by an error
}

// Capture adds what is new in one session, durably. If ctx ends first, what was
// read by then is kept and the result is not Complete.
func Capture(ctx context.Context, s store.Store, src Source, now time.Time) (Result, error) {
	w := Writer{Store: s}
	err := w.Add(ctx, src, now)
	results, commitErr := w.Commit()
	if len(results) == 0 {
		return Result{Session: src.Session, Path: src.Path}, errors.Join(err, commitErr)
	}
	return results[0], errors.Join(err, commitErr)
}

// Writer captures many sessions, and waits for the disk once for all of them.
// It holds each session's lock from Add to Commit, so commit often.
type Writer struct {
	Store store.Store
	// Thorough compares all that is archived with its source. Otherwise the
	// work follows the new bytes alone, and an edit in the middle of a large
	// file that keeps every length is left for a thorough capture to find. So is
	// a segment whose bytes have changed on the disk.
	Thorough bool
	// Progress, if set, is told how many more bytes have been stored.
	Progress func(bytes int64)

	encoders [2]*zstd.Encoder // for little and for much
	raw      []byte
	packed   []byte
	pending  []*staging
}

// Add stages what is new in a session. It waits some seconds for the session's
// lock, unless it holds others: then it fails with store.ErrLocked at once, and
// the caller commits and tries again. A file that cannot be read is named in
// the error, and the other files are still staged.
func (w *Writer) Add(ctx context.Context, src Source, now time.Time) error {
	st, err := w.begin(ctx, src)
	if err != nil {
		return err
	}
	var unread error
	if w.Thorough || st.session.unsettled() || st.session.unsearched(w.Store) || st.session.torn(src) {
		if st.session, err = w.settle(ctx, st.session, src); err != nil && ctx.Err() == nil {
			unread, st.result.Complete = err, false
		}
		// Unless the archive is redacted as the source will be, the two would differ.
		if ctx.Err() != nil || err != nil && st.session.redactions.ID() != "" && !errors.Is(err, errUnredactable) {
			src.Files, st.result.Complete = nil, false
		}
	}
	for _, file := range src.Files {
		err := w.addFile(ctx, st, file, now)
		if _, ok := errors.AsType[sourceError](err); ok {
			unread, st.result.Complete = errors.Join(unread, err), false
		} else if err != nil {
			return errors.Join(err, st.abandon())
		}
	}
	if err := st.stagePart(src, now); err != nil {
		return errors.Join(err, st.abandon())
	}
	if st.session.crowded(st.segments) {
		st.merge = func() error { return w.merge(ctx, st.session) }
	}
	w.pending = append(w.pending, st)
	return unread
}

// sourceError is a failure to read, as opposed to one to write.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

func (w *Writer) begin(ctx context.Context, src Source) (*staging, error) {
	var patience time.Duration
	if len(w.pending) == 0 {
		if err := w.Store.Create(); err != nil {
			return nil, err
		}
		patience = lockPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unlock, err := w.Store.Lock(ctx, lockName(src.Session))
	if err != nil {
		return nil, err
	}
	session, err := load(w.Store, src.Session)
	if err == nil && Forgotten(w.Store, src.Session) {
		err = fmt.Errorf("session %s was %w", session.ID, ErrForgotten)
	}
	if err == nil {
		session.redactions, err = w.Store.Redactions()
	}
	if err == nil {
		err = session.rollBack()
	}
	if err != nil {
		unlock()
		return nil, err
	}
	result := Result{Session: session.ID, Project: session.Project, Path: src.Path, Complete: true}
	return &staging{store: w.Store, session: session, result: result, unlock: unlock}, nil
}

func (w *Writer) addFile(ctx context.Context, st *staging, file SourceFile, now time.Time) error {
	held, known := st.session.File(file.Name)
	if known && !w.Thorough && held.Newest().Size == file.Info.Size() && held.Newest().Modified.Equal(file.Info.ModTime()) {
		return nil
	}
	if ctx.Err() != nil {
		st.result.Complete = false
		return nil
	}
	f, src, err := openSource(file, now)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return sourceError{err}
	}
	defer f.Close()

	src = src.redacted(st.session.redactions)
	p := w.match(held, src)
	if p.current {
		return nil
	}
	c := cutter{Writer: w, staging: st, src: src, next: segment{File: file.Name, Rewrite: p.rewrite, Modified: src.modified}}
	if p.rewrite {
		c.replaces = held.Newest().last().Key
		if err := c.share(p.base); err != nil {
			return err
		}
	} else if len(p.base) > 0 {
		tip := p.base[len(p.base)-1]
		c.follow(tip.last().generation, tip.last().rewrite, mark{Key: tip.last().Key, End: tip.end(), CRC: tip.crc})
	}
	// An empty file still gets one segment, and so does a new generation
	// whose time is up.
	for c.next.Start < src.size && ctx.Err() == nil || c.next.After == "" {
		if err := c.cut(ctx); err != nil {
			return err
		}
	}
	st.result.Complete = st.result.Complete && c.next.Start == src.size
	return nil
}

func openSource(file SourceFile, now time.Time) (*transcript.Content, live, error) {
	f, err := transcript.Open(file.Path)
	if err != nil {
		return nil, live{}, err
	}
	info, err := f.Stat()
	if err == nil && !os.SameFile(info, file.Info) {
		// Replaced since it was listed: fine, unless by a link.
		if again, _ := os.Lstat(file.Path); again == nil || !os.SameFile(info, again) {
			err = fmt.Errorf("%s was replaced while it was being opened", file.Path)
		}
	}
	var size int64
	if err == nil {
		size, err = f.Size()
	}
	if err != nil {
		return nil, live{}, errors.Join(err, f.Close())
	}
	modified := info.ModTime()
	if modified.After(now.Add(time.Minute)) || modified.Unix() < 0 { // a wrong clock must not fix a session's age
		modified = now
	}
	return f, live{ReaderAt: f, size: size, modified: modified.UTC()}, nil
}

func (w *Writer) buffer() []byte {
	if w.raw == nil {
		w.raw = make([]byte, lookBack+frameSize)
	}
	return w.raw
}
