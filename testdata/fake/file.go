package fake

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// file is lines being written, with a clock.
type file struct {
	bytes.Buffer
	Now time.Time
}

func newFile() file { return file{Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)} }

// Raw appends a line with just these fields.
func (f *file) Raw(fields Fields) { f.WriteString(jsonOf(fields) + "\n") }

// tick moves the clock on, and returns its time.
func (f *file) tick() string {
	f.Now = f.Now.Add(time.Second)
	return f.Now.Format("2006-01-02T15:04:05.000Z")
}

func jsonOf(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func indented(document string) []byte {
	var b bytes.Buffer
	if err := json.Indent(&b, []byte(document), "", "  "); err != nil {
		panic(err)
	}
	return b.Bytes()
}

func save(tb testing.TB, path string, data []byte) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}
