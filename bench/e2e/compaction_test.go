//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	droppedRule = "Leave migrations/ alone and ask me before each commit."
	keptRule    = "Always write prices as integer cents, never as floats."
	mainTask    = "Now add the coupon field to the checkout form."
	// The summary keeps one rule and drops the other.
	lossySummary = "The user is building a shop, and said: \"" + keptRule + "\""
)

// withRules returns a session in which the user has laid down both rules.
func (w *world) withRules() *session {
	w.t.Helper()
	s := w.open()
	s.ask(droppedRule, say("Understood."))
	s.ask(keptRule, bash("ls"), say("Noted."))
	return s
}

func installed(t *testing.T) *world {
	w := newWorld(t)
	w.carryover("init", "--yes")
	return w
}

// wantTheDifference checks a request that follows lossySummary.
func wantTheDifference(t *testing.T, r request) {
	t.Helper()
	digest := r.digest(t)
	wantIn(t, digest, droppedRule)
	wantNotIn(t, digest, keptRule)
	wantIn(t, r.context(), keptRule)
}

// The control: whatever the other tests see arrive, carryover brought.
func TestWithoutCarryoverTheRuleIsLost(t *testing.T) {
	w := installed(t)
	w.carryover("init", "--yes", "--remove")
	s := w.withRules()
	s.compact(lossySummary)
	wantNotIn(t, s.ask("Go on.").first().context(), droppedRule, digestMark)
}

func TestManualCompaction(t *testing.T) {
	w := installed(t)
	s := w.withRules()
	events := s.compact(lossySummary).events
	next := s.ask("Go on.")
	wantTheDifference(t, next.first())
	if slices.ContainsFunc(append(events, next.events...), func(e gjson.Result) bool { return e.Get("exit_code").Int() != 0 }) {
		t.Errorf("a hook failed: %s", events)
	}
	s.close()
	report := w.doctor()
	wantIn(t, report, "The last digest reached the transcript", "No compaction was missed (1 since")
	wantNotIn(t, report, "fix:")
}

func TestAutomaticCompaction(t *testing.T) {
	turn := installed(t).withRules().ask(mainTask, bash("ls"), bash("git status").thenCompact(lossySummary), say("Added."))
	wantTheDifference(t, turn.last())
	wantIn(t, turn.last().digest(t), mainTask)
}

func TestThreeCompactionsInARow(t *testing.T) {
	// The second summary has the rule that the others drop, and the reverse.
	second := "The user is building a shop, and said: \"" + droppedRule + "\""
	turn := installed(t).withRules().ask(mainTask,
		bash("echo 0").thenCompact(lossySummary), bash("echo 1"),
		bash("echo 2").thenCompact(second), bash("echo 3"),
		bash("echo 4").thenCompact(lossySummary), say("Added."))
	if turn.compactions != 3 {
		t.Fatalf("%d compactions", turn.compactions)
	}
	wantTheDifference(t, turn.requests[1])
	wantIn(t, turn.requests[3].digest(t), keptRule)
	wantNotIn(t, turn.requests[3].digest(t), droppedRule)
	wantTheDifference(t, turn.requests[5])
}

func TestSilenceWhenNothingWasDropped(t *testing.T) {
	w := installed(t)
	s := w.withRules()
	s.compact(strings.Join([]string{"The user said:", droppedRule, keptRule}, "\n"))
	wantNotIn(t, s.ask("Go on.").first().context(), digestMark)
	s.close()
	wantIn(t, w.doctor(), "No compaction was missed (1 since")
}

func TestSubagentCompaction(t *testing.T) {
	const subTask = "List every caller of Total in cart/, and do not edit any file."
	turn := installed(t).withRules().ask(mainTask, delegate(subTask),
		bash("ls"), bash("git status").thenCompact("Reading some code."), say("Three callers."),
		say("Added."))
	subagent, parent := turn.requests[3], turn.last()
	wantIn(t, subagent.digest(t), subTask)
	wantNotIn(t, subagent.context(), mainTask)
	wantIn(t, parent.context(), mainTask, "Three callers.")
	wantNotIn(t, parent.context(), digestMark)
}

func TestForkKeepsWhatItsParentKnew(t *testing.T) {
	w := installed(t)
	parent := w.withRules()
	parent.compact(lossySummary)
	parent.ask("Go on.")
	parent.close()
	fork := w.open("--resume", parent.id, "--fork-session")
	fork.ask(mainTask, bash("ls"), say("Added."))
	fork.compact(lossySummary)
	wantTheDifference(t, fork.ask("Go on.").first())
}
