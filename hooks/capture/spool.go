package capture

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const spoolVersion = 1

// spoolRecord says that a session has bytes that are not archived yet. It is a
// doorbell: all else is read from the disk.
type spoolRecord struct {
	Version    int    `json:"v"`
	Transcript string `json:"transcript"`
}

func spoolPath(s store.Store, session string) string {
	return s.Path("spool", store.Name(session)+".json")
}

func (c Capturer) spool(path string) error {
	data, err := json.Marshal(spoolRecord{spoolVersion, path})
	if err != nil {
		return err
	}
	return c.Store.WriteFile(spoolPath(c.Store, archive.SessionOf(path)), append(data, '\n'))
}

func (c Capturer) unspool(session string) {
	_ = os.Remove(spoolPath(c.Store, session)) // one that stays only rings again
}

// spoolNames lists the spool, less the records that are still being written.
func spoolNames(s store.Store) (names []string) {
	entries, _ := os.ReadDir(s.Path("spool")) // no folder, no records
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// spooled returns the transcript of each session that has a valid record, and
// drops all else in the spool but what a newer release wrote.
func (c Capturer) spooled(warn func(error)) map[string]string {
	sessions := map[string]string{}
	for _, name := range spoolNames(c.Store) {
		path := c.Store.Path("spool", name)
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		var record spoolRecord
		if info.Mode().IsRegular() {
			data, _ := store.ReadFile(path, 64<<10)
			_ = json.Unmarshal(data, &record) // either failure leaves no version
		}
		session := archive.SessionOf(record.Transcript)
		switch {
		case record.Version > spoolVersion:
			continue
		case record.Version != spoolVersion || path != spoolPath(c.Store, session):
			warn(fmt.Errorf("dropped %s, which is not a spool record", path))
		case !c.watches(record.Transcript) && !c.inOtherProfile(record.Transcript):
			warn(fmt.Errorf("dropped the spool record for %q, which is not a transcript under %s", record.Transcript, c.Root()))
		default:
			sessions[session] = record.Transcript
			continue
		}
		_ = os.RemoveAll(path) // it follows no link
	}
	return sessions
}

// watches reports whether path is where a sweep would find a transcript.
func (c Capturer) watches(path string) bool {
	found := transcript.FolderOf(path)
	return filepath.IsAbs(path) && found.Dir != "" && slices.ContainsFunc(c.Folders(), func(f transcript.Folder) bool {
		root, err := os.Stat(f.Root())
		above, aboveErr := os.Stat(found.Root())
		return f.Host == found.Host && err == nil && aboveErr == nil && os.SameFile(root, above)
	})
}

// inOtherProfile reports whether path is a transcript's in some other folder of
// a named host. Profiles share the store, so any sweep serves their records.
func (c Capturer) inOtherProfile(path string) bool {
	return filepath.IsAbs(path) && transcript.FolderOf(path).Dir != "" && c.named(path) && !c.watches(path)
}
