package retro

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/carryover/carryover/bench/internal/replay"
	"github.com/carryover/carryover/bench/retro/internal/facts"
	"github.com/carryover/carryover/bench/retro/internal/peer"
	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/transcript"
)

var errNoConversation = errors.New("it holds no record of a conversation")

// Options is what a measurement depends on besides the transcripts.
type Options struct {
	Executable string    // how digests name carryover, which adds to their size
	Installed  time.Time // zero if the hooks are not installed

	Peer        string   // a shell command, or "" for none
	PeerEnv     []string // all that it gets besides a scratch home
	PeerTimeout time.Duration

	Progress func(done, total int64) // may be nil
}

// measurement is one Run.
type measurement struct {
	Options
	peer   peer.Peer
	seen   map[string]bool // the boundaries that are counted
	trials []trial
}

// Run measures every compaction of the sources. One that cannot be read is
// named in the report. The error is ctx's, if it ends first.
func Run(ctx context.Context, sources []Source, o Options) (Report, error) {
	m := measurement{Options: o, peer: peer.Peer{Command: o.Peer, Env: o.PeerEnv, Timeout: o.PeerTimeout}, seen: map[string]bool{}}
	var done, total int64
	for _, src := range sources {
		total += src.Size
	}
	unread := []Unread{}
	for _, src := range sources {
		advance := func(share float64) {
			if o.Progress != nil {
				o.Progress(done+int64(share*float64(src.Size)), total)
			}
		}
		advance(0)
		err := m.measure(ctx, src, advance)
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		}
		if err != nil {
			unread = append(unread, Unread{src.Name, printable(err.Error())})
		}
		done += src.Size
	}
	r := m.report()
	r.Transcripts, r.Unread = len(sources)-len(unread), unread
	return r, nil
}

// measure adds all of a source's compactions, or after an error none.
func (m *measurement) measure(ctx context.Context, src Source, advance func(share float64)) error {
	src, outline, err := src.outline(ctx)
	if err != nil {
		return err
	}
	if outline.Counts.Records == outline.Counts.Unknown && outline.Size+int64(outline.Counts.Torn) > 0 {
		return errNoConversation
	}
	counts := func(c transcript.Compaction) bool {
		return !c.Inherited && c.Summary != "" && !m.seen[c.UUID]
	}
	if !slices.ContainsFunc(outline.Compactions, counts) {
		return nil
	}
	var texts map[int64]added
	if err := src.read(func(r io.Reader) (err error) { texts, err = m.replay(ctx, r, outline, counts, advance); return err }); err != nil {
		return err
	}
	claims := map[int64][]facts.Claim{}
	for offset, t := range texts {
		claims[offset] = t.claims
	}
	var trials []trial
	project := transcript.Project(outline.Cwd)
	err = src.read(func(r io.Reader) error {
		return facts.Read(ctx, r, claims, func(w facts.Window) {
			t := texts[w.Boundary].score(w)
			t.source, t.project = src.Name, project
			trials = append(trials, t)
		})
	})
	if err != nil {
		return err
	}
	for _, t := range texts {
		m.seen[t.UUID] = t.UUID != ""
	}
	m.trials = append(m.trials, trials...)
	return nil
}

// added is what each tool would have added after one compaction.
type added struct {
	transcript.Compaction
	boundary     int // as `digest --boundary` counts
	digest, peer string
	peerErr      error
	claims       []facts.Claim
}

// replay returns what was added after the compactions that count, by their offsets.
func (m *measurement) replay(ctx context.Context, r io.Reader, o transcript.Outline, counts func(transcript.Compaction) bool, advance func(float64)) (texts map[int64]added, err error) {
	stage, err := replay.Open(r, o, m.Executable)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stage.Close()) }()
	texts = map[int64]added{}
	// The hook prints only text, so a second ledger gives the items behind it.
	var ledger digest.Ledger
	for i, c := range o.Compactions {
		if !counts(c) {
			continue
		}
		reply, err := stage.Compact(c)
		if err = cmp.Or(err, ledger.Follow(ctx, stage.Copy, stage.Size), ctx.Err()); err != nil {
			return nil, err
		}
		t := added{Compaction: c, boundary: len(o.Compactions) - i, digest: reply.Context}
		for _, item := range ledger.Digest(digest.Options{Summary: c.Summary, Program: m.Executable}).Items {
			t.claims = append(t.claims, facts.Claim{Quote: item.Quote, Command: item.Command, Status: item.Status})
		}
		if m.Peer != "" {
			t.peer, t.peerErr = m.peer.Run(ctx, stage)
		}
		texts[c.Offset] = t
		advance(float64(c.Offset) / float64(o.Size))
	}
	return texts, nil
}
