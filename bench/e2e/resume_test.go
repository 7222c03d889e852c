//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// The client is given no leave to call carryover's tools but the rules that init wrote.
func TestSearchAndResumeAfterClear(t *testing.T) {
	const task, closing = "Add gift cards to the till.", "Expiry is still to do; cards last for 730 days."
	w := installed(t)
	s := w.open()
	s.ask(task, call("Write", args{"file_path": filepath.Join(w.project, "card.go"), "content": "package till\n"}), say(closing))
	cleared := s.id
	s.ask("/clear")

	// This session does work of its own first, and must still not be handed itself.
	turn := s.ask("Look around.", bash("ls"), bash("pwd"), bash("date"), say("It is a shop."))
	if s.id == cleared {
		t.Fatal("/clear did not start a new session")
	}
	wantIn(t, turn.first().context(), `The last session here was "`+task, "resume "+cleared, "search for it with `recall`")
	wantNotIn(t, turn.first().context(), closing)

	turn = s.ask("Go on with the earlier work.", call("mcp__carryover__resume", args{}), say("I will."))
	wantIn(t, turn.last().context(), "# Handoff of session "+cleared[:8], "- user: "+task, "- agent: "+closing)

	turn = s.ask("How long is a card good for?", call("mcp__carryover__recall", args{"query": "card expiry", "speaker": "agent"}), say("Two years."))
	wantIn(t, turn.last().context(), "agent\n  "+closing, "To read around a hit")
	if denials := turn.events[len(turn.events)-1].Get("permission_denials"); len(denials.Array()) > 0 {
		t.Errorf("the client denied %s", denials)
	}
}
