//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

const (
	lastingRule = "From now on run the tests with make check, since plain go test skips the fixtures."
	lastingFact = "Run the tests with make check; plain go test skips the fixtures."
	nudgeMark   = "No note covers these yet"
)

// attended returns a world whose gate speaks, although the client is driven
// without a terminal.
func attended(t *testing.T) *world {
	w := installed(t)
	w.env = append(w.env, "CARRYOVER_GATE=always")
	return w
}

func TestNudgeReplyNoteAndBriefing(t *testing.T) {
	w := attended(t)
	s := w.open()
	s.ask("Look around.", bash("ls"), say("It is a shop."))
	turn := s.ask(lastingRule, w.flushed(), say("Understood."), say("Remember: "+lastingFact+"\nRemember: One line too many."))
	wantIn(t, turn.last().context(), nudgeMark)
	if again := s.ask("From now on write every price in cents.", w.flushed(), say("Remember: Nobody asked.")); len(again.requests) != 2 {
		t.Errorf("a second nudge: %s", again.last().context())
	}
	s.close()
	// Old clients keep what the person was shown out of their stream.
	shown, err := os.ReadFile(w.transcript(s.id))
	w.must(err)
	wantIn(t, string(shown), "carryover kept 1 note")

	next := w.open().ask("Hello.").first().context()
	wantIn(t, next, "[from the agent, unverified] "+lastingFact)
	wantNotIn(t, next, "too many", "Nobody asked", "] Look around")
	wantIn(t, w.doctor(), "Nudges: 1, of which 1 led to a note.", "Briefings: 1")
}

func TestHeadlessRunKeepsItsResult(t *testing.T) {
	w := installed(t)
	turn := w.open().ask(lastingRule, w.flushed(), say("Understood."))
	if turn.result != "Understood." || len(turn.requests) != 2 {
		t.Errorf("the result is %q, after %d requests", turn.result, len(turn.requests))
	}
}

func TestMemoryFiles(t *testing.T) {
	w := attended(t)
	s := w.open()
	s.ask("Look around.", w.flushed(), say("It is a shop."))
	memory := filepath.Join(filepath.Dir(w.transcript(s.id)), "memory")
	write := func(name, content string) reply {
		return call("Write", args{"file_path": filepath.Join(memory, name), "content": content})
	}
	turn := s.ask("Save what you know.",
		write("listed.md", "---\ndescription: Prices are integer cents\n---\nSee cart/.\n"),
		write("unlisted.md", "---\ndescription: Staging is reset on Mondays\n---\nAt six.\n"),
		write("MEMORY.md", "- [Prices](listed.md): the unit of money\n"),
		write("bare.md", "Refunds need two approvals.\n"),
		w.flushed(), say("Saved."), say("Nothing to keep."))
	wantIn(t, turn.last().context(), "You wrote the memory file bare.md")
	s.close()
	wantIn(t, w.carryover("notes"), "Prices are integer cents", "Staging is reset")
	wantIn(t, w.carryover("pending"), "Nothing is pending")

	next := w.open().ask("Hello.").first().context()
	wantIn(t, next, "the unit of money", "memory file, unverified] Staging is reset")
	wantNotIn(t, next, "Prices are integer cents")
}

func TestNoteThatTheAgentRunsIsUnverified(t *testing.T) {
	w := installed(t)
	s := w.open()
	s.ask("Note it.", bash("'"+w.binary()+"' note 'Prices are integer cents'"), say("Noted."))
	wantIn(t, w.carryover("notes"), "agent, unverified")
}

// missedCompaction returns an open session whose compaction no hook saw.
func missedCompaction(w *world) *session {
	w.env = append(w.env, "CARRYOVER_DISABLE=1")
	s := w.withRules()
	s.compact(lossySummary)
	s.ask("Go on.")
	w.env = append(w.env, "CARRYOVER_DISABLE=")
	return s
}

func TestLateDigestOnResume(t *testing.T) {
	w := attended(t)
	s := missedCompaction(w)
	s.close()
	resumed := w.open("--resume", s.id)
	turn := resumed.ask("Go on again.", say("Done."), say("Nothing to keep."))
	wantTheDifference(t, turn.first())
	turn.last().digest(t) // the nudge about the rules does not bring it again
	resumed.close()
	wantIn(t, w.doctor(), "delivered late")
}

func TestLateDigestInANudge(t *testing.T) {
	w := attended(t)
	w.unregister("SessionStart")
	s := w.open()
	s.ask(droppedRule, bash("ls"), say("Shall I start?")) // a question holds the gate back
	s.compact(lossySummary)
	turn := s.ask("Go on.", w.flushed(), say("Done."), say("Nothing changes."))
	wantNotIn(t, turn.first().context(), digestMark, droppedRule)
	wantIn(t, turn.last().digest(t), droppedRule)
}

func (w *world) binary() string { return os.Getenv(binaryVar) }

// unregister takes one event's hook out of the settings.
func (w *world) unregister(event string) {
	path := filepath.Join(w.home, ".claude", "settings.json")
	data, err := os.ReadFile(path)
	w.must(err)
	var settings struct {
		Hooks map[string]json.RawMessage `json:"hooks"`
	}
	w.must(json.Unmarshal(data, &settings))
	delete(settings.Hooks, event)
	w.write(path, toJSON(settings))
}

// flushed is a call that returns once the client has written it down, and with
// it the turn so far. The gate does not wait, and a scripted model is quicker
// than the client's writer.
func (w *world) flushed() reply {
	return bash("until grep -qrs " + rand.Text() + " '" + filepath.Join(w.home, ".claude", "projects") + "'; do sleep 0.05; done")
}
