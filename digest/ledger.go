package digest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/flat"
)

// ledgerFormat changes whenever the folding does, so that old ledgers are rebuilt.
const ledgerFormat = "carryover ledger 4\n"

var errLedgerFormat = errors.New("not a ledger of this release")

// Ledger is the working state folded from a session's records so far. The zero
// value is empty, and its size is bounded whatever the transcript's.
type Ledger struct {
	cursor  transcript.Cursor
	facts   ledger.Ledger
	lessons lessons
	parent  transcript.File // of a fork
	gap     int64           // bytes of the transcript that were jumped over
}

// Advance folds the records of r, which continues the transcript at l.Offset.
// It stops before a half-written last line, which the next call picks up.
func (l *Ledger) Advance(ctx context.Context, r io.Reader) error {
	l.cursor.Terse = true
	return l.cursor.Advance(ctx, r, l.fold)
}

// Follow folds what a file of that size has gained. If the file shrank or was
// rewritten, the ledger keeps what it had.
func (l *Ledger) Follow(ctx context.Context, f io.ReaderAt, size int64) error {
	l.cursor.Terse = true
	return l.cursor.Follow(ctx, f, size, l.fold)
}

func (l *Ledger) fold(r *transcript.Record) {
	if l.facts.Fold(r); r.Kind == transcript.Summary {
		l.addSummary(r.Text, r.Offset)
	}
}

// Inherit starts an empty ledger with what a fork's ancestors knew up to the
// fork. For any other transcript it does nothing.
func (l *Ledger) Inherit(ctx context.Context, path string) (err error) {
	for _, ancestor := range transcript.Ancestors(ctx, path) {
		f, openErr := transcript.Open(ancestor.Path)
		if err = errors.Join(err, openErr); openErr == nil {
			err = errors.Join(err, l.Follow(ctx, f, ancestor.Size))
			_, verifyErr := l.Verify(ctx, io.NewSectionReader(f, 0, ancestor.Size)) // those lessons are the ancestor's to keep
			err, l.parent = errors.Join(err, verifyErr, f.Close()), ancestor
			l.cursor.Jump(0)
		}
	}
	return err
}

// Skip jumps ahead to offset, for want of time. The digest then says so, and
// keeps only the person's words from before, since all else may be outdated.
func (l *Ledger) Skip(offset int64) {
	f := l.facts
	l.facts = ledger.Ledger{Now: f.Now, Root: f.Root, Cwd: f.Cwd, Boundary: f.Boundary, Delegated: f.Delegated, Acted: true, Said: f.Said}
	l.facts.Now.Turn++
	l.gap += offset - l.Offset()
	l.cursor.Jump(offset)
}

// Offset returns how far into its transcript the ledger has come.
func (l *Ledger) Offset() int64 { return l.cursor.Offset() }

// Counts says what became of the lines read so far.
func (l *Ledger) Counts() transcript.Counts { return l.cursor.Counts() }

// Boundary returns the uuid of the boundary above the window that a digest is
// about, or "" for the first window.
func (l *Ledger) Boundary() string { return l.facts.Boundary }

// Progress counts the prompts and finished calls so far. Unlike Offset, it does
// not move with the client's bookkeeping.
func (l *Ledger) Progress() int { return l.facts.Now.Turn + l.facts.Now.Call }

// Cwd returns the folder in which the agent last stood.
func (l *Ledger) Cwd() string { return filepath.FromSlash(l.facts.Cwd) }

// Headless reports whether, by the transcript, a program drives the host.
func (l *Ledger) Headless() bool { return l.facts.Headless }

// Folders returns the folders of the files most recently in use, newest first.
func (l *Ledger) Folders(limit int) (list []string) {
	for _, f := range slices.Backward(l.facts.Files) {
		if dir := path.Dir(f.Path); len(list) < limit && l.facts.InProject(f.Path) && !slices.Contains(list, dir) {
			list = append(list, dir)
		}
	}
	return list
}

// savedLedger has exported fields for package flat alone.
type savedLedger struct {
	Cursor  []byte
	Facts   ledger.Ledger
	Lessons lessons
	Parent  transcript.File
	Gap     int64
}

// MarshalBinary saves the ledger as a cache, which other releases may refuse.
func (l *Ledger) MarshalBinary() ([]byte, error) {
	cursor, err := l.cursor.MarshalBinary()
	facts := l.facts
	facts.ClosingSummary, facts.Question = redact.Clean(facts.ClosingSummary), ""
	// Only this matters of a question. Masked, it could seem to ask for the secret that it held.
	if redact.AsksForSecret(l.facts.Question) {
		facts.Question = "What is the password?"
	}
	b := flat.Append(append(make([]byte, 0, 256<<10), ledgerFormat...), &savedLedger{cursor, facts, l.lessons, l.parent, l.gap})
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)), err
}

// UnmarshalBinary restores a saved ledger. After an error the ledger is empty.
func (l *Ledger) UnmarshalBinary(data []byte) error {
	*l = Ledger{}
	end := len(data) - crc32.Size
	if end < len(ledgerFormat) || !bytes.HasPrefix(data, []byte(ledgerFormat)) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return errLedgerFormat
	}
	var saved savedLedger
	var cursor transcript.Cursor
	if err := errors.Join(flat.Read(string(data[len(ledgerFormat):end]), &saved), cursor.UnmarshalBinary(saved.Cursor)); err != nil {
		return err
	}
	*l = Ledger{cursor, saved.Facts, saved.Lessons, saved.Parent, saved.Gap}
	return nil
}
