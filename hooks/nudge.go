package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/gate"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// asked is the file "asked": what the reply to a nudge is held against.
type asked struct {
	Version int         `json:"v"`
	Project string      `json:"project"`
	Time    time.Time   `json:"time"`
	Offset  int64       `json:"offset"` // the transcript's size at the time
	Items   []gate.Item `json:"items"`
}

// consider nudges, if the session owes something and every bound allows it.
func (h *hook) consider(ctx context.Context, path string, debts *gate.Debts, lastReply string) reply {
	s := gate.Situation{
		Mode:       h.gateMode(),
		Owed:       1, // finding out is the costly part, so the other bounds go first
		Continuing: h.continuing,
		Background: h.background,
		Asking:     gate.Asks(lastReply),
		Headless:   h.headless,
	}
	if !h.allows(s) {
		return reply{}
	}
	kept, _ := notes.List(h.Store, h.home()) // doctor reports a damaged entry
	pending, _ := notes.Pending(h.Store, h.home())
	items := debts.Items(h.session, kept, pending)
	var late lateDigest
	if debts.Undelivered {
		// Deliberate silence is in the journal, which spares reading the whole transcript.
		entries, _ := journal.Read(h.Store, h.session) // lateDigest reports it
		if outcome := journal.Outcome(entries, debts.After); outcome == "" || outcome == journal.Missed {
			late = h.lateDigest(ctx, path)
		}
		debts.Undelivered = false
	}
	if s.Owed = len(items) + min(late.items, 1); !h.allows(s) {
		return reply{}
	}
	if s.Nudged = !h.claimNudge(path, items); !h.allows(s) {
		return reply{}
	}
	text := "carryover asks for nothing else: say in one line whether this changes anything, and stop."
	if len(items) > 0 {
		text = gate.Nudge(items)
	}
	if h.deliverLate(late) {
		text = late.text + "\n" + text
	} else if len(items) == 0 {
		return reply{}
	}
	h.record(journal.Entry{Kind: journal.Nudge, Transcript: path, Items: len(items)})
	h.announce(observer.Nudge, "")
	return reply{nudge: text, client: debts.Version}
}

func (h *hook) allows(s gate.Situation) bool {
	nudge, reason := gate.Decide(s)
	if !nudge {
		h.debug("no nudge: " + reason)
	}
	return nudge
}

func (h *hook) gateMode() gate.Mode {
	mode := gate.Mode(strings.ToLower(h.getenv("CARRYOVER_GATE")))
	if mode == gate.Attended || mode == gate.Always || mode == gate.Off {
		return mode
	}
	return gate.Mode(h.config().Gate)
}

// claimNudge reports whether this process may give the session's one nudge.
func (h *hook) claimNudge(path string, items []gate.Item) bool {
	first, err := h.Store.Claim(h.path(gateFolder, claimFile))
	if first && err == nil && len(items) > 0 {
		a := asked{Version: gateVersion, Project: h.home(), Time: h.Now(), Items: items}
		if info, err := os.Stat(path); err == nil {
			a.Offset = info.Size()
		}
		var data []byte
		if data, err = json.Marshal(a); err == nil {
			err = h.Store.WriteCache(h.path(gateFolder, askedFile), data)
		}
	}
	h.warn(err)
	return first && err == nil
}

// readReply keeps the facts in the reply to our nudge, if this is that reply.
// The notes are written first: a second registration of the hook adds none, as
// duplicates merge, and a kill in between loses none.
func (h *hook) readReply(ctx context.Context, path string) (r reply, answered bool) {
	var a asked
	data, err := store.ReadFile(h.path(gateFolder, askedFile), maxGateFile)
	if err != nil || json.Unmarshal(data, &a) != nil || a.Version != gateVersion {
		return reply{}, false
	}
	defer func() { h.warn(remove([]mark{{path: h.path(gateFolder, askedFile)}})) }()
	written, moved := a.since(ctx, path)
	if moved {
		h.debug("the user spoke before the nudge was answered")
		return reply{}, false
	}
	var lines []string
	var failed error
	for _, fact := range gate.Facts(cmp.Or(h.lastReply, written), len(a.Items)) {
		n, _, err := notes.Add(h.capturer(), notes.Note{Text: notes.Fit(fact, notes.MaxLength), Project: a.Project, Source: notes.Agent, Session: h.session})
		if failed = errors.Join(failed, err); err == nil {
			lines = append(lines, "  "+n.ID+"  "+n.Text)
		}
	}
	for _, item := range a.Items {
		if item.Pending != nil && failed == nil {
			h.warn(notes.Close(h.capturer(), *item.Pending))
		}
	}
	h.warn(failed)
	if first, err := h.Store.Claim(h.path(gateFolder, answeredFile)); !first && err == nil {
		return reply{}, true
	}
	h.record(journal.Entry{Kind: journal.Kept, Items: len(lines)})
	if len(lines) > 0 {
		r.message = "carryover kept " + wording.Count(len(lines), "note") + " for this project (`carryover notes --remove ID` erases one):\n" + strings.Join(lines, "\n")
	}
	if failed != nil {
		r.message = strings.TrimSpace(r.message + "\ncarryover could not store a note; `carryover doctor` says why.")
	}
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
		// The nudged turn's own prompt may not have been on disk at the time.
		lagged := r.Time.Before(a.Time) && a.Time.Sub(r.Time) < handOver
		if moved = moved || r.Prompt && !lagged; r.Kind == transcript.Agent && r.Text != "" {
			lastReply = r.Text
		}
	})
	return lastReply, moved || err != nil
}
