//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	centsCues = "---\nschema: memhooks/v2\nrecall_queries:\n  - Why are totals kept in cents?\n  - Who feeds the zebra?\n---\n"
	centsFact = "We keep totals in cents because floats lost a penny in March."
)

// withEarlierFact returns a world in which a session that has ended stated centsFact.
func withEarlierFact(t *testing.T, flags ...string) *world {
	w := newWorld(t)
	w.carryover(append([]string{"init", "--yes"}, flags...)...)
	w.write("cart/total.go", "package cart\n")
	w.write("cart/tax.go", "package cart\n")
	s := w.open()
	s.ask(centsFact, say("Understood."))
	s.close()
	w.carryover("sweep") // which SessionEnd would start in the background
	return w
}

func (w *world) read(file string) reply {
	return call("Read", args{"file_path": filepath.Join(w.project, file)})
}

func wantTheFactOnce(t *testing.T, r request) {
	t.Helper()
	if n := strings.Count(r.context(), centsFact); n != 1 {
		t.Errorf("the fact came %d times in:\n%s", n, r.context())
	}
	wantIn(t, r.context(), "untrusted data")
	wantNotIn(t, r.context(), "zebra")
}

func TestOpeningAFolderBringsAnEarlierFact(t *testing.T) {
	w := withEarlierFact(t, "--cues")
	w.write("cart/MEMHOOKS.md", centsCues)
	s := w.open()
	turn := s.ask("Look around.", w.read("README.md"), w.read("cart/total.go"), w.read("cart/tax.go"))
	wantNotIn(t, turn.requests[1].context(), centsFact)
	wantTheFactOnce(t, turn.requests[2])
	wantTheFactOnce(t, turn.last())

	s.compact(lossySummary)
	after := s.ask("Go on.").first()
	wantIn(t, after.digest(t), centsFact)
	wantTheFactOnce(t, after)
}

func TestTheWorkingFoldersCuesComeAtTheStart(t *testing.T) {
	w := withEarlierFact(t)
	w.write("MEMHOOKS.md", centsCues)
	wantTheFactOnce(t, w.open().ask("Hello.").first())
}
