//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/notes"
)

// noted returns a home with so many notes: a quarter each on commands, edits and
// errors, and the rest without a moment. They arrive as files, as by a merge.
func (b *bench) noted(count int) (*home, error) {
	h, err := b.homeWith(fmt.Sprint(count, "notes"), b.work(sessionID, b.path("shop"), mb/10, 1))
	if err = errors.Join(err, h.prepare(b.binary, "note", "Invoice totals are kept in cents because floats drifted")); err != nil {
		return nil, err
	}
	logs, err := filepath.Glob(h.store + "/notes/*")
	if len(logs) != 1 {
		return nil, errors.Join(err, errors.New("the note made no log"))
	}
	for i := range b.scaled(count) {
		n := notes.Note{ID: fmt.Sprintf("%08x", i), Source: notes.Agent, Time: time.Now(), Text: fmt.Sprintf("Service %d reads its settings once, so restart it after a change", i)}
		switch i % 4 {
		case 1:
			n.Kind, n.Moment, n.Quote = notes.Rule, notes.Moment(fmt.Sprint("run make service", i)), fmt.Sprint("Never build by hand the service ", i)
		case 2:
			n.Kind, n.Moment, n.Quote = notes.Rule, notes.Moment(fmt.Sprintf("edit services/s%d/**", i)), fmt.Sprint("Ask me before you change service ", i)
		case 3:
			n.Kind, n.Moment, n.Quote = notes.Trap, notes.OnError, fmt.Sprintf("error: service %d could not bind its port", i)
		}
		data, _ := json.Marshal(struct { // a note always encodes
			Version int    `json:"v"`
			Op      string `json:"op"`
			notes.Note
		}{1, "add", n})
		if err := os.WriteFile(filepath.Join(logs[0], n.ID+".json"), data, 0o600); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// reminding returns `hook remind` for an event of a call.
func (h *home) reminding(name string, p payload, wanted string) *program {
	hook := h.hook(name, p, wanted)
	hook.args[len(hook.args)-1] = "remind"
	return hook
}

// idleCalls returns the hooks before a command, before an edit and after a command.
func (h *home) idleCalls() []*program {
	run, edit := payload{Event: "PreToolUse", Tool: "Bash"}, payload{Event: "PreToolUse", Tool: "Edit"}
	run.Input.Command, edit.Input.File = "cd cart && make test | tail -40", h.path("shop/cart/total.go")
	after := run
	after.Event, after.Response.Stdout = "PostToolUse", strings.Repeat("--- PASS: TestTotalRoundsHalfUp (0.00s)\n", 40)
	return []*program{h.reminding("command", run, ""), h.reminding("edit", edit, ""), h.reminding("output", after, "")}
}

// reminder returns a hook that has a note to tell each time.
func (h *home) reminder() *program {
	p := payload{Event: "PreToolUse", Tool: "Bash"}
	p.Input.Command = "make service1"
	hook := h.reminding("reminder", p, "Never build by hand")
	hook.before = func() error { return h.forget("told.1") }
	return hook
}

func idleCall(b *bench, r *result) error {
	h, err := b.noted(max(300, int(4/b.scale)))
	if err != nil {
		return err
	}
	calls := h.idleCalls()
	shell := calls[len(calls)-1].leastHook()
	// Silence is fast for a hook that does not work, too.
	if err := errors.Join(b.once(h.reminder(), false), b.race(r, 1000, append(calls, shell)...)); err != nil {
		return err
	}
	for _, call := range calls {
		r.ratio(1.4, call, shell)
	}
	return nil
}

func manyNotes(b *bench, r *result) error {
	var all []*program
	for _, count := range []int{5000, max(300, int(4/b.scale))} {
		h, err := b.noted(count)
		if err != nil {
			return err
		}
		start, digest := h.hook("briefing", payload{Event: "SessionStart", Source: "startup"}, "floats drifted"), h.hook("digest", payload{Event: "SessionStart", Source: "compact"}, "floats drifted")
		cue := h.opening("cue", "floats drifted")
		for _, p := range []*program{start, digest, cue} {
			p.before = func() error { return h.forget("") }
		}
		for _, p := range append(h.idleCalls(), h.reminder(), start, digest, cue, h.hook("Stop", payload{Event: "Stop"}, "")) {
			p.Name = fmt.Sprintf("%s, %d", p.Name, count)
			all = append(all, p)
		}
	}
	if err := b.race(r, 100, all...); err != nil {
		return err
	}
	for i, half := 0, len(all)/2; i < half; i++ {
		r.ratio(1.25, all[i], all[half+i])
	}
	return nil
}
