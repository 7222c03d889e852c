package hooks

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

const (
	maxReminders      = 3
	maxReminderLength = 1000 // characters

	reminderHeading = "Noted earlier in this project, and kept by carryover:"
	holdHeading     = "carryover held this call once, as the user asked. If it heeds this, run it again:"
)

// remind tells the notes whose moment a call is. It runs before and after every
// call, so until a note is due it reads neither config.yaml nor the transcript.
func (h *hook) remind(ctx context.Context) (reply, error) {
	h.markCaller()
	if h.lesson != "" && h.event == "PreToolUse" {
		return h.lessonCall(ctx)
	}
	// Without a store to remember in, every call would be reminded, or held.
	if !h.live() {
		return reply{}, nil
	}
	due := h.due()
	if h.output == nil && h.habits().noEarlyContext { // the others come with the result
		due = slices.DeleteFunc(due, func(n notes.Note) bool { return !h.holds(n) })
	}
	if len(due) == 0 {
		return reply{}, nil
	}
	told := h.toldMarks(ctx)
	if due = slices.DeleteFunc(due, func(n notes.Note) bool { return told.has(n.ID) }); len(due) == 0 || h.config().RemindersOff {
		return reply{}, nil
	}
	if h.output != nil {
		return h.tell(told, h.choose(due, told.takeSpent(h.callKey()))), nil
	}
	r := h.tell(told, h.choose(due, spent{}))
	if r.context != "" {
		h.warn(told.saveSpent(h.callKey(), spent{strings.Count(r.context, "\n"), utf8.RuneCountInString(r.context)}))
	}
	return r, nil
}

// callKey is the same for the hooks before and after one call.
func (p payload) callKey() string { return p.callID + " " + p.call().Command + p.call().Path }

// due returns the notes for the call itself, and for its output.
func (h *hook) due() (due []notes.Note) {
	for _, o := range h.occasions() {
		list, err := notes.Due(h.Store, h.home(), o)
		if err != nil {
			h.debug(err.Error()) // doctor reports it; here it would fill the log
		}
		if len(list) > 0 && o.Output != "" && h.onlyShows() {
			continue
		}
		for _, n := range list {
			if !slices.ContainsFunc(due, func(other notes.Note) bool { return other.ID == n.ID }) {
				due = append(due, n)
			}
		}
	}
	return due
}

// onlyShows reports whether the call's output is some text that it was asked for,
// such as a file or our own history. That may speak of an error without having run into it.
func (h *hook) onlyShows() bool {
	return !h.failed && (digest.ShowsText(h.call().Command) || h.callsUs())
}

func (h *hook) occasions() (list []notes.Occasion) {
	if does := h.call().Does; h.output != nil && (h.failed || does == transcript.Shell || does == transcript.OtherAction) {
		list = append(list, notes.Occasion{Output: h.output()})
	}
	if h.event == "PreToolUse" && h.output == nil || h.habits().noEarlyContext {
		for _, call := range h.calls {
			switch call.Does {
			case transcript.Shell:
				list = append(list, notes.Occasion{Command: call.Command})
			case transcript.Edit:
				list = append(list, notes.Occasion{File: h.fileOf(call)})
			}
		}
	}
	return slices.DeleteFunc(list, func(o notes.Occasion) bool { return o == notes.Occasion{} })
}

// fileOf returns the absolute path of the file that a call is about, if any.
func (h *hook) fileOf(call transcript.Call) string {
	if call.Path == "" || filepath.IsAbs(call.Path) {
		return call.Path
	}
	return filepath.Join(h.cwd, call.Path)
}

// holds reports whether the user asked for a note to stop this call.
func (h *hook) holds(n notes.Note) bool {
	return h.output == nil && (n.Hold || n.Kind == notes.Rule && h.call().Does == transcript.Shell && h.config().HoldRules)
}

// choose returns the notes that a call still has room for. The others wait for a
// later call, which is why those that hold go first.
func (h *hook) choose(due []notes.Note, before spent) (chosen []notes.Note) {
	room := maxReminderLength - before.length - max(len(reminderHeading), len(holdHeading))
	for _, holding := range []bool{true, false} {
		for _, n := range due {
			if h.holds(n) != holding || before.notes+len(chosen) >= maxReminders {
				continue
			}
			if length := utf8.RuneCountInString(reminderLine(n)); length <= room {
				chosen, room = append(chosen, n), room-length
			}
		}
	}
	return chosen
}

func reminderLine(n notes.Note) string {
	return "\n- " + notes.Fit(n.Line(), maxReminderLength-len(holdHeading)-len("\n- "))
}

// tell words those of the notes that no other process has claimed.
func (h *hook) tell(told toldMarks, list []notes.Note) reply {
	var lines strings.Builder
	held := false
	for _, n := range list {
		first, err := told.claim(n.ID)
		if h.warn(err); !first {
			continue
		}
		kind := journal.Reminder
		if h.holds(n) {
			kind, held = journal.Held, true
		}
		lines.WriteString(reminderLine(n))
		h.record(journal.Entry{Kind: kind, Agent: h.agent, ID: n.ID})
	}
	switch {
	case held:
		return reply{deny: holdHeading + lines.String()}
	case lines.Len() > 0:
		return reply{context: reminderHeading + lines.String()}
	}
	return reply{}
}
