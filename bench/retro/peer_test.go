//go:build unix

package retro

import (
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
)

func withPeer(command string) Options {
	return Options{Peer: command, PeerEnv: []string{"PATH=/usr/bin:/bin"}, PeerTimeout: time.Minute}
}

func TestPeerOutput(t *testing.T) {
	t.Setenv("CALLERS_OWN", "tax.go")
	alone, both := Counts{Files: 1}, Counts{Files: 2}
	for _, c := range []struct {
		command string
		want    Column
		failure string
	}{
		{command: "echo tax.go total.go", want: Column{both, 1, 15, 15}},
		{command: `echo '{"systemMessage":"total.go","hookSpecificOutput":{"additionalContext":"tax.go"}}'`, want: Column{both, 0, 6, 6}},
		{command: "echo $CALLERS_OWN", want: Column{Seen: alone}},
		{command: "printf %010000d 0; echo tax.go", want: Column{alone, 0, 10000, 10000}},
		{command: "sleep 600 & echo tax.go", want: Column{both, 0, 6, 6}},
		// It is shown the window, and nothing from the boundary on.
		{command: `f=$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/'); grep -o -e tax.go -e compact_boundary "$f"`, want: Column{both, 0, 6, 6}},
		{command: "echo tax.go; echo broken >&2; exit 3", want: Column{Seen: alone}, failure: "exit status 3: broken"},
		{command: "head -c 2000000 /dev/zero", want: Column{Seen: alone}, failure: "it printed over 1 MiB"},
	} {
		r, failure := run(t, withPeer(c.command), text("a", session("a").String())), ""
		for _, f := range r.PeerFailures {
			failure += f.Error
		}
		if *r.Pooled.Peer != c.want || failure != c.failure {
			t.Errorf("%s: got %+v and %q", c.command, *r.Pooled.Peer, failure)
		}
	}
}

func TestHangingPeerIsGivenUp(t *testing.T) {
	s := session("a")
	for range 3 {
		s.Turn("go on")
		s.Compact(fake.Vague)
	}
	o := withPeer("sleep 600")
	o.PeerTimeout = 50 * time.Millisecond
	r := run(t, o, text("a", s.String()))
	if f := r.PeerFailures; r.Pooled.Digest.Seen.Commands != 1 || len(f) != 4 || f[2].Error != "no answer within 50ms" || !strings.HasPrefix(f[3].Error, "not run") {
		t.Errorf("got %+v", r)
	}
}
