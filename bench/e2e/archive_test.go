//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestResumeAfterTheCleanUp(t *testing.T) {
	w := installed(t)
	s := w.withRules()
	s.close()
	// The client may write after SessionEnd; the next sweep takes that too.
	w.carryover("sweep")
	path := w.transcript(s.id)
	original, err := os.ReadFile(path)
	w.must(err)

	w.must(os.RemoveAll(filepath.Dir(path)))
	if out, err := w.command(os.Getenv(clientVar), "--print", "--resume", s.id, "Go on.").CombinedOutput(); err == nil {
		t.Fatalf("the client resumed a deleted session: %s", out)
	}

	w.carryover("restore", s.id)
	if restored, err := os.ReadFile(path); err != nil || string(restored) != string(original) {
		t.Fatalf("restored %d bytes of %d: %v", len(restored), len(original), err)
	}
	wantIn(t, w.open("--resume", s.id).ask("Go on.").first().context(), droppedRule, keptRule, "Noted.")
}
