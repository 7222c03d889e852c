package hooks

import (
	"os"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

func TestTheServerLearnsWhoCallsIt(t *testing.T) {
	r := newRig(t)
	project := transcript.Project(r.Cwd)
	want := func(project, session, why string) {
		t.Helper()
		if got := TakeCaller(r.env.Store, project); got != session {
			t.Errorf("%s: %q, want %q", why, got, session)
		}
	}
	resume := fake.Fields{"tool_name": "mcp__carryover__resume", "tool_input": fake.Fields{}}
	r.before(running("ls"))
	want(project, "", "another tool")
	r.before(resume)
	want("/home/other/shop", "", "another project")
	want(project, r.Session, "our tool")
	want(project, "", "a second time")
	r.before(resume)
	if err := os.Chtimes(callerMark(r.env.Store, project), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	want(project, "", "long after")
}
