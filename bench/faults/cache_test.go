//go:build linux

package faults

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// caches lists the files that the store can do without, and fails if a kind is
// missing, since it would then go untested.
func (w *world) caches() (paths []string) {
	for _, pattern := range []string{"sessions/*/ledgers", "sessions/*/gate/position", "sessions/*/gate/debts", "cache/stamps", "cache/memory", "cache/ended", "cache/swept", "index/index.db", "fired"} {
		found, _ := filepath.Glob(filepath.Join(w.store, pattern))
		if len(found) == 0 {
			w.Fatalf("the store has no %s", pattern)
		}
		w.walk(found[0], func(path string, entry fs.DirEntry) {
			if !entry.IsDir() {
				paths = append(paths, path)
			}
		})
	}
	return paths
}

func TestDamagedCachesAreRebuilt(t *testing.T) {
	t.Parallel()
	rewrite := func(change func(old []byte) []byte) func(*world, string) {
		return func(w *world, path string) { w.write(path, string(change([]byte(w.read(path))))) }
	}
	for name, damage := range map[string]func(w *world, path string){
		"deleted": func(w *world, path string) { w.must(os.Remove(path)) },
		"emptied": rewrite(func([]byte) []byte { return nil }),
		"halved":  rewrite(func(old []byte) []byte { return old[:len(old)/2] }),
		"zeroed":  rewrite(func(old []byte) []byte { return make([]byte, len(old)) }),
		"flipped": rewrite(func(old []byte) []byte {
			for i := len(old) / 2; i < len(old); i += 97 {
				old[i] ^= 4
			}
			return old
		}),
		"a FIFO": func(w *world, path string) { w.must(os.Remove(path), syscall.Mkfifo(path, 0o600)) },
		"a loop": func(w *world, path string) { w.must(os.Remove(path), os.Symlink(path, path)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			s := w.lived()
			answers := func() string { return w.run("recall", "migrations") + w.run("notes") }
			want := answers()
			for _, path := range w.caches() {
				damage(w, path)
			}
			s.grow(0)
			s.fire(stop)
			s.compact()
			s.fire(end)
			w.sound(s)
			if got := answers(); got != want || !strings.Contains(got, rule) || !strings.Contains(got, "Tuesdays") {
				t.Errorf("before:\n%s\nafter:\n%s", want, got)
			}
			// What is rebuilt gives no further cause for complaint.
			logged := w.log()
			w.env = append(w.env, "CARRYOVER_DEBUG=1")
			s.fire(stop)
			s.compact()
			if more := strings.TrimPrefix(w.log(), logged); strings.Contains(more, " error ") || strings.Contains(more, "rebuilding") {
				t.Errorf("still damaged:\n%s", more)
			}
		})
	}
}

func TestStoreOfANewerFormat(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	w.allowSweeps()
	s.grow(4 << 10)
	w.write(w.store+"/format", "carryover store 2\n")
	before := w.snapshot(w.home)
	for _, line := range []string{
		"init --yes", "init --yes --remove", "doctor", "watch", "watch --once", "sweep", "sessions", "verify",
		"restore 5e55 --to -", "forget 5e55 --yes", "recall migrations", "recall --rebuild", "show 5e551011:0", "show note:1",
		"note fact", "notes", "notes --remove 1", "pending", "pending --done 1", "reconcile", "cues explain --answers",
	} {
		w.refuses(strings.Fields(line), "newer carryover")
	}
	for _, line := range []string{"demo", "digest " + s.path, "retro " + s.path, "cues validate", "init --print"} {
		w.run(strings.Fields(line)...) // these need no store
	}
	for _, e := range everyEvent {
		p := s.hook(e)
		text := w.reply(p)
		if isDigest := e.fields["source"] == "compact"; isDigest != strings.Contains(text, rule) || strings.Contains(p.stdout.String(), "newer") {
			t.Errorf("%v", p)
		}
	}
	w.quiesce()
	w.unchanged(w.home, before)
}
