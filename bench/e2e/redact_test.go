//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRedactedSessionResumes(t *testing.T) {
	const secret = "integer cents"
	w := installed(t)
	s := w.withRules()
	s.close()
	w.carryover("sweep")
	redact := w.command(os.Getenv(binaryVar), "redact", "--yes")
	redact.Stdin = strings.NewReader(secret)
	wantIn(t, w.output(redact), s.id, w.transcript(s.id)[len(w.home):])

	w.must(os.RemoveAll(filepath.Dir(w.transcript(s.id))))
	w.carryover("restore", s.id)
	context := w.open("--resume", s.id).ask("Go on.").first().context()
	wantIn(t, context, droppedRule, strings.ReplaceAll(keptRule, secret, strings.Repeat("*", len(secret))))
	if strings.Contains(context, secret) {
		t.Error("the model was given the secret")
	}
}
