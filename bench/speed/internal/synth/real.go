package synth

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Real makes transcripts out of real ones, which it takes in turn and over again.
type Real struct {
	paths []string
	used  int
}

// Find collects the sessions' transcripts below dir.
func Find(dir string) (*Real, error) {
	r := new(Real)
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(path, ".jsonl") || strings.HasPrefix(entry.Name(), "agent-") {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > 0 {
			r.paths = append(r.paths, path)
		}
		return err
	})
	if err == nil && len(r.paths) == 0 {
		err = errors.New(dir + " holds no .jsonl transcript")
	}
	return r, err
}

// Write joins transcripts until they have size bytes. Each gets uuids of its own
// and a later year, or a reader would pass over its records as replayed.
func (r *Real) Write(w io.Writer, size int64) error {
	out := bufio.NewWriterSize(w, 1<<20)
	for year := 2000; size > 0; year++ {
		data, err := os.ReadFile(r.paths[r.used%len(r.paths)])
		if err != nil {
			return err
		}
		r.used++
		overwrite(data, `"timestamp":"`, fmt.Sprint(year))
		overwrite(data, `"uuid":"`, fmt.Sprintf("%04x", r.used))
		overwrite(data, `"parentUuid":"`, fmt.Sprintf("%04x", r.used))
		for line := range bytes.Lines(data) {
			if size > 0 {
				n, _ := fmt.Fprintf(out, "%s\n", bytes.TrimSuffix(line, []byte("\n"))) // Flush reports it
				size -= int64(n)
			}
		}
	}
	return out.Flush()
}

// overwrite puts text over the start of the string that follows each key.
func overwrite(data []byte, key, text string) {
	for {
		var found bool
		if _, data, found = bytes.Cut(data, []byte(key)); !found {
			return
		}
		if bytes.IndexByte(data, '"') >= len(text) {
			copy(data, text)
		}
	}
}
