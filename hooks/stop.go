package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/internal/gate"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

// The gate's files lie in the session's folder "gate". The first two are caches.
const (
	gateFolder   = "gate"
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
	gate.Debts
}

// stop is the gate. It runs after every turn, so when there is no news it reads
// the new bytes and one line of state, and neither config.yaml nor any note.
func (h *hook) stop(ctx context.Context) (reply, error) {
	if !h.live() || h.agent != "" {
		return reply{}, nil
	}
	path, err := h.locate()
	if errors.Is(err, fs.ErrNotExist) { // a first turn can end before the client has written it
		h.debug(err.Error())
		path, err = h.transcript, nil
	}
	if path == "" {
		return reply{}, err
	}
	if h.continuing {
		if r, answered := h.readReply(ctx, path); answered {
			return r, nil
		}
	}
	position := h.position()
	before, memory := position, notes.MemoryFolder(path)
	news := h.readNews(ctx, &position, path)
	position.Memory = notes.Stamp(memory)
	var r reply
	if !news.Empty() || position.Owing || position.Memory != before.Memory || news.Restarted && before.Offset > 0 {
		r, err = h.settle(ctx, path, news, &position, position.Memory != before.Memory)
	}
	if position != before && err == nil {
		err = h.savePosition(position, before == gate.Position{})
	}
	return r, err
}

func (h *hook) position() gate.Position {
	data, _ := store.ReadFile(h.path(gateFolder, positionFile), maxGateFile) // without it we start at the top
	return gate.ParsePosition(data)
}

func (h *hook) nudged() bool {
	_, err := os.Lstat(h.path(gateFolder, claimFile))
	return err == nil
}

func (h *hook) readNews(ctx context.Context, position *gate.Position, path string) (news gate.News) {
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
	h.warn(err)
	return news
}

// savePosition overwrites the line in place, which costs a fraction of a rename.
func (h *hook) savePosition(position gate.Position, first bool) error {
	path := h.path(gateFolder, positionFile)
	if first {
		return h.Store.WriteCache(path, position.Bytes())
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
func (h *hook) settle(ctx context.Context, path string, news gate.News, position *gate.Position, memoryChanged bool) (r reply, err error) {
	var saved savedDebts
	old, _ := store.ReadFile(h.path(gateFolder, debtsFile), maxGateFile)
	if intact := json.Unmarshal(old, &saved) == nil && saved.Version == gateVersion; !intact || news.Restarted {
		saved = savedDebts{Version: gateVersion}
		if !intact && position.Owing { // they are lost, and the transcript has them
			*position = gate.Position{Memory: position.Memory}
			news = h.readNews(ctx, position, path)
		}
	}
	debts := &saved.Debts
	debts.Fold(news, notes.MemoryFolder(path))
	if memoryChanged || len(debts.Wrote) > 0 {
		if !h.reconcile(ctx, path, debts.Wrote, time.Second) {
			position.Memory++ // so that the next Stop tries again
		}
	}
	if h.nudged() {
		*debts = gate.Debts{Through: debts.Through}
	} else if debts.Owing() {
		r = h.consider(ctx, path, debts, cmp.Or(h.lastReply, news.Reply))
	}
	position.Owing = debts.Owing()
	data, err := json.Marshal(saved)
	if err == nil && !slices.Equal(data, old) {
		err = h.Store.WriteCache(h.path(gateFolder, debtsFile), data)
	}
	return r, err
}
