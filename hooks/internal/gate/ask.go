package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// asked is the file "asked": what the reply to a nudge is held against.
type asked struct {
	Version int       `json:"v"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`
	Offset  int64     `json:"offset"` // the transcript's size at the time
	Items   []Item    `json:"items"`
}

// consider nudges, if the session owes something and every bound allows it.
func (h *Stop) consider(ctx context.Context, path string, debts *Debts, lastReply string) Outcome {
	s := h.Bounds
	s.Mode, s.Asking = h.Mode(), Asks(lastReply)
	s.Owed = 1 // finding out is the costly part, so the other bounds go first
	if !h.allows(s) {
		return Outcome{}
	}
	kept, _ := notes.Latest(h.Capturer.Store, h.Project(), debts.quotes()...) // doctor reports a damaged entry
	pending, _ := notes.Pending(h.Capturer.Store, h.Project())
	items := debts.Items(h.Session, kept, pending)
	late, deliver := "", func() bool { return false }
	if debts.Undelivered {
		// Deliberate silence is in the journal, which spares reading the whole transcript.
		entries, _ := journal.Read(h.Capturer.Store, h.Session) // Late reports it
		if outcome := journal.Outcome(entries, debts.After); outcome == "" || outcome == journal.Missed {
			late, deliver = h.Late(ctx)
		}
		debts.Undelivered = false
	}
	if s.Owed = len(items) + min(len(late), 1); !h.allows(s) {
		return Outcome{}
	}
	if s.Nudged = !h.claimNudge(path, items); !h.allows(s) {
		return Outcome{}
	}
	text := "carryover asks for nothing else: say in one line whether this changes anything, and stop."
	if len(items) > 0 {
		text = Nudge(items, h.Lessons())
	}
	if deliver() {
		text = late + "\n" + text
	} else if len(items) == 0 {
		return Outcome{}
	}
	h.Record(journal.Entry{Kind: journal.Nudge, Transcript: path, Items: len(items)})
	return Outcome{Nudge: text, Client: debts.Version}
}

func (h *Stop) allows(s Situation) bool {
	nudge, reason := Decide(s)
	if !nudge {
		h.Debug("no nudge: " + reason)
	}
	return nudge
}

// claimNudge reports whether this process may give the session's one nudge.
func (h *Stop) claimNudge(path string, items []Item) bool {
	first, err := h.Capturer.Store.Claim(h.path(claimFile))
	if first && err == nil && len(items) > 0 {
		a := asked{Version: gateVersion, Project: h.Project(), Time: h.Capturer.Now(), Items: items}
		if info, err := os.Stat(path); err == nil {
			a.Offset = info.Size()
		}
		var data []byte
		if data, err = json.Marshal(a); err == nil {
			err = h.Capturer.Store.WriteCache(h.path(askedFile), data)
		}
	}
	h.Warn(err)
	return first && err == nil
}

// readReply keeps the facts in the reply to our nudge, if this is that reply.
// The notes are written first: a second registration of the hook adds none, as
// duplicates merge, and a kill in between loses none.
func (h *Stop) readReply(ctx context.Context, path string) (r Outcome, answered bool) {
	var a asked
	data, err := store.ReadFile(h.path(askedFile), maxGateFile)
	if err != nil || json.Unmarshal(data, &a) != nil || a.Version != gateVersion {
		return Outcome{}, false
	}
	defer func() { _ = os.Remove(h.path(askedFile)) }() // a second registration may have done so
	written, moved := a.since(ctx, path)
	if moved {
		h.Debug("the user spoke before the nudge was answered")
		return Outcome{}, false
	}
	var failed error
	text := cmp.Or(h.LastReply, written)
	for _, fact := range Facts(text, len(a.Items)) {
		n, _, err := notes.Add(h.Capturer, notes.Note{Text: notes.Fit(fact, notes.MaxLength), Project: a.Project, Source: notes.Agent, Session: h.Session})
		if failed = errors.Join(failed, err); err == nil {
			r.Kept = append(r.Kept, n)
		}
	}
	r.Kept = append(r.Kept, h.Learn(ctx, text)...)
	for _, item := range a.Items {
		if item.Pending != nil && failed == nil {
			h.Warn(notes.Close(h.Capturer, *item.Pending))
		}
	}
	h.Warn(failed)
	if first, err := h.Capturer.Store.Claim(h.path(answeredFile)); !first && err == nil {
		return Outcome{}, true
	}
	h.Record(journal.Entry{Kind: journal.Kept, Items: len(r.Kept)})
	r.Failed = failed != nil
	return r, true
}

// since returns the agent's last words after the nudge, and whether a new turn
// has begun there. Another hook may have continued that one.
func (a asked) since(ctx context.Context, path string) (lastReply string, moved bool) {
	f, err := store.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	soon, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _, err = transcript.Scan(soon, io.NewSectionReader(f, a.Offset, 1<<62), a.Offset, func(r *transcript.Record) {
		const lag = 5 * time.Second
		// The nudged turn's own prompt may not have been on disk at the time.
		lagged := r.Time.Before(a.Time) && a.Time.Sub(r.Time) < lag
		if moved = moved || r.Prompt && !lagged; r.Kind == transcript.Agent && r.Text != "" {
			lastReply = r.Text
		}
	})
	return lastReply, moved || err != nil
}
