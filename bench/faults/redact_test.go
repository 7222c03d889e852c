//go:build linux

package faults

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// lacks checks every file of the store that is not compressed.
func (w *world) lacks(secret string) {
	w.Helper()
	w.walk(w.store, func(path string, entry fs.DirEntry) {
		if entry.Type().IsRegular() && strings.Contains(w.read(path), secret) {
			w.Errorf("%s still has %s", path, secret)
		}
	})
}

func TestKillsDuringRedaction(t *testing.T) {
	t.Parallel()
	const each = 5 // secrets in one store, as every one adds to the work of the next
	killed := 0
	for round := 0; killed < 200; round++ {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			w := newWorld(t)
			k, s := w.killer(), w.lived()
			k.rand = rand.New(rand.NewPCG(*seed, uint64(round)))
			var secrets []string
			for i := range each {
				secrets = append(secrets, fmt.Sprintf("walrus%dtangerine", i))
				s.Turn("Always open the door with " + secrets[i])
				s.compact()
				w.run("note", fmt.Sprintf("Door %d opens to %s.", i, secrets[i]))
			}
			w.run("watch", "--once")
			want := w.read(s.path)
			for _, secret := range secrets {
				before := want
				want = strings.ReplaceAll(want, secret, strings.Repeat("*", len(secret)))
				clear(k.reach)
				for !k.survives(w.command(secret, "redact", "--yes")) {
					w.run("verify")
					if got := w.run("restore", s.Session, "--to", "-"); got != before && got != want {
						t.Fatalf("after %d kills the session is neither as it was nor redacted", k.killed)
					}
				}
				w.lacks(secret)
			}

			// The hooks go on reading the host's copy.
			s.compact()
			s.fire(stop)
			s.fire(end)
			w.sound()
			want = w.read(s.path)
			notes := w.run("notes", "--json")
			for i, secret := range secrets {
				stars := strings.Repeat("*", len(secret))
				if want = strings.ReplaceAll(want, secret, stars); strings.Count(notes, fmt.Sprintf("Door %d opens to %s.", i, stars)) != 1 {
					t.Errorf("note %d is lost or doubled: %s", i, notes)
				}
				w.lacks(secret)
			}
			generations := gjson.Get(w.run("sessions", s.Session, "--json"), "sessions.0.files.0.generations.#").Int()
			if got := w.run("restore", s.Session, "--to", "-"); got != want || generations != 1 {
				t.Errorf("%d generations, and the newest is not the redacted transcript", generations)
			}
			w.noLitter(w.store + "/archive")
			if _, err := os.Stat(w.store + "/index/index.db"); err != nil {
				t.Errorf("the index was not rebuilt: %v", err)
			}
			killed += k.killed
		})
		if t.Failed() || killed == 0 {
			t.Fatalf("after %d kills", killed)
		}
	}
	t.Log(killed, "kills")
}
