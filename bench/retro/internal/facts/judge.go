package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// Claim is the part of an item that a transcript can contradict.
type Claim struct {
	Quote           string // said to be the user's words
	Command, Status string // said to be its last outcome
}

// Contradiction is a claim that does not hold.
type Contradiction struct{ Why, Text string }

// The outcomes of a run, as a Claim's Status spells them.
const (
	passed  = "passed"
	failed  = "failed"
	unclear = ""
)

// judge knows the claims beforehand, so that it need keep nothing else.
type judge struct {
	unproven map[string][]string          // quotes not met so far, with their pieces
	runs     map[string]map[string]string // a command's last outcome in each folder
	cwd      string                       // at the last call
}

func newJudge(claims map[int64][]Claim) *judge {
	j := &judge{unproven: map[string][]string{}, runs: map[string]map[string]string{}}
	for _, list := range claims {
		for _, c := range list {
			if c.Quote != "" {
				j.unproven[c.Quote] = pieces(c.Quote)
			}
			if key := runKey(parseLine(c.Command).commands...); c.Status != "" && key != "" {
				j.runs[key] = map[string]string{}
			}
		}
	}
	return j
}

// pieces returns the flat stretches of a quote between its cuts and masks.
func pieces(quote string) (list []string) {
	for i, part := range strings.Split(quote, "[redacted") {
		if i > 0 {
			_, part, _ = strings.Cut(part, "]")
		}
		list = append(list, strings.Split(Flat(part), "…")...)
	}
	return list
}

func inOrder(text string, pieces []string) (found bool) {
	for _, piece := range pieces {
		if _, text, found = strings.Cut(text, piece); !found {
			return false
		}
	}
	return true
}

func runKey(commands ...string) string { return Flat(strings.Join(commands, "&&")) }

func (j *judge) see(r *transcript.Record) {
	for _, w := range r.Words {
		if w.Personal() && len(j.unproven) > 0 {
			text := Flat(redact.Plain(w.Text))
			for quote, pieces := range j.unproven {
				if inOrder(text, pieces) {
					delete(j.unproven, quote)
				}
			}
		}
	}
	if len(r.Calls) > 0 {
		j.cwd = r.Cwd
	}
	for _, result := range r.Results {
		if result.Call.Does == transcript.Shell && len(j.runs) > 0 && !result.Unfinished() {
			j.ran(result)
		}
	}
}

func (j *judge) ran(r transcript.Result) {
	line, output := parseLine(r.Call.Command), r.Output()
	dir := line.dir
	if !path.IsAbs(dir) {
		dir = path.Join(j.cwd, dir)
	}
	record := func(key, outcome string) {
		if folders, claimed := j.runs[key]; claimed {
			folders[path.Clean(dir)] = outcome
		}
	}
	outcome := unclear
	switch {
	case r.IsError && !line.muddied || reportsFailedTests(output):
		outcome = failed
	case !r.IsError && !speaksOfFailure(output) && (!line.muddied || strings.TrimSpace(output) != ""):
		outcome = passed
	}
	// When a line of several commands fails, any of them may be the one.
	for _, command := range line.commands {
		if outcome == failed {
			record(runKey(command), unclear)
		} else {
			record(runKey(command), outcome)
		}
	}
	record(runKey(line.commands...), outcome)
}

// contradictions judges claims by the records so far.
func (j *judge) contradictions(claims []Claim) (list []Contradiction) {
	for _, c := range claims {
		if _, ok := j.unproven[c.Quote]; ok {
			list = append(list, Contradiction{"not the user's words", c.Quote})
		}
		// A claim does not name its folder, so the run in any folder may bear it out.
		var last []string
		for _, outcome := range j.runs[runKey(parseLine(c.Command).commands...)] {
			last = append(last, outcome)
		}
		if c.Status != "" && len(last) > 0 && !slices.Contains(last, c.Status) && !slices.Contains(last, unclear) {
			list = append(list, Contradiction{"called " + c.Status + ", but its last run " + last[0], c.Command})
		}
	}
	return list
}
