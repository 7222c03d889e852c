package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

// The gate's files lie in the session's folder "gate". The first two are caches.
const (
	positionFile = "position"
	debtsFile    = "debts"
	claimFile    = "nudged"   // whoever creates it may nudge
	askedFile    = "asked"    // the items of the nudge, until the reply is read
	answeredFile = "answered" // whoever creates it tells the person what was kept

	gateVersion = 1
	maxGateFile = 1 << 20
)

// savedDebts is the file "debts".
type savedDebts struct {
	Version int `json:"v"`
	Debts
}

// Stop is one stop of a session, with what the gate needs of the hook around it.
type Stop struct {
	Capturer   capture.Capturer
	Session    string
	Transcript string
	Memory     string // the folder of the host's memory files
	LastReply  string
	// Bounds has those of the Situation that the payload gives.
	Bounds Situation

	// The functions are called only when there is news.
	Project func() string
	Mode    func() Mode
	// Reconcile reads the memory files, and reports whether it finished.
	Reconcile func(ctx context.Context, wrote []string) bool
	// Late returns the digest that the newest compaction should have got, if any.
	// deliver reports whether this process is the one to hand it over.
	Late func(ctx context.Context) (text string, deliver func() bool)
	// Lessons reports whether a lesson from this session would outlive it, and
	// Learn verifies and keeps those in a reply.
	Lessons func() bool
	Learn   func(ctx context.Context, reply string) []notes.Note
	Record  func(journal.Entry)
	Warn    func(error)
	Debug   func(reason string)
}

// Outcome is what the gate has to say. The zero value is silence.
type Outcome struct {
	Nudge  string // for the agent, which then goes on
	Client string // the host's version, with a Nudge
	Kept   []notes.Note
	Failed bool // a note could not be stored
}

func (h *Stop) path(name string) string {
	return filepath.Join(h.Capturer.Store.SessionDir(h.Session), "gate", name)
}

// Offset returns how far the gate has read the transcript.
func (h *Stop) Offset() int64 { return h.position().Offset }

// SawNoMiss reports whether each boundary up to Offset had its digest.
func (h *Stop) SawNoMiss() bool {
	position := h.position()
	return position.Offset > 0 && !position.Owing && !h.nudged()
}

// Run is the gate. It runs after every turn, so when there is no news it reads
// the new bytes and one line of state, and neither config.yaml nor any note.
func (h *Stop) Run(ctx context.Context) (r Outcome, err error) {
	path := h.Transcript
	if h.Bounds.Continuing {
		if r, answered := h.readReply(ctx, path); answered {
			return r, nil
		}
	}
	position := h.position()
	before, memory := position, h.Memory
	news := h.readNews(ctx, &position, path)
	position.Memory = notes.Stamp(memory)
	if !news.Empty() || position.Owing || position.Memory != before.Memory || news.Restarted && before.Offset > 0 {
		r, err = h.settle(ctx, path, news, &position, position.Memory != before.Memory)
	}
	if position != before && err == nil {
		err = h.savePosition(position, before == Position{})
	}
	return r, err
}

func (h *Stop) position() Position {
	data, _ := store.ReadFile(h.path(positionFile), maxGateFile) // without it we start at the top
	return ParsePosition(data)
}

func (h *Stop) nudged() bool {
	_, err := os.Lstat(h.path(claimFile))
	return err == nil
}

func (h *Stop) readNews(ctx context.Context, position *Position, path string) (news News) {
	f, err := store.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return news
	}
	if err == nil {
		defer f.Close()
		var info fs.FileInfo
		if info, err = f.Stat(); err == nil {
			news, err = position.Advance(ctx, f, info.Size())
		}
	}
	h.Warn(err)
	return news
}

// savePosition overwrites the line in place, which costs a fraction of a rename.
func (h *Stop) savePosition(position Position, first bool) error {
	path := h.path(positionFile)
	if first {
		return h.Capturer.Store.WriteCache(path, position.Bytes())
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(position.Bytes())
	return errors.Join(err, f.Close())
}

// settle folds the news into the session's debts, reconciles, and nudges if
// every bound allows it. An error means that the news was not saved.
func (h *Stop) settle(ctx context.Context, path string, news News, position *Position, memoryChanged bool) (r Outcome, err error) {
	var saved savedDebts
	old, _ := store.ReadFile(h.path(debtsFile), maxGateFile)
	if intact := json.Unmarshal(old, &saved) == nil && saved.Version == gateVersion; !intact || news.Restarted {
		saved = savedDebts{Version: gateVersion}
		if !intact && position.Owing { // they are lost, and the transcript has them
			*position = Position{Memory: position.Memory}
			news = h.readNews(ctx, position, path)
		}
	}
	debts := &saved.Debts
	debts.Fold(news, h.Memory)
	if memoryChanged || len(debts.Wrote) > 0 {
		if !h.Reconcile(ctx, debts.Wrote) {
			position.Memory++ // so that the next Stop tries again
		}
	}
	if h.nudged() {
		*debts = Debts{Through: debts.Through}
	} else if debts.Owing() {
		r = h.consider(ctx, path, debts, cmp.Or(h.LastReply, news.Reply))
	}
	position.Owing = debts.Owing()
	data, err := json.Marshal(saved)
	if err == nil && !slices.Equal(data, old) {
		err = h.Capturer.Store.WriteCache(h.path(debtsFile), data)
	}
	return r, err
}
