// Package synth writes transcripts of any size for benchmarks.
//
// Made-up ones follow the mix of 65 MB of public transcripts: how often each
// kind of record occurs, and the median and mean size of what it holds.
package synth

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"time"
)

// Session is a made-up conversation that is being written.
type Session struct {
	out     *bufio.Writer
	rand    *rand.Rand
	text    *text
	id, cwd string
	parent  string
	now     time.Time
	line    []byte
	written int64
	window  int64 // where the last compaction was
}

// New starts a session. The same seed gives the same bytes.
func New(w io.Writer, id, cwd string, seed uint64) *Session {
	r := rand.New(rand.NewPCG(seed, 0))
	return &Session{out: bufio.NewWriterSize(w, 1<<20), rand: r, text: newText(r), id: id, cwd: cwd, parent: "null", now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
}

// Flush writes what is held back, and returns the first error in writing.
func (s *Session) Flush() error { return s.out.Flush() }

// Work adds the usual mix of records until the session has size bytes.
func (s *Session) Work(size int64) {
	const windowSize = 1 << 20
	kinds := [...]struct {
		count int // among the real records
		write func()
	}{
		{4433, s.progress}, {3088, s.thinking}, {2233, s.reply}, {2226, s.bash}, {1695, s.attachment}, {963, s.edit},
		{956, s.prompt}, {926, s.snapshot}, {882, s.system}, {843, s.read}, {733, s.lastPrompt}, {700, s.search},
	}
	total := 0
	for _, kind := range kinds {
		total += kind.count
	}
	for s.written < size {
		if s.written-s.window > windowSize && size-s.written > windowSize/2 {
			s.compact()
		}
		n := s.rand.IntN(total)
		for _, kind := range kinds {
			if n -= kind.count; n < 0 {
				kind.write()
				break
			}
		}
	}
}

// Exchange adds a prompt and its reply.
func (s *Session) Exchange(prompt, reply string) {
	s.user(strconv.Quote(prompt), "")
	s.assistant(`{"type":"text","text":` + strconv.Quote(reply) + `}`)
}

// Paste adds a prompt that holds a log of size bytes.
func (s *Session) Paste(size int) {
	s.user(`"Why does the import stop? Here is the log:\n`+s.text.log(size)+`"`, "")
}

// Failures adds n different commands that fail.
func (s *Session) Failures(n int) {
	for i := range n {
		s.command(fmt.Sprintf("go test ./%s%d/", s.text.word(), i), s.text.failure(), true)
	}
}

// Summary returns a summary of the usual length, as the inside of a JSON string.
func (s *Session) Summary() string { return s.text.prose(11_800) }

// size draws from the log-normal distribution with this median and mean.
func (s *Session) size(median, mean float64) int {
	sigma := math.Sqrt(2 * math.Log(mean/median))
	return int(min(median*math.Exp(sigma*s.rand.NormFloat64()), 50*mean))
}

func (s *Session) uuid() string {
	a, b := s.rand.Uint64(), s.rand.Uint64()
	return fmt.Sprintf(`"%08x-%04x-%04x-%04x-%012x"`, a>>32, uint16(a>>16), uint16(a), b>>48, b&(1<<48-1))
}

// raw writes one line.
func (s *Session) raw(parts ...string) {
	s.line = s.line[:0]
	for _, part := range parts {
		s.line = append(s.line, part...)
	}
	_, _ = s.out.Write(append(s.line, '\n')) // Flush reports it
	s.written += int64(len(s.line)) + 1
}

// record writes a line of the conversation, with its members in the client's order.
func (s *Session) record(kind, members string) {
	id := s.uuid()
	s.now = s.now.Add(time.Duration(s.rand.IntN(4000)) * time.Millisecond)
	s.raw(`{"parentUuid":`, s.parent, `,"isSidechain":false,"userType":"external","cwd":`, strconv.Quote(s.cwd), `,"sessionId":"`, s.id,
		`","version":"2.1.358","gitBranch":"main","slug":"quiet-amber-harbour","entrypoint":"cli",`, members, `,"type":"`, kind, `","uuid":`, id,
		`,"timestamp":"`, s.now.Format("2006-01-02T15:04:05.000Z"), `"}`)
	s.parent = id
}
