//go:build linux

package faults

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// unwritable is what must hold while the store takes no writes: every hook
// keeps its contract, the digest comes, and writers say why they failed.
func (s *session) unwritable(causes ...string) {
	w := s.w
	w.Helper()
	for _, e := range []event{startup, read, stop, end} {
		s.fire(e)
	}
	s.compact()
	w.refuses([]string{"note", "This one cannot be kept."}, causes...)
	w.refuses([]string{"watch", "--once"}, causes...)
	w.run("verify")
	w.run("sessions")
	if notes := w.run("notes"); !strings.Contains(notes, "floats drift") || strings.Contains(notes, "cannot be kept") {
		w.Errorf("notes lists:\n%s", notes)
	}
	if hits := w.run("recall", "migrations"); !strings.Contains(hits, "Never touch") {
		w.Errorf("recall finds:\n%s", hits)
	}
}

func TestReadOnlyStoreOfAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	s.grow(64 << 10)
	if os.Geteuid() == 0 { // whom modes do not bind
		const nobody = 65534
		w.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		w.walk(w.home, func(path string, _ fs.DirEntry) { w.must(os.Lchown(path, nobody, nobody)) })
	}
	chmod := func(write fs.FileMode) {
		w.walk(w.store, func(path string, entry fs.DirEntry) {
			mode := 0o400 | write
			if entry.IsDir() {
				mode |= 0o100
			}
			w.must(os.Chmod(path, mode))
		})
	}
	chmod(0)
	defer chmod(0o200)
	before := w.snapshot(w.store)
	s.unwritable("permission denied")
	w.unchanged(w.store, before)
	chmod(0o200)
	w.sound(s)
}

// A limit on the size of files cuts writes short, and needs no privilege.
func TestWritesThatAreCutShort(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	limit := func(blocks int) {
		w.wrapper = []string{"/bin/sh", "-c", "ulimit -f " + strconv.Itoa(blocks) + `; exec "$@"`, "sh"}
	}
	s.grow(256 << 10)
	limit(0)
	s.unwritable("file too large")
	for _, blocks := range []int{1, 8, 64} {
		limit(blocks)
		s.compact()
		s.fire(end)
		w.refuses([]string{"watch", "--once"}, "file too large")
		w.run("verify")
	}
	settings := `{"model": "opus"}`
	w.write(w.claude+"/settings.json", settings)
	limit(1)
	w.refuses([]string{"init", "--yes"}, "file too large")
	if got := w.read(w.claude + "/settings.json"); got != settings {
		t.Errorf("the settings became %q", got)
	}
	w.wrapper = nil
	w.sound(s)
	w.noLitter(w.home)
}
