//go:build e2e

package e2e

import "testing"

func TestGeminiDigestWaitsForTheNextPrompt(t *testing.T) {
	w := newWorld(t)
	c := w.withFailure(w.withGemini())
	turn := c.ask(lastingRule, bash("ls").thenCompact(bareSummary), say("Understood."))
	if turn.compactions == 0 || turn.result != "Understood." {
		t.Fatalf("%d compactions, and the result %q; a nudge needs `gate: always`", turn.compactions, turn.result)
	}
	wantNotIn(t, turn.last().context(), droppedRule, checkError)
	w.carryover("sweep")
	wantIn(t, w.carryover("status", "--json"), `"missed": 0`)
	wantIn(t, c.ask("Go on.").first().digest(t), droppedRule, checkError)
}

// A subagent's events look like the session's own.
func TestGeminiSubagentLeavesItsParentsDigest(t *testing.T) {
	const note = "The linter wants the build tag e2e."
	w := newWorld(t)
	g := w.withGemini()
	w.carryover("note", "--run", "echo lint", note)
	turn := w.withFailure(g).ask(mainTask, bash("ls").thenCompact(bareSummary),
		call("invoke_agent", args{"agent_name": "generalist", "prompt": "Run the linter."}),
		bash("echo lint"), call("complete_task", args{"result": args{"response": "It passes."}}),
		bash("echo lint"), say("Added."))
	subagent, parent := turn.requests[3], turn.last()
	wantIn(t, subagent.context(), "Run the linter.", note)
	wantNotIn(t, subagent.context(), digestMark)
	wantIn(t, parent.digest(t), droppedRule)
	wantIn(t, parent.context(), note)
	w.wantQuietLog()
}
