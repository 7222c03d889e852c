package exchange

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"filippo.io/age"

	"github.com/carryover/carryover/transcript/store"
)

const (
	version    = 1
	dataFolder = "data/"
	headFile   = "head.age"
	headName   = "head.json"
)

// head is the one file of the remote that changes. It proves the key, and that
// no other file has come or gone behind our back.
type head struct {
	Version int    `json:"v"`
	Files   string `json:"files"` // the SHA-256 of the paths under data/, sorted, each on a line
}

func (r *remote) head() head {
	sum := sha256.New()
	for _, place := range r.places() {
		fmt.Fprintln(sum, place)
	}
	return head{version, fmt.Sprintf("%x", sum.Sum(nil))}
}

// places lists the paths under data/. Whatever else the branch holds is left alone.
func (r *remote) places() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.blobs)), func(place string) bool { return !strings.HasPrefix(place, dataFolder) })
}

// file is a file of the remote that has been opened once and found whole.
type file struct {
	Blob    string   `json:"blob"`
	Name    string   `json:"name"` // its path in the store, with slashes
	Folders []string `json:"folders,omitempty"`
	Held    bool     `json:"held,omitempty"` // this store has sent it, or has had it as a note
}

// remote is the remote's newest commit.
type remote struct {
	key     key
	commit  string            // empty if it has none
	blobs   map[string]string // by place
	reader  *blobs
	files   map[string]file // by place
	invalid []string        // the places that do not open
	damage  error
}

func damaged(format string, args ...any) error {
	return hinted{
		fmt.Errorf("the remote is damaged: "+format+"; nothing was changed here", args...),
		"`carryover sync --replace-history` keeps what is whole there, and sends the rest again from this machine",
	}
}

var errWrongKey = hinted{
	errors.New("the key does not open this remote; nothing was changed"),
	"copy sync.key from a machine that syncs with it, and run `carryover sync init REMOTE --key FILE`",
}

// fetchRemote checks the head. It fails for a wrong key, and only notes damage.
func fetchRemote(ctx context.Context, c clone, k key) (*remote, error) {
	r := &remote{key: k, blobs: map[string]string{}, files: map[string]file{}}
	var err error
	if r.commit, err = c.fetch(ctx); err != nil || r.commit == "" {
		return r, err
	}
	if r.blobs, err = c.files(ctx, r.commit); err != nil {
		return r, err
	}
	if r.reader, err = c.blobs(ctx); err != nil {
		return r, err
	}
	return r, r.checkHead()
}

func (r *remote) checkHead() error {
	var h head
	_, data, err := r.open(headFile)
	_, foreign := errors.AsType[*age.NoIdentityMatchError](err)
	switch {
	case errors.Is(err, errClone):
		return err
	case err != nil && !r.opensAny():
		if foreign || len(r.places()) > 0 {
			return errWrongKey
		}
		return hinted{
			errors.New("the remote's branch carryover holds nothing that sync can read; nothing was changed"),
			"use another repository, or delete that branch if you do not need it",
		}
	case err != nil || json.Unmarshal(data, &h) != nil:
		r.damage = damaged("%s is missing or cannot be opened", headFile)
	case h.Version > version:
		return fmt.Errorf("the remote was %w", store.ErrNewer)
	case h != r.head():
		r.damage = damaged("files have been added to it or taken from it")
	}
	return nil
}

// opensAny tells a damaged head from one that was sealed with another key.
func (r *remote) opensAny() bool {
	const sample = 8
	places := r.places()
	return slices.ContainsFunc(places[:min(len(places), sample)], func(place string) bool {
		_, _, err := r.open(place)
		return err == nil
	})
}

func (r *remote) close() {
	if r.reader != nil {
		r.reader.close()
	}
}

func (r *remote) open(place string) (name string, data []byte, err error) {
	if r.blobs[place] == "" {
		return "", nil, errors.New(place + " is not in the remote")
	}
	sealed, err := r.reader.read(r.blobs[place])
	if err != nil {
		return "", nil, err
	}
	return r.key.open(sealed)
}

// read returns a file by its path in the store.
func (r *remote) read(name string) ([]byte, error) {
	_, data, err := r.open(r.key.place(name))
	return data, err
}

// check opens every file that is not among those known.
func (r *remote) check(known map[string]file, progress func(label string, done, total int64)) error {
	var fresh []string
	for _, place := range r.places() {
		if known[place].Blob == r.blobs[place] {
			r.files[place] = known[place]
		} else {
			fresh = append(fresh, place)
		}
	}
	for i, place := range fresh {
		progress("Checking", int64(i), int64(len(fresh)))
		name, data, err := r.open(place)
		switch {
		case errors.Is(err, errClone):
			return err
		case err != nil || r.key.place(name) != place:
			r.invalid, r.damage = append(r.invalid, place), damaged("%s cannot be opened", place)
		default:
			r.files[place] = file{Blob: r.blobs[place], Name: name, Folders: foldersIn(name, data)}
		}
	}
	return nil
}

// byFolder groups the files by the store's folder that they belong in. Those of
// a kind that this release does not know are left alone.
func (r *remote) byFolder() map[string][]file {
	folders := map[string][]file{}
	for _, f := range slices.SortedFunc(maps.Values(r.files), func(a, b file) int { return strings.Compare(a.Name, b.Name) }) {
		if dir, base := splitName(f.Name); isSynced(dir) && isData(base) {
			folders[dir] = append(folders[dir], f)
		}
	}
	return folders
}
