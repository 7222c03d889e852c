package main

import (
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

func TestReplay(t *testing.T) {
	dir := t.TempDir()
	quiet, ruled := fake.New("quiet"), fake.New("ruled")
	quiet.Turn("Add the coupon field.")
	ruled.User("From now on use pnpm here.")
	ruled.Agent("Shall I convert the lock file?")
	ruled.Turn("Yes.")
	ruled.Turn("Never push to main.")
	quiet.Save(t, dir)
	ruled.Save(t, dir)
	var out strings.Builder
	if err := run([]string{dir}, false, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"ruled.jsonl, stop 2 of 3", "use pnpm here", "fired in 1 of 2 sessions (4 stops)"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %q from:\n%s", want, &out)
		}
	}
}
