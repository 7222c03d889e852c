//go:build e2e

package e2e

import "testing"

func TestCodexManualCompactions(t *testing.T) {
	w := newWorld(t)
	c := w.withCodex("OpenAI")
	s := w.withFailure(c).(*codexSession)
	s.compact(bareSummary)
	s.compact(bareSummary) // and so SessionStart fires twice
	wantIn(t, s.ask("Go on.", bash("ls"), say("Done.")).last().digest(t), checkError)

	s.compact(bareSummary)
	s.close() // and so the next start says only "resume"
	resumed := c.resume(s.thread)
	wantIn(t, resumed.ask("Go on again.").first().digest(t), checkError)
	resumed.close()

	c.resume(s.thread).ask("And again.").last().digest(t)
	c.thread("thread/fork", args{"threadId": s.thread}).ask("And in a fork.").last().digest(t)
	w.carryover("sweep")
	wantIn(t, w.carryover("status", "--json"), `"delivered": 2`, `"missed": 0`)
	w.wantQuietLog()
}

func TestCodexReadableSummaryIsSubtracted(t *testing.T) {
	w := newWorld(t)
	s := w.withFailure(w.withCodex("Scripted")).(*codexSession)
	s.compact("The agent wrote cart.go.")
	digest := s.ask("Go on.").first().digest(t)
	wantIn(t, digest, checkError)
	wantNotIn(t, digest, "cart.go")
}

func TestCodexSubagentCompaction(t *testing.T) {
	w := newWorld(t)
	c := w.withCodex("OpenAI")
	w.write("check.sh", "echo '"+checkError+"'; exit 1\n")
	c.subagent.play([]reply{bash(failingCheck).thenCompact(bareSummary), bash("echo 1"), bash("echo 2"), say("It fails.")}, "")
	s := c.open()
	parent := s.ask(mainTask, call("spawn_agent", args{"task_name": "check", "message": "Run the check."}),
		call("wait_agent", args{"timeout_ms": patience.Milliseconds()}), bash("ls"), say("Added."))
	subagent, _ := c.subagent.played()
	wantIn(t, subagent.last().digest(t), checkError)
	wantIn(t, parent.last().context(), "It fails.")
	wantNotIn(t, parent.last().context(), digestMark)
	s.close()
	w.wantQuietLog()
}

func TestCodexIsNudgedUnlessHeadless(t *testing.T) {
	w := newWorld(t)
	c := w.withCodex("OpenAI")
	if result := c.exec(lastingRule, bash("ls"), say("Understood.")); result != "Understood." {
		t.Errorf("the result is %q", result)
	}
	wantIn(t, c.open().ask(lastingRule, bash("ls"), say("Understood."), say("Nothing to keep.")).last().context(), nudgeMark)
}
