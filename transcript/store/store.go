// Package store is the folder in which carryover keeps everything, and the
// ways of writing to it that survive a crash.
//
// A Store is a plain value; making one touches nothing. Folders are 0700 and
// files 0600. Whatever belongs to one session, apart from its archive, lies
// under SessionDir, so that forgetting a session is one removal.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	formatVersion = 1
	formatPrefix  = "carryover store "

	// gitIgnore names what belongs to one machine, and would conflict in a merge.
	gitIgnore = "/backups/\n/cache/\n/consent/\n/fired/\n/hooks/\n/index*\n/locks/\n/log\n/log.1\n/sessions/\n/spool/\n/tools/\n.tmp-*\n"
	// gitAttributes keeps every byte, and joins logs to which both sides added.
	gitAttributes = "* -text\n*.jsonl merge=union\n"
)

// ErrNewer is wrapped by errors about data that a later release wrote.
var ErrNewer = errors.New("written by a newer carryover")

// Store names a store's folder.
type Store struct {
	Dir string
	Disk
}

// Path returns the path of an entry in the store.
func (s Store) Path(parts ...string) string {
	return filepath.Join(s.Dir, filepath.Join(parts...))
}

// SessionDir returns the folder of a session's journal, digests and caches.
func (s Store) SessionDir(session string) string {
	return s.Path("sessions", Name(session))
}

// Check fails when the store exists and this release must not touch it.
func (s Store) Check() error {
	_, err := s.exists()
	return err
}

// Create makes the store if it is not there. Call it before the first write.
func (s Store) Create() error {
	if ok, err := s.exists(); ok || err != nil {
		return err
	}
	// Both are for a store that is kept in git, and no reason to fail.
	_ = Disk{}.WriteNew(s.Path(".gitignore"), writeAll([]byte(gitIgnore)))
	_ = Disk{}.WriteNew(s.Path(".gitattributes"), writeAll([]byte(gitAttributes)))
	return s.WriteFile(s.Path("format"), []byte(formatPrefix+strconv.Itoa(formatVersion)+"\n"))
}

func (s Store) exists() (bool, error) {
	if !filepath.IsAbs(s.Dir) {
		return false, fmt.Errorf("the store %q is not an absolute path", s.Dir)
	}
	path := s.Path("format")
	data, err := ReadFile(path, 1<<10)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(string(data), formatPrefix)))
	if err != nil {
		return false, fmt.Errorf("%s does not name a store format; it should read %q", path, formatPrefix+strconv.Itoa(formatVersion))
	}
	if version > formatVersion {
		return false, fmt.Errorf("%s has format %d: %w", s.Dir, version, ErrNewer)
	}
	return true, nil
}

// Name turns an id from outside into one safe file name. Ids as Claude Code
// makes them stay as they are; any other becomes a hash. Name(Name(id)) is
// Name(id).
func Name(id string) string {
	unsafe := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	if id != "" && len(id) <= 100 && !strings.ContainsFunc(id, unsafe) {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return "x-" + hex.EncodeToString(sum[:16])
}
