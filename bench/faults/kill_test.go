//go:build linux

package faults

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// killer kills runs at random moments. It learns how long each kind of run
// takes, so that on any machine the kills cover all of it and some runs finish.
type killer struct {
	w      *world
	rand   *rand.Rand
	reach  map[string]time.Duration
	killed int
}

func (w *world) killer() *killer {
	return &killer{w: w, rand: rand.New(rand.NewPCG(*seed, 0)), reach: map[string]time.Duration{}}
}

// survives reports whether the run came to its end, which must be a good one.
func (k *killer) survives(p *process) bool {
	k.w.Helper()
	kind := p.Args[1] + p.Args[len(p.Args)-1][:2]
	reach := max(k.reach[kind], 4*time.Millisecond)
	k.w.must(p.Start())
	timer := time.AfterFunc(reach/4+time.Duration(k.rand.Int64N(int64(reach))), func() { _ = p.Process.Kill() })
	_ = p.Wait() // the state says more
	timer.Stop()
	if !p.ProcessState.Exited() {
		k.killed++
		k.reach[kind] = reach * 11 / 10
		return false
	}
	if !p.ok() {
		k.w.Fatalf("after %d kills: %v", k.killed, p)
	}
	k.reach[kind] = reach * 3 / 4
	return true
}

func (w *world) noLitter(dir string) {
	w.Helper()
	w.walk(dir, func(path string, entry fs.DirEntry) {
		if strings.HasPrefix(entry.Name(), ".tmp-") {
			w.Errorf("%s is left", path)
		}
	})
}

func TestKillsDuringCapture(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s, k := w.session("5e551011"), w.killer()
	var held int64
	for i := 0; k.killed < 200; i++ {
		s.grow(4 << 10)
		var promised int64
		switch i % 3 {
		case 0:
			k.survives(s.hook(preCompact))
		case 1:
			k.survives(s.hook(end))
		default:
			if k.survives(w.command("", "watch", "--once")) {
				promised = int64(s.Len())
			}
		}
		var now int64
		if found, err := archive.Find(store.Store{Dir: w.store}, s.Session); err == nil {
			now = found.Size
		}
		if now < max(held, promised) {
			t.Fatalf("run %d left %d bytes in the archive, which had %d and was said to have %d", i, now, held, promised)
		}
		if held = now; i%16 == 0 {
			w.run("verify")
		}
	}
	s.compact()
	w.sound(s)
	w.noLitter(w.store + "/archive")
	if n := strings.Count(w.run("recall", "migrations"), rule); n != 1 {
		t.Errorf("recall finds the rule %d times", n)
	}
}

func TestKillsDuringNotes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	k := w.killer()
	acknowledged := map[string]bool{}
	for i := 0; k.killed < 150; i++ {
		text := fmt.Sprintf("Warehouse %d closes on day %d.", i, i)
		acknowledged[text] = k.survives(w.command("", "note", text))
	}
	for _, note := range gjson.Get(w.run("notes", "--json"), "notes.#.text").Array() {
		if _, given := acknowledged[note.Str]; !given {
			t.Errorf("%q was never noted, or is there twice", note.Str)
		}
		delete(acknowledged, note.Str)
	}
	for text, promised := range acknowledged {
		if promised {
			t.Errorf("%q was acknowledged and is lost", text)
		}
	}
	w.sound()
}

func TestKillsDuringSettingsWrites(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	k, path := w.killer(), w.claude+"/settings.json"
	const original = "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"make fmt\"}]}]}\r\n}"
	w.write(path, original)
	w.run("init", "--yes")
	installed := w.read(path)
	for k.killed < 150 {
		before, want, args := w.read(path), installed, []string{"init", "--yes"}
		if before == installed {
			want, args = original, append(args, "--remove")
		}
		done := k.survives(w.command("", args...))
		if got := w.read(path); got != want && (done || got != before) {
			t.Fatalf("after %q (finished: %v) the settings are neither the old nor the new:\n%s", args, done, got)
		}
	}
	w.run("init", "--yes")
	w.run("init", "--yes", "--remove")
	if got := w.read(path); got != original {
		t.Errorf("removal left:\n%s", got)
	}
	if left, _ := filepath.Glob(w.claude + "/skills/*/SKILL.md"); len(left) > 0 {
		t.Errorf("removal left %q", left)
	}
	w.sound()
}
