//go:build linux

package faults

import (
	"os"
	"strings"
	"testing"
)

func TestAHookGivesUpOnAPayloadThatNeverEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.lived()
	stdin, client, err := os.Pipe()
	w.must(err)
	defer stdin.Close()
	defer client.Close()
	p := w.command("", "hook", "Stop")
	p.Stdin = stdin
	if w.finish(p); !p.ok() || p.stdout.Len()+p.stderr.Len() > 0 || !strings.Contains(w.log(), "gave up after 4s") {
		t.Errorf("%v\nlog: %s", p, w.log())
	}
}
