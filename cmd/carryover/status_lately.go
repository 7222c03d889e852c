package main

import (
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
)

const latelyDays = 7

// latelyStatus counts what was done in this project since a time.
type latelyStatus struct {
	Since     time.Time `json:"since"`
	Lessons   int       `json:"lessons"` // that were kept, and still stand
	Reminders int       `json:"reminders"`
	Held      int       `json:"held"` // those of the reminders that stopped a call
	Resumed   int       `json:"resumed"`
}

func (l *latelyStatus) addLessons(list []notes.Note) {
	for _, n := range list {
		if n.Kind != "" && n.Time.After(l.Since) {
			l.Lessons++
		}
	}
}

// add counts one session's journal.
func (l *latelyStatus) add(entries []journal.Entry) {
	resumed := 0
	for _, e := range entries {
		switch {
		case e.Time.Before(l.Since):
		case e.Kind == journal.Held:
			l.Held, l.Reminders = l.Held+1, l.Reminders+1
		case e.Kind == journal.Reminder:
			l.Reminders++
		case e.Kind == journal.Resumed:
			resumed = 1
		}
	}
	l.Resumed += resumed
}

// describe returns nothing if nothing was done.
func (l latelyStatus) describe() string {
	var parts []string
	count := func(n int, noun, done string) {
		if n > 0 {
			parts = append(parts, ui.Count(n, noun)+" "+done)
		}
	}
	count(l.Lessons, "lesson", "kept")
	count(l.Reminders, "reminder", "told")
	count(l.Held, "call", "held")
	count(l.Resumed, "session", "resumed")
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, ", ") + " in the last " + ui.Count(latelyDays, "day")
}
