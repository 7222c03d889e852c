package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

const receiptVersion = 1

// receipt is how a file was before carryover first changed it.
type receipt struct {
	Version  int      `json:"v"`
	Path     string   `json:"path"`
	Original content  `json:"original"`
	Made     []string `json:"made,omitempty"` // folders that were missing, innermost first
}

func receiptDir(s store.Store) string { return s.Path("backups", "receipts") }

func receiptPath(s store.Store, path string) string {
	return filepath.Join(receiptDir(s), store.Name(path)+".json")
}

// record writes what a change will need for its undoing.
func (s Setup) record(c Change, now time.Time) (backup string, err error) {
	if err := s.Store.Create(); err != nil {
		return "", err
	}
	if c.before.Exists {
		backup = s.Store.Path("backups", now.UTC().Format("20060102-150405.000-")+filepath.Base(c.Path))
		if err := s.Store.WriteFile(backup, c.before.Data); err != nil {
			return "", err
		}
	}
	if !c.first {
		return backup, nil
	}
	// A folder that was made for another file goes with whichever is removed last.
	r, shared := receipt{Version: receiptVersion, Path: c.Path, Original: c.before}, madeFolders(s.Store)
	for dir := filepath.Dir(c.Path); (missing(dir) || slices.Contains(shared, dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		r.Made = append(r.Made, dir)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	return backup, s.Store.WriteFile(receiptPath(s.Store, c.Path), data)
}

func receipts(s store.Store) (list []receipt) {
	entries, _ := os.ReadDir(receiptDir(s)) // there may be none yet
	for _, entry := range entries {
		if r, ok := loadReceipt(filepath.Join(receiptDir(s), entry.Name())); ok && filepath.Ext(entry.Name()) == ".json" {
			list = append(list, r)
		}
	}
	return list
}

func madeFolders(s store.Store) (made []string) {
	for _, r := range receipts(s) {
		made = append(made, r.Made...)
	}
	return made
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// readReceipt reports false where there is none to trust. Removal works
// without one, and may then leave or lose an empty list.
func readReceipt(s store.Store, path string) (receipt, bool) {
	if r, ok := loadReceipt(receiptPath(s, path)); ok {
		return r, true
	}
	// The folder may have been reached through a link, or spelled in another case.
	for _, r := range receipts(s) {
		if filepath.Base(r.Path) == filepath.Base(path) && claudeconfig.SamePath(filepath.Dir(r.Path), filepath.Dir(path)) {
			return r, true
		}
	}
	return receipt{}, false
}

func loadReceipt(file string) (receipt, bool) {
	var r receipt
	data, err := store.ReadFile(file, 2*settings.MaxSize)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Version != receiptVersion {
		return receipt{}, false
	}
	return r, true
}

// dropReceipt removes a receipt, and the folders that were made for its file.
func dropReceipt(s store.Store, path string) error {
	r, ok := readReceipt(s, path)
	if !ok {
		return nil
	}
	for _, dir := range r.Made {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // it stays if something else is in it by now
		}
	}
	return os.Remove(receiptPath(s, r.Path))
}
