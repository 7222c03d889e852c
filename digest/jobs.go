package digest

import (
	"slices"
	"strings"
	"time"
)

const (
	maxJobs    = 4
	maxReports = 3
	// jobLife bounds the belief in a job: a client that exits ends its jobs
	// and records nothing of it.
	jobLife = 6 * time.Hour
)

func (b *builder) jobs() {
	kept := 0
	for _, j := range slices.Backward(b.Jobs) {
		part := code(j.What)
		if j.Agent {
			part = `subagent "` + j.What + `"`
		}
		c := Candidate{Item: Item{Kind: Job}, Reason: "a background job", label: "Started in the background, with no end seen: ", part: part + " (" + j.ID + ")", priority: priorityState}
		if !j.Agent {
			c.Command = j.What
		}
		if b.offer(c, j.Origin, when(b.Time.Sub(j.Started) > jobLife, "it has probably ended"),
			when(strings.HasPrefix(j.What, "until ") || strings.HasPrefix(j.What, "sleep "), "it only waits"),
			when(b.summary.names(j.ID) || j.Agent && b.summary.retells(j.What), inSummary),
			when(kept >= maxJobs, noRoom)) {
			kept++
		}
	}
}

func (b *builder) reports() {
	kept := 0
	for _, r := range slices.Backward(b.Reports) {
		text := `Subagent "` + r.From + `" has just reported: "` + r.Gist + `"` + b.address(r.Origin)
		if b.offer(Candidate{Item: Item{Kind: Report, Text: text}, Reason: "no edit or account followed it", priority: priorityState}, r.Origin,
			b.preserved(r.Origin),
			when(r.Window < b.Now.Window, "the work has moved on from it"),
			when(b.summary.touches(r.Gist) || b.summary.retells(r.From+" subagent"), inSummary),
			when(kept >= maxReports, noRoom)) {
			kept++
		}
	}
}
