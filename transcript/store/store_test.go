package store_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/store"
)

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFailedWriteLeavesTheOldOrTheNew(t *testing.T) {
	for step, want := range map[string]string{"create": "old", "write": "old", "sync": "old", "rename": "old", "sync-dir": "new"} {
		if step == "sync-dir" && runtime.GOOS == "windows" {
			continue
		}
		path := filepath.Join(t.TempDir(), "made", "file")
		if err := (store.Disk{}).WriteFile(path, []byte("old")); err != nil {
			t.Fatal(err)
		}
		disk := store.Disk{Fault: func(at, _ string) error {
			if at == step {
				return syscall.ENOSPC
			}
			return nil
		}}
		err := disk.WriteFile(path, []byte("new"))
		if entries, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, syscall.ENOSPC) || content(t, path) != want || len(entries) != 1 {
			t.Errorf("%s: %v, with %q in %v", step, err, content(t, path), entries)
		}
	}
}

func TestWriteNewLosesARaceWithoutHarm(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := store.Disk{}.WriteNew(path, func(io.Writer) error { return os.WriteFile(path, []byte("theirs"), 0o600) })
	if !errors.Is(err, fs.ErrExist) || content(t, path) != "theirs" {
		t.Errorf("%v, and the file holds %q", err, content(t, path))
	}
}

func TestAppendLineClosesATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(os.WriteFile(path, []byte("tor"), 0o600), store.Disk{}.AppendLine(path, []byte("whole"), true)); err != nil {
		t.Fatal(err)
	}
	if got := content(t, path); got != "tor\nwhole\n" {
		t.Errorf("%q", got)
	}
}

func TestOneClaimWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "made", "claim")
	var wins atomic.Int32
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if won, _ := (store.Disk{}).Claim(path); won {
				wins.Add(1)
			}
		})
	}
	all.Wait()
	if wins.Load() != 1 {
		t.Errorf("%d claims won", wins.Load())
	}
}

func TestLock(t *testing.T) {
	s := sandbox.Store(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for range 2 {
		unlock, err := s.Lock(ended, "../a")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Lock(ended, "../a"); !errors.Is(err, store.ErrLocked) {
			t.Errorf("a second holder: %v", err)
		}
		unlock()
	}
}

func TestName(t *testing.T) {
	seen := map[string]bool{}
	for _, id := range []string{"", ".", "..", "../../x", `a\b`, "a\x00", "é", strings.Repeat("a", 300)} {
		name := store.Name(id)
		if !strings.HasPrefix(name, "x-") || len(name) != 34 || store.Name(name) != name || seen[name] {
			t.Errorf("Name(%q) = %q", id, name)
		}
		seen[name] = true
	}
}

func TestNewerStoreIsNotWritten(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	if err := s.WriteFile(s.Path("format"), []byte("carryover store 2\r\n")); err != nil {
		t.Fatal(err)
	}
	s.Log(time.Now(), "error", "anything")
	err := s.Create()
	if entries, _ := os.ReadDir(s.Dir); !errors.Is(err, store.ErrNewer) || len(entries) != 1 {
		t.Errorf("%v, with %v", err, entries)
	}
}

func TestLogIsBoundedAndOneLineEach(t *testing.T) {
	s := sandbox.Store(t)
	for i := range 300 {
		s.Log(time.Unix(0, 0), "error", strconv.Itoa(i)+"\n\x1b"+strings.Repeat("é", 5000))
	}
	log := content(t, s.LogPath())
	if len(log) > 260<<10 || !strings.Contains(log, "Z error 299  é") || strings.Count(log, "\n") != strings.Count(log, "Z error ") {
		t.Errorf("%d bytes, starting %.80q", len(log), log)
	}
}
