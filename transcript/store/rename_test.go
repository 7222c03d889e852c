package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRetryWaitsOnlyForWhatPasses(t *testing.T) {
	busy := errors.New("busy")
	for _, c := range []struct {
		fault    error
		failures int
		want     error
		least    time.Duration
	}{
		{busy, 3, nil, time.Millisecond},
		{busy, 1e6, busy, renamePatience},
		{fs.ErrNotExist, 1, fs.ErrNotExist, 0},
	} {
		var slept time.Duration
		err := retry(func() error {
			if c.failures--; c.failures >= 0 {
				return c.fault
			}
			return nil
		}, func(err error) bool { return errors.Is(err, busy) }, func(d time.Duration) { slept += d })
		if !errors.Is(err, c.want) || slept < c.least || slept > 2*renamePatience {
			t.Errorf("%v: got %v after %v, want %v", c.fault, err, slept, c.want)
		}
	}
}

// Only Windows refuses to replace a file that is open.
func TestWriteOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	closed := make(chan error)
	time.AfterFunc(50*time.Millisecond, func() { closed <- reader.Close() })
	err = errors.Join(Disk{}.WriteCache(path, []byte("new")), <-closed)
	if data, _ := os.ReadFile(path); err != nil || string(data) != "new" {
		t.Errorf("%q, %v", data, err)
	}
}
