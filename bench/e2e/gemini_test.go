//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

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

func TestGeminiGoesOnWithoutTheBinary(t *testing.T) {
	w := newWorld(t)
	g := w.withGemini()
	path, name := filepath.Join(w.home, ".gemini", "settings.json"), filepath.Base(os.Getenv(binaryVar))
	settings := string(w.contents(path))
	// The path is quoted only if it needs to be.
	settings = strings.NewReplacer("/"+name+"' hook", "/gone' hook", "/"+name+" hook", "/gone hook").Replace(settings)
	wantIn(t, settings, "/gone")
	w.write(path, settings)
	if turn := g.open().ask(mainTask, bash("echo $((6*7))"), say("Added.")); len(turn.requests) != 2 || turn.result != "Added." {
		t.Errorf("%d requests, and the result %q", len(turn.requests), turn.result)
	} else {
		wantIn(t, turn.last().context(), "Output: 42")
	}
}
