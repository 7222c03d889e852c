package digest

import (
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
)

func (b *builder) mishaps() {
	kept := 0
	for _, m := range slices.Backward(b.Mishaps) {
		oftener := func(other ledger.Mishap) bool {
			return other.Error == m.Error && other.Times > m.Times && m.Worked == ""
		}
		if b.offer(Candidate{Item: Item{Kind: Lesson, Text: b.describeMishap(m)}, Reason: "an error that could be met again", priority: priorityLesson}, m.Origin,
			when(m.Worked == "" && m.Recovered && m.Path == "", "the tool has worked since, and nothing shows why it failed"),
			when((m.Path != "" || m.Tool == "WebFetch") && b.Now.Call-m.Call > 2*callsUntilOld && m.Times == 1, "a single slip, long ago"),
			when(m.Path != "" && (m.Worked == "" && m.Times == 1 || b.summaryNames(m.Path)) && strings.Contains(m.Error, "exceeds"), "the tool says so whenever it matters"),
			when(m.Path != "" && m.Worked == "" && b.summary.names("/"+path.Base(m.Path)) && !b.summary.names(b.Short(m.Path)), "the summary has the right path"),
			when(slices.ContainsFunc(b.Mishaps, oftener), "another line shows it"),
			when(b.summary.quotes(m.Error) || m.Worked == "" && len(prose.TopicsOf(m.Error)) > 5 && b.summary.retells(m.Error), inSummary),
			when(kept >= maxMishaps, noRoom)) {
			kept++
		}
	}
}

func (b *builder) describeMishap(m ledger.Mishap) string {
	if !m.Recovered && m.Times > 1 && m.Path == "" {
		text := m.Tool + " failed " + count(m.Times, "time") + " and has not worked since"
		for _, other := range b.Mishaps {
			if other.Error == m.Error && other.Tool != m.Tool && !other.Recovered {
				text += ", nor has " + other.Tool
			}
		}
		return text + ": " + m.Error
	}
	text := m.Tool
	if m.Arguments != "" {
		text += " " + code(m.Arguments)
	}
	if text += " gave: " + m.Error; m.Worked != "" {
		text = strings.TrimSuffix(text, ".") + ". Then this worked: " + code(m.Worked)
	}
	return text
}
