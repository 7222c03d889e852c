package doctor

import (
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
)

func TestWatcherThatNoLongerSweeps(t *testing.T) {
	p := newPatient(t)
	unlock, err := capture.Capturer{Store: p.Store, Now: func() time.Time { return p.Now.Add(-time.Hour) }}.BecomeWatcher(t.Context())
	p.must(err)
	defer unlock()
	e := exam{Machine: p.Machine}
	if e.checkWatcher(t.Context()); len(e.findings) != 1 || e.findings[0].Status != Warn || !strings.Contains(e.findings[0].Message, "60 min ago") {
		t.Errorf("%+v", e.findings)
	}
}
