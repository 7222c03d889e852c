package digest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"path"
	"slices"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/flat"
	"github.com/carryover/carryover/transcript/store"
)

// ledgerFormat changes whenever the folding does, so that old ledgers are rebuilt.
const ledgerFormat = "carryover ledger 2\n"

var errLedgerFormat = errors.New("not a ledger of this release")

// Ledger is the working state folded from a session's records so far. The zero
// value is empty, and its size is bounded whatever the transcript's.
type Ledger struct {
	cursor transcript.Cursor
	facts  ledger.Ledger
	gap    int64 // bytes of the transcript that were jumped over
}

// Advance folds the records of r, which continues the transcript at l.Offset.
// It stops before a half-written last line, which the next call picks up.
func (l *Ledger) Advance(ctx context.Context, r io.Reader) error {
	l.cursor.Prepare, l.cursor.Terse = l.facts.Prepare, true
	return l.cursor.Advance(ctx, r, l.facts.Fold)
}

// Follow folds what a file of that size has gained. If the file shrank or was
// rewritten, the ledger keeps what it had.
func (l *Ledger) Follow(ctx context.Context, f io.ReaderAt, size int64) error {
	l.cursor.Prepare, l.cursor.Terse = l.facts.Prepare, true
	return l.cursor.Follow(ctx, f, size, l.facts.Fold)
}

// Inherit starts an empty ledger with what a fork's ancestors knew up to the
// fork. For any other transcript it does nothing.
func (l *Ledger) Inherit(ctx context.Context, path string) (err error) {
	for _, ancestor := range transcript.Ancestors(ctx, path) {
		f, openErr := store.Open(ancestor.Path)
		if err = errors.Join(err, openErr); openErr == nil {
			err = errors.Join(err, l.Follow(ctx, f, ancestor.Size), f.Close())
			l.cursor.Jump(0)
		}
	}
	return err
}

// Skip jumps ahead to offset, for want of time. The digest then says so, and
// keeps only the person's words from before, since all else may be outdated.
func (l *Ledger) Skip(offset int64) {
	f := l.facts
	l.facts = ledger.Ledger{Now: f.Now, Root: f.Root, Cwd: f.Cwd, Boundary: f.Boundary, Said: f.Said}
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

// Folders returns the folders of the files most recently in use, newest first.
func (l *Ledger) Folders(limit int) (list []string) {
	for _, t := range slices.Backward(l.facts.Touches) {
		if dir := path.Dir(t.Path); len(list) < limit && t.Window >= l.facts.Now.Window-1 && l.facts.InProject(t.Path) && !slices.Contains(list, dir) {
			list = append(list, dir)
		}
	}
	return list
}

// savedLedger has exported fields for package flat alone.
type savedLedger struct {
	Cursor []byte
	Facts  ledger.Ledger
	Gap    int64
}

// MarshalBinary saves the ledger as a cache, which other releases may refuse.
func (l *Ledger) MarshalBinary() ([]byte, error) {
	cursor, err := l.cursor.MarshalBinary()
	b := flat.Append(append(make([]byte, 0, 256<<10), ledgerFormat...), &savedLedger{cursor, l.facts.Masked(), l.gap})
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
	*l = Ledger{cursor, saved.Facts, saved.Gap}
	return nil
}
