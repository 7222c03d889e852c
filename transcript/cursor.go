package transcript

import (
	"context"
	"hash/crc32"
	"io"
	"slices"
)

const (
	maxOpenCalls = 128
	maxPrompts   = 2048
	sealLength   = 512
)

// Cursor follows one conversation through its file. The zero value stands at
// the start. It can be saved with MarshalBinary, and its size is bounded.
type Cursor struct {
	// Prepare, if set, moves work off the goroutine that visits. It is called
	// with records as Scan would give them, in no order and several at a time.
	// If it returns a function, that visits the record in the place of visit.
	Prepare func(*Record) func(*Record)
	// Terse lets a successful Read or Edit come without its output and details,
	// which are most of what a scan would copy.
	Terse bool

	// Keep, if it is more than the usual limits, is how many bytes of one text,
	// argument or output stay whole.
	Keep int

	state cursorState
}

// cursorState has exported fields for package flat alone.
type cursorState struct {
	Offset   int64
	Seal     uint32 // the checksum of the bytes before Offset
	MidLine  bool   // the last record had no newline yet
	Counts   Counts
	Seen     seen
	Queue    queue
	Prompts  []int64 // the Seq of each prompt that still counts
	Open     []Call  // calls without a result
	Early    []earlyResult
	Main     bool // the file is a session's own, and not a subagent's
	Answered bool // the agent has replied at least once
	Chained  bool // records name their parents
	Thread   thread
	Named    bool // the person has given the session a title
	Rerooted bool // a record without a parent no longer means the conversation's start
}

// Offset returns the place in the file from which the Cursor goes on.
func (c *Cursor) Offset() int64 { return c.state.Offset }

// Counts says what became of the lines read so far.
func (c *Cursor) Counts() Counts { return c.state.Counts }

// Jump moves the Cursor to another offset, or another file of the same
// conversation. It still knows the records that it has seen.
func (c *Cursor) Jump(offset int64) {
	c.state.Offset, c.state.Seal, c.state.MidLine, c.state.Rerooted = offset, 0, false, true
}

// Follow reads what has been added to a file of that size since the last call.
// If the file shrank or was rewritten, it starts again from the top and passes
// on only the records that are new.
func (c *Cursor) Follow(ctx context.Context, f io.ReaderAt, size int64, visit func(*Record)) error {
	s := &c.state
	if s.Offset > size || s.Seal != 0 && s.Seal != seal(f, s.Offset) {
		c.Jump(0)
	}
	if s.Offset == size {
		return nil
	}
	err := c.Advance(ctx, io.NewSectionReader(f, s.Offset, size-s.Offset), visit)
	s.Seal = seal(f, s.Offset)
	return err
}

func seal(f io.ReaderAt, offset int64) uint32 {
	buf := make([]byte, min(offset, sealLength))
	n, _ := f.ReadAt(buf, offset-int64(len(buf))) // a short read gives another sum, as it should
	return crc32.ChecksumIEEE(buf[:n]) | 1
}

// Advance calls visit with each new record of the conversation in r, which
// stands at c.Offset. It stops before a half-written last line, which the next
// call picks up, and early if ctx ends.
func (c *Cursor) Advance(ctx context.Context, r io.Reader, visit func(*Record)) error {
	s := &c.state
	tail := &lastByte{r: r}
	start, first, last := s.Offset, int64(-1), int64(-1)
	f := follower{cursorState: s, visit: visit}
	end, counts, err := scan(ctx, tail, start, manner{c.Prepare, c.Terse, keep(c.Keep)}, func(r *Record) {
		if last = r.End; first < 0 {
			first = r.Offset
		}
		r.Host.client().follow(&f, r)
	})
	f.release()
	if end > start {
		if s.MidLine && first != start && counts.Blank > 0 {
			counts.Blank-- // that was only the last record's newline
		}
		s.MidLine = err == nil && counts.Torn == 0 && last == end && tail.b != '\n'
	}
	s.Offset, s.Seal = end, 0
	s.Counts.add(counts)
	return err
}

// follower is a Cursor during one Advance.
type follower struct {
	*cursorState
	visit func(*Record)
	// held is a message that only the records after it will explain, and heldHook what a hook added to it.
	held, heldHook *Record
}

// pass visits a record that has been admitted.
func (f *follower) pass(r *Record) {
	if r.prepared != nil {
		r.prepared(r)
	} else {
		f.visit(r)
	}
}

// lastByte remembers how a stream ended.
type lastByte struct {
	r io.Reader
	b byte
}

func (l *lastByte) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if n > 0 {
		l.b = p[n-1]
	}
	return n, err
}

// admit places a record in the conversation, or says that it is no part of it.
func (s *cursorState) admit(r *Record) bool {
	// Old clients wrote their subagents' records into the session's own file.
	if r.sidechain && s.Main {
		return false
	}
	if !s.Seen.add(r) {
		s.replayed(r)
		return false
	}
	if r.Kind == User || r.Kind == Agent {
		s.Main = !r.sidechain
	}
	s.Queue.apply(r)
	if r.Prompt {
		s.rewind(r)
	}
	s.Answered = s.Answered || r.Kind == Agent
	s.Chained = s.Chained || r.parent != 0
	s.Rerooted = s.Rerooted || r.Kind == Boundary
	r.Host.client().pair(s, r)
	if r.Kind == Boundary {
		s.keep(r)
	}
	if r.Title != "" {
		s.title(r)
	}
	for i, w := range r.Words {
		if r.sidechain && w.Personal() && w.Place != Rejection {
			r.Words[i].Place = Task
		}
	}
	return true
}

func (s *cursorState) replayed(r *Record) {
	if !r.sequel {
		s.Counts.Replayed++
	}
}

// keep finds the records that a boundary preserved.
func (s *cursorState) keep(r *Record) {
	for _, uuid := range r.Preserved {
		seq, known := s.Seen.seq(idOf(uuid))
		if n := len(r.kept); known && n > 0 && r.kept[n-1].To == seq {
			r.kept[n-1].To++
		} else if known {
			r.kept = append(r.kept, span{seq, seq + 1})
		}
	}
	if tail, known := s.Seen.seq(r.segment[1]); known {
		if head, known := s.Seen.seq(r.segment[0]); known {
			r.kept = append(r.kept, span{head, tail + 1})
		}
	}
}

// title lets no title of the host's making replace the person's.
func (s *cursorState) title(r *Record) {
	_, ours := s.Seen.seq(r.titleOf)
	if s.Named && !r.named || r.titleOf != 0 && !ours {
		r.Title = ""
	}
	s.Named = s.Named || r.named
}

// rewind notices a prompt that follows an earlier point than the last prompt
// did, or that starts the conversation anew. Parents that name no record are
// common, and mean nothing.
func (s *cursorState) rewind(r *Record) {
	parent, known := s.Seen.seq(r.parent)
	if known || r.root && (s.Chained || !s.Answered) && !s.Rerooted {
		if i, _ := slices.BinarySearch(s.Prompts, parent+1); i < len(s.Prompts) {
			r.Abandons, s.Prompts = s.Prompts[i], s.Prompts[:i]
		}
	}
	s.Prompts = newest(append(s.Prompts, r.Seq), maxPrompts)
}

// Unanswered returns the calls whose result is not in the file yet.
func (c *Cursor) Unanswered() []Call { return slices.Clone(c.state.Open) }

func newest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
