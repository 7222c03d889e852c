package store_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carryover/carryover/transcript/store"
)

func redacting(t *testing.T, word string) store.Store {
	s := store.Store{Dir: t.TempDir()}
	for range 2 {
		if err := s.Redact([]byte(word)); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestRedactionIsKeptOnceAndOnlyAsAKeyedHash(t *testing.T) {
	var records []string
	for range 2 {
		s := redacting(t, "walrus-pie")
		paths, _ := filepath.Glob(s.Path("redactions", "*"))
		data, err := os.ReadFile(paths[0])
		if err != nil || len(paths) != 1 || bytes.Contains(data, []byte("walrus")) {
			t.Fatalf("%v: %s, %v", paths, data, err)
		}
		_, mac, _ := strings.Cut(string(data), `"mac"`)
		records = append(records, mac)
		if err := os.WriteFile(paths[0], bytes.Replace(data, []byte(":10"), []byte(":11"), 1), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Redactions(); err == nil {
			t.Error("a damaged record went unnoticed")
		}
	}
	if records[0] == records[1] {
		t.Errorf("two stores have the same hash: %s", records[0])
	}
}

func TestViewIsTheSameWhereverReadsFall(t *testing.T) {
	r := store.Redaction([]byte("a/b\nc"))
	data := []byte(strings.Repeat(`a\/b\nc `+strings.Repeat(`\\`, 300)+`\u0061/b\nc`+strings.Repeat(".", 301), 3))
	want := r.Apply(data)
	if bytes.Contains(want, []byte("b")) || len(want) != len(data) {
		t.Fatalf("%s", want)
	}
	for _, size := range []int{1, 7, 500} {
		var got bytes.Buffer
		view := io.NewSectionReader(r.View(bytes.NewReader(data)), 0, 1<<20)
		if _, err := io.CopyBuffer(struct{ io.Writer }{&got}, view, make([]byte, size)); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("in reads of %d: %s, %v", size, &got, err)
		}
	}
}

func TestWritesKeepRedactedSecretsOut(t *testing.T) {
	s := redacting(t, "walrus-pie")
	for name, want := range map[string]string{"sessions/s/digests/a.md": "a **********", "notes/p/1.json": "a **********", "backups/settings.json": "a walrus-pie"} {
		for _, write := range []func(string, []byte) error{s.WriteFile, s.WriteCache} {
			err := write(s.Path(name), []byte("a walrus-pie"))
			if got, _ := os.ReadFile(s.Path(name)); err != nil || string(got) != want {
				t.Errorf("%s has %q, %v", name, got, err)
			}
		}
	}
}
