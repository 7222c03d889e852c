package gate

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript"
)

const (
	positionFormat = "gate1"
	sealLength     = 256
	// maxUnread bounds one read, as when a long session is first met.
	maxUnread = 32 << 20
)

// Position is all that an idle Stop loads and saves. The zero value stands at
// the start of a transcript.
type Position struct {
	Offset int64
	Memory uint64 // the notes.Stamp of the memory folder when it was last read
	Owing  bool   // the session's Debts are worth loading
	seal   uint64 // of the bytes before Offset
}

// News is what a transcript gained.
type News struct {
	// Restarted says that the file was read from the top, so that earlier Debts are void.
	Restarted bool
	Version   string // of the client
	Reply     string // the agent's last words, if the transcript ends in them
	events    []event
}

// Empty reports whether there is nothing for Debts to fold.
func (n News) Empty() bool { return len(n.events) == 0 }

// Advance reads what a file of that size has gained. It stops before a
// half-written last line, and does not wait for it.
func (p *Position) Advance(ctx context.Context, f io.ReaderAt, size int64) (News, error) {
	var news News
	if p.Offset == 0 || p.Offset > size || p.seal != seal(f, p.Offset) {
		p.Offset, news.Restarted = 0, true
	}
	if size-p.Offset > maxUnread {
		p.Offset = size - maxUnread
		news.events = append(news.events, event{kind: skipped, offset: p.Offset - 1})
	}
	var c transcript.Cursor
	var err error
	if c.Jump(p.Offset); size > p.Offset {
		err = c.Advance(ctx, io.NewSectionReader(f, p.Offset, size-p.Offset), news.add)
		p.Offset, p.seal = c.Offset(), seal(f, c.Offset())
	}
	return news, err
}

func seal(f io.ReaderAt, offset int64) uint64 {
	buf := make([]byte, min(offset, sealLength))
	n, _ := f.ReadAt(buf, offset-int64(len(buf))) // a short read gives another sum, as it should
	return sum(buf[:n])
}

func sum(data []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(data) // it cannot fail
	return h.Sum64()
}

// Bytes returns the position as one line. Its length is fixed and it ends in a
// checksum, so that it can be overwritten in place.
func (p Position) Bytes() []byte {
	owing := 0
	if p.Owing {
		owing = 1
	}
	line := fmt.Appendf(nil, "%s %016x %016x %016x %x", positionFormat, p.Offset, p.seal, p.Memory, owing)
	return fmt.Appendf(line, " %016x\n", sum(line))
}

// ParsePosition reads Bytes. Anything else gives the zero Position.
func ParsePosition(data []byte) Position {
	fields := strings.Fields(string(data))
	if len(fields) != 6 {
		return Position{}
	}
	number := func(i int) uint64 {
		n, _ := strconv.ParseUint(fields[i], 16, 64) // the comparison below notices
		return n
	}
	p := Position{Offset: int64(number(1)), seal: number(2), Memory: number(3), Owing: number(4) == 1}
	if p.Offset < 0 || string(p.Bytes()) != string(data) {
		return Position{}
	}
	return p
}
