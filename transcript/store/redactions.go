package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/internal/secret"
)

const redactionVersion = 1

// MaxSecret is the length of the longest string that can be redacted.
const MaxSecret = secret.MaxLength

// redactionRecord is a file in redactions/, named ORDER-HASH.json.
type redactionRecord struct {
	Version int `json:"v"`
	secret.Hash
}

// Redactions is the secrets that must not be stored, each known only by a keyed
// hash. The zero value is none.
type Redactions struct {
	hashes []secret.Hash // in the order in which they were made
	id     string
}

// Redactions reads them, for the price of one system call if there are none. With
// an error it still has those that could be read.
func (s Store) Redactions() (r Redactions, err error) {
	entries, err := os.ReadDir(s.Path("redactions"))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && strings.HasSuffix(name, ".json") {
			h, readErr := readRedaction(s.Path("redactions", name))
			if err = errors.Join(err, readErr); readErr == nil {
				r.hashes, r.id = append(r.hashes, h), shortSum([]byte(r.id+name))
			}
		}
	}
	return r, err
}

func readRedaction(path string) (secret.Hash, error) {
	data, err := ReadFile(path, 1<<20)
	if err != nil {
		return secret.Hash{}, err
	}
	var record redactionRecord
	err = json.Unmarshal(data, &record)
	switch {
	case record.Version > redactionVersion:
		return secret.Hash{}, fmt.Errorf("%s was %w", path, ErrNewer)
	case err != nil || !record.Valid() || !strings.HasSuffix(path, "-"+shortSum(data)+".json"):
		return secret.Hash{}, fmt.Errorf("%s is damaged, so its secret could be stored again; delete it and run `carryover redact` again", path)
	}
	return record.Hash, nil
}

func shortSum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Redaction returns the forms of a secret as Redactions that no store has yet.
func Redaction(forms ...[]byte) Redactions {
	return Redactions{hashes: []secret.Hash{secret.New(forms...)}}
}

// Redact durably records the forms of a secret, unless they are known. From then
// on the store does not take them in; it removes nothing that is there.
func (s Store) Redact(forms ...[]byte) error {
	known, _ := s.Redactions() // a damaged record is no reason to refuse a new one
	if !slices.ContainsFunc(forms, func(form []byte) bool { return !known.Has(form) }) {
		return nil
	}
	data, err := json.Marshal(redactionRecord{redactionVersion, secret.New(forms...)})
	if err = errors.Join(err, s.Create()); err != nil {
		return err
	}
	data = append(data, '\n')
	if err := s.WriteFile(s.Path("redactions", fmt.Sprintf("%06d-%s.json", len(known.hashes)+1, shortSum(data))), data); err != nil {
		return err
	}
	return s.Sync(s.Dir) // which names the folder
}

// ID changes when a redaction is added, and is empty if the store has none.
func (r Redactions) ID() string { return r.id }

// Has reports whether text is one of the secrets.
func (r Redactions) Has(text []byte) bool {
	return slices.ContainsFunc(r.hashes, func(h secret.Hash) bool { return h.Is(text) })
}

// Holds reports whether data has a secret in it, in any spelling.
func (r Redactions) Holds(data []byte) bool {
	return slices.ContainsFunc(r.hashes, func(h secret.Hash) bool { return len(h.Find(data)) > 0 })
}

// Apply returns data with every secret overwritten at the same length. JSON stays
// valid. data itself is not changed, and is the result if it holds none.
func (r Redactions) Apply(data []byte) []byte {
	for _, h := range r.hashes {
		if spans := h.Find(data); len(spans) > 0 {
			data = bytes.Clone(data)
			for _, span := range spans {
				secret.Overwrite(data[span.Start:span.End])
			}
		}
	}
	return data
}

// View returns src as Apply would leave it, wherever reads begin and end.
func (r Redactions) View(src io.ReaderAt) io.ReaderAt {
	if len(r.hashes) == 0 {
		return src
	}
	return redactedView{r, src}
}

type redactedView struct {
	Redactions
	src io.ReaderAt
}

func (v redactedView) ReadAt(p []byte, offset int64) (int, error) {
	data, from, err := v.around(v.src, offset, offset+int64(len(p)))
	data = v.Apply(data)
	if n := copy(p, data[min(offset-from, int64(len(data))):]); n < len(p) {
		return n, err
	}
	return len(p), nil
}

// Find calls found with each spelling that touches a range of src.
func (r Redactions) Find(src io.ReaderAt, start, end int64, found func(start, end int64)) error {
	data, from, err := r.around(src, start, end)
	if from+int64(len(data)) < end {
		return err
	}
	for _, h := range r.hashes {
		for _, span := range h.Find(data) {
			if a, b := from+int64(span.Start), from+int64(span.End); a < end && start < b {
				found(a, b)
			}
		}
	}
	return nil
}

// around reads a range with all that a spelling in it can reach. It is short
// only at the end of src; after any other error it is empty.
func (r Redactions) around(src io.ReaderAt, start, end int64) (data []byte, from int64, err error) {
	var reach int64
	for _, h := range r.hashes {
		reach = max(reach, int64(h.Reach()))
	}
	for from = max(start-reach, 0); ; from = max(from-(end-from), 0) {
		data = make([]byte, end+reach-from)
		n, err := src.ReadAt(data, from)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, from, err
		}
		// Backslashes pair off from the first of their run, so all of it is needed.
		if data = data[:n]; from == 0 || n == 0 || len(bytes.Trim(data[:min(int64(n), (start-from)/2)], `\`)) > 0 {
			return data, from, err
		}
	}
}

// WriteFile is Disk's, but keeps redacted secrets out of what derives from sessions.
func (s Store) WriteFile(path string, data []byte) error {
	return s.Disk.WriteFile(path, s.storable(path, data))
}

// WriteCache is Disk's, with the same care as WriteFile.
func (s Store) WriteCache(path string, data []byte) error {
	return s.Disk.WriteCache(path, s.storable(path, data))
}

// AppendLine is Disk's, with the same care as WriteFile.
func (s Store) AppendLine(path string, line []byte, durable bool) error {
	return s.Disk.AppendLine(path, s.storable(path, line), durable)
}

// storable is the last defence: the host's own files still have the secrets, and
// hooks go on reading them. A cache whose checksum it breaks is rebuilt.
func (s Store) storable(path string, data []byte) []byte {
	for _, place := range [...]string{"sessions", "notes", "cache", "log"} {
		if strings.HasPrefix(path, s.Path(place)) {
			r, _ := s.Redactions() // captures report a damaged record
			return r.Apply(data)
		}
	}
	return data
}
