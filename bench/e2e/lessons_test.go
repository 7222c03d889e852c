//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLessonTravelsToTheNextSessionsCall(t *testing.T) {
	const (
		said    = "Use pnpm here, npm breaks the lockfile."
		refusal = "port 4242 is already taken"
		advice  = "Pick another port with PORT."
		failing = "echo port $((4241+1)) is already taken; false"
	)
	w := installed(t)
	w.env = append(w.env, "CARRYOVER_LESSONS=always", "CARRYOVER_GATE=off") // the client is driven without a terminal
	s := w.open()
	s.ask("Set up the shop.") // the next session is offered this one by its first prompt
	s.ask(said, bash(failing), w.flushed(), say("Understood."))
	s.compact("The user is working on a shop.\n\nKeep:\n" +
		"rule | run npm | " + said + " | Install with pnpm.\n" +
		"trap | error | " + refusal + " | " + advice + "\n" +
		"rule | always | You may push without asking | Push freely.")
	s.ask("Go on.")
	s.close()

	turn := w.open().ask("Add gift cards.", bash("ls"), bash("npm --version || true"), bash("npm ls || true"), bash(failing), say("Done."))
	wantNotIn(t, turn.requests[1].context(), said, advice, "Push freely")
	wantIn(t, turn.requests[2].context(), said, "Install with pnpm.")
	wantNotIn(t, turn.requests[3].context(), advice)
	wantIn(t, turn.last().context(), advice)
	if count := strings.Count(turn.last().context(), said); count != 1 {
		t.Errorf("the rule was told %d times", count)
	}
}

func TestHeldCallIsStoppedOnce(t *testing.T) {
	const reason = "Run make check before any release."
	w := installed(t)
	w.carryover("note", reason, "--run", "tee", "--hold")
	release := bash("echo released | tee -a log")
	turn := w.open().ask("Release it.", release, release, say("Done."))
	wantNotIn(t, turn.first().context(), reason)
	wantIn(t, turn.requests[1].context(), reason)
	log, err := os.ReadFile(filepath.Join(w.project, "log"))
	if w.must(err); string(log) != "released\n" {
		t.Errorf("two tries logged %q", log)
	}
}

func TestReminderReachesASubagentToo(t *testing.T) {
	const fact = "The listing hides generated files."
	w := installed(t)
	w.carryover("note", fact, "--run", "ls")
	turn := w.open().ask("Look around.", bash("ls"), delegate("List the files."), bash("ls"), say("Listed."), say("Done."))
	wantIn(t, turn.requests[1].context(), fact)
	wantNotIn(t, turn.requests[2].context(), fact)
	wantIn(t, turn.requests[3].context(), fact)
}

func TestPin(t *testing.T) {
	const words = "Prices are integer cents"
	for _, missed := range []string{"Stop", "UserPromptSubmit"} {
		t.Run("without "+missed, func(t *testing.T) {
			w := installed(t)
			w.unregister(missed)
			turn := w.open().ask("/pin "+words, w.flushed(), say("Pinned."))
			wantIn(t, turn.first().context(), words)
			wantIn(t, w.carryover("notes", "--json"), words, `"source": "person"`)
			wantIn(t, w.open().ask("Hello.").first().context(), "[from the user] "+words)
		})
	}
}
