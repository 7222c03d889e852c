package findings

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	// nextReach is how many calls after a failure may be another try at it.
	nextReach = 3
	// A shorter line could be any error's, and a longer one is mostly data.
	minLine, maxLine = 20, 200
	maxCommand       = 160
	// maxOutput is as much as is searched for an error's line. A longer output is
	// a report on the code, such as a test run's.
	maxOutput = 2000
)

// failure is a command that ended with an error.
type failure struct {
	origin
	command, line string
	output        uint32 // its checksum
	next          string
}

// watch notes a failure, and a like command that ran well straight after it. An
// edit between the two would have been the cure, so it ends the search.
func (t *reading) watch(r *transcript.Record, result transcript.Result) {
	call := result.Call
	t.open--
	switch {
	case call.Does == transcript.Edit:
		t.open = 0
	case call.Does != transcript.Shell || call.ByUser || result.Rejected || result.Unfinished() || result.Benign():
	case result.IsError:
		if _, ran := result.ExitStatus(); !ran || len(result.Output()) > maxOutput {
			return
		}
		if line := errorLine(result.Output()); line != "" {
			t.open = nextReach
			t.failures = append(t.failures, failure{t.originOf(r), strings.Clone(call.Command), line, crc32.ChecksumIEEE([]byte(result.Output())), ""})
		}
	case t.open >= 0 && len(t.failures) > 0:
		f := &t.failures[len(t.failures)-1]
		if isAnotherTry(call.Command, f.command) && !strings.Contains(oneLine(result.Output()), f.line) {
			f.next, t.open = oneLine(call.Command), 0
		}
	}
}

// errorLine returns an output's first line of the form "who: what", in which
// programs report errors, or else its last line.
func errorLine(output string) (found string) {
	for line := range strings.Lines(redact.Clean(output)) {
		line = strings.Join(strings.Fields(line), " ")
		if n := utf8.RuneCountInString(line); n < minLine || n > maxLine {
			continue
		}
		if found = line; strings.Contains(line, ": ") {
			break
		}
	}
	return found
}

// isAnotherTry reports whether a short command differs from a failed one, and
// has at least half of its words.
func isAnotherTry(command, failed string) bool {
	if len(command) > maxCommand || strings.Contains(command, "\n") || command == failed || digest.ShowsText(command) && !digest.ShowsText(failed) {
		return false
	}
	words, before := slices.Concat(digest.SimpleCommands(command)...), slices.Concat(digest.SimpleCommands(failed)...)
	kept := slices.DeleteFunc(slices.Clone(before), func(word string) bool { return !slices.Contains(words, word) })
	return len(kept) > 0 && 2*len(kept) >= len(before)
}

// recurring finds the errors that stand in several sessions of a project. One
// line can come from many faults, so it counts only if another try got round
// it, or if the whole output came back.
func recurring(failures []failure) (list []Finding) {
	type key struct{ project, line string }
	groups, order := map[key][]failure{}, []key{}
	for _, f := range slices.SortedStableFunc(slices.Values(failures), func(a, b failure) int { return a.Time.Compare(b.Time) }) {
		id := key{f.project, f.line}
		if groups[id] == nil {
			order = append(order, id)
		}
		groups[id] = append(groups[id], f)
	}
	for _, id := range order {
		var places []origin
		next, same := "", false
		for _, f := range groups[id] {
			first := groups[id][0]
			places, next = append(places, f.origin), cmp.Or(next, f.next)
			same = same || f.session != first.session && f.output == first.output
		}
		found := across(id.line, places)
		if found.Again == nil || next == "" && !same {
			continue
		}
		if found.Next = next; next != "" && !isMasked(next+id.line) && id.line[0] != '-' {
			found.Note = []string{"note", "--error", id.line, "After this error, this worked: " + next}
		}
		list = append(list, found)
	}
	return list
}
