package exchange

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

const maxKeyFile = 64 << 10

// KeyPath returns where a store keeps its key.
func KeyPath(s store.Store) string { return s.Path("sync.key") }

func remotePath(s store.Store) string { return s.Path("sync", "remote") }

// IsSetUp reports whether Init has succeeded for a store.
func IsSetUp(s store.Store) bool {
	_, err := os.Lstat(remotePath(s))
	return err == nil
}

func settings(s store.Store) (remote string, k key, err error) {
	data, err := store.ReadFile(remotePath(s), maxKeyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", k, hinted{errors.New("sync is not set up"), "make an empty git repository, and run `carryover sync init REMOTE`"}
	} else if err != nil {
		return "", k, err
	}
	if k, err = readKey(KeyPath(s)); errors.Is(err, fs.ErrNotExist) {
		err = hinted{err, "copy sync.key from another machine to that place"}
	}
	return strings.TrimSpace(string(data)), k, err
}

func readKey(path string) (key, error) {
	f, err := os.Open(path) // which may be a password manager's pipe
	if err != nil {
		return key{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxKeyFile))
	if err != nil {
		return key{}, err
	}
	return parseKey(path, data)
}

// Setup is what Init did.
type Setup struct {
	Remote string `json:"remote"`
	Key    string `json:"key"`     // the path of sync.key
	NewKey bool   `json:"new_key"` // it was made now
	// OldKey is where a key that was replaced has been put.
	OldKey string `json:"old_key,omitempty"`
}

// Init makes a repository the store's remote. The key is that in keyFile, or else
// the store's, or else a new one if the remote is unused. Unless the key opens the
// remote, nothing is changed.
func (y Syncer) Init(ctx context.Context, url, keyFile string) (setup Setup, err error) {
	s := y.Store
	if _, err := os.Stat(url); err == nil { // sync runs in any folder
		if url, err = filepath.Abs(url); err != nil {
			return setup, err
		}
	}
	setup = Setup{Remote: url, Key: KeyPath(s)}
	k, err := readKey(cmp.Or(keyFile, setup.Key))
	if setup.NewKey = keyFile == "" && errors.Is(err, fs.ErrNotExist); setup.NewKey {
		k, err = newKey()
	}
	if err == nil {
		err = s.Create()
	}
	if err != nil {
		return setup, err
	}
	unlock, err := y.lock(ctx)
	if err != nil {
		return setup, err
	}
	defer unlock()
	trial := clone{s.Path("sync", "trial"), url, y.Env}
	defer func() {
		_ = os.RemoveAll(trial.dir)   // or the next Init does
		_ = os.Remove(s.Path("sync")) // if it is empty
	}()
	if err := errors.Join(os.RemoveAll(trial.dir), trial.prepare(ctx)); err != nil {
		return setup, err
	}
	if tip, err := trial.remoteTip(ctx); err != nil {
		return setup, err
	} else if tip != "" && setup.NewKey {
		return setup, hinted{errors.New("another machine has set up this remote; nothing was changed"), errWrongKey.hint}
	}
	y.Progress("Fetching", 0, 1)
	r, err := fetchRemote(ctx, trial, k)
	r.close()
	if err != nil {
		return setup, err
	}
	if setup.OldKey, err = keep(s, k); err != nil { // before the remote depends on it
		return setup, err
	}
	if r.commit == "" {
		if err := r.advance(ctx, trial, &change{}, true); err != nil {
			return setup, err
		}
	}
	if err := errors.Join(os.RemoveAll(statePath(s)), os.RemoveAll(s.Path("sync", "git"))); err != nil {
		return setup, err
	}
	return setup, errors.Join(s.Rename(trial.dir, s.Path("sync", "git")), s.WriteFile(remotePath(s), []byte(url+"\n")))
}

// keep stores a key. One that it replaces may be the last that opens another remote.
func keep(s store.Store, k key) (old string, err error) {
	// The store itself may be kept in git.
	if ignored, _ := store.ReadFile(s.Path(".gitignore"), 1<<20); !strings.Contains(string(ignored), "/sync*") {
		if err := s.AppendLine(s.Path(".gitignore"), []byte("/sync*"), true); err != nil {
			return "", err
		}
	}
	if data, err := store.ReadFile(KeyPath(s), maxKeyFile); err == nil {
		if was, err := parseKey("", data); err != nil || was.String() != k.String() {
			old = fmt.Sprintf("%s.%.4x", KeyPath(s), sha256.Sum256(data))
			if err := s.WriteFile(old, data); err != nil {
				return "", err
			}
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return old, s.WriteFile(KeyPath(s), k.file())
}
