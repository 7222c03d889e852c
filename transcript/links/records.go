package links

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

const (
	version = 1

	linksFolder   = "links"
	remotesFolder = "remotes"

	opLink   = "link"   // the user says that Path and To are one project
	opVouch  = "vouch"  // Path is a submodule or a git folder of To
	opUnlink = "unlink" // the user keeps Path apart
	opClaim  = "claim"  // Path was the first folder on its machine to name Remote
)

// record is a file named SEQ-A-B-HASH.json. A and B are the keys of what it
// connects, so that a listing tells which files are worth reading.
type record struct {
	Version  int    `json:"v"`
	Seq      int    `json:"seq"` // above that of every link that the writer saw
	Op       string `json:"op"`
	Path     string `json:"path"`
	Remote   string `json:"remote,omitempty"`
	To       string `json:"to,omitempty"`
	ToRemote string `json:"to_remote,omitempty"`
}

func key(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// entry is a record's name, taken apart.
type entry struct{ name, a, b string }

func list(s store.Store, folder string) (entries []entry, err error) {
	if s.Dir == "" {
		return nil, nil
	}
	files, err := os.ReadDir(s.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, f := range files {
		if parts := strings.Split(f.Name(), "-"); len(parts) == 4 && f.Name()[0] != '.' && strings.HasSuffix(f.Name(), ".json") {
			entries = append(entries, entry{f.Name(), parts[1], parts[2]})
		}
	}
	return entries, err
}

// read returns the records that can be read, in the order of their names.
func read(s store.Store, folder string, entries []entry) (records []record, err error) {
	for _, e := range entries {
		var r record
		path := s.Path(folder, e.name)
		data, readErr := store.ReadFile(path, 64<<10)
		switch {
		case readErr != nil:
			err = errors.Join(err, readErr)
		case json.Unmarshal(data, &r) == nil && r.Version == version && r.Path != "":
			records = append(records, r)
		case r.Version > version:
			err = errors.Join(err, fmt.Errorf("%s was %w", path, store.ErrNewer))
		default:
			err = errors.Join(err, fmt.Errorf("%s is damaged", path))
		}
	}
	return records, err
}

func readAll(s store.Store, folder string) ([]record, error) {
	entries, listErr := list(s, folder)
	records, err := read(s, folder, entries)
	return records, errors.Join(listErr, err)
}

// readAbout returns the links that any chain of links connects with the paths.
func readAbout(s store.Store, paths []string) ([]record, error) {
	entries, err := list(s, linksFolder)
	if len(entries) == 0 {
		return nil, err
	}
	reached := map[string]bool{}
	for _, path := range paths {
		reached[key(path)] = true
	}
	for before := 0; before < len(reached); {
		before = len(reached)
		for _, e := range entries {
			if reached[e.a] || reached[e.b] {
				reached[e.a], reached[e.b] = true, true
			}
		}
	}
	return read(s, linksFolder, slices.DeleteFunc(entries, func(e entry) bool { return !reached[e.a] }))
}

// Check reports the records that cannot be read, and so count for nothing.
func Check(s store.Store) error {
	_, linksErr := readAll(s, linksFolder)
	_, err := readAll(s, remotesFolder)
	return errors.Join(linksErr, err)
}

func appendLink(s store.Store, r record) error {
	records, err := readAll(s, linksFolder)
	if errors.Is(err, store.ErrNewer) {
		return err
	}
	for _, earlier := range records {
		r.Seq = max(r.Seq, earlier.Seq)
	}
	r.Seq++
	return write(s, linksFolder, r, cmp.Or(r.To, r.Path))
}

func write(s store.Store, folder string, r record, other string) error {
	r.Version = version
	data, err := json.Marshal(r)
	if err = errors.Join(err, s.Create()); err != nil {
		return err
	}
	name := fmt.Sprintf("%06d-%s-%s-%s.json", r.Seq, key(r.Path), key(other), key(string(data)))
	return s.WriteFile(s.Path(folder, name), append(data, '\n'))
}
