package notes

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/hooks/notes/internal/table"
	"github.com/carryover/carryover/transcript/store"
)

// A log's cache is a table from which a hook reads only the notes that it needs.
// Entries never change, so it is current while the log's folders and the list of
// forgotten sessions have the times that they had when it was made. No writer
// has to know of it, be that an older release, git or rsync.
const (
	cacheFolder = "notes.1"
	maxCache    = 1 << 30
	// maxUncached is how many files a writer reads before it brings the cache up to date.
	maxUncached = 32
)

func cachePath(s store.Store, log logFolders) string { return s.Path("cache", cacheFolder, log[0]) }

// cache is a current table of one log. The zero value is that of an empty log.
type cache struct {
	table.Table
	file *os.File // nil if the table is in memory
	err  error    // about the entries that cannot be read
}

// openCache rebuilds the table if it must, in memory if the store cannot be written.
func openCache(s store.Store, log logFolders) cache {
	stamp, err := stampOf(s, log)
	if errors.Is(err, fs.ErrNotExist) {
		return cache{}
	}
	if c, ok := savedCache(s, log, stamp); ok {
		return c
	}
	b, err := readLog(s, log, cachedEntries(s, log))
	if b.undamaged(err) != nil { // the folder may be readable next time
		stamp = nil
	}
	return cache{Table: table.Load(b.saveCache(stamp)), err: err}
}

func savedCache(s store.Store, log logFolders, stamp []byte) (c cache, current bool) {
	f, err := store.Open(cachePath(s, log))
	if err != nil {
		return c, false
	}
	if info, err := f.Stat(); err == nil {
		c.Table = table.Open(f, info.Size())
	}
	c.file, current = f, stamp != nil && bytes.Equal(c.First(keyStamp), stamp)
	// A file that was damaged, or only half copied, is mended in place.
	for name := range strings.FieldsFuncSeq(string(c.First(keyUnread)), func(r rune) bool { return r == '\n' }) {
		_, err := readEntry(s, name)
		c.err, current = errors.Join(c.err, err), current && err != nil
	}
	if !current {
		c.close()
	}
	return c, current
}

// cachedNote returns a current note, if the saved cache is current and has it.
func cachedNote(s store.Store, log logFolders, id string) (Note, bool) {
	stamp, _ := stampOf(s, log) // without one, no cache is current
	if c, current := savedCache(s, log, stamp); current {
		defer c.close()
		if list := notesIn(c.First(keyID + id)); len(list) == 1 {
			return list[0], true
		}
	}
	return Note{}, false
}

func (c cache) close() {
	if c.file != nil {
		c.file.Close()
	}
}

// stampOf returns the times that a cache depends on. It is nil if one is so
// recent that another change could still get the same.
func stampOf(s store.Store, log logFolders) (stamp []byte, err error) {
	for i := range len(log) + 1 {
		dir := "forgotten"
		if i < len(log) {
			dir = "notes/" + log[i]
		} else if stamp == nil {
			return nil, fs.ErrNotExist
		}
		info, err := os.Stat(s.Path(dir))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		stamp = append(stamp, dir...)
		changed, tick := timemark.Changed(info), 20*time.Millisecond
		if changed.Nanosecond() == 0 { // a file system that counts in seconds
			tick = 2 * time.Second
		}
		if time.Since(changed).Abs() < tick {
			return nil, nil
		}
		stamp = binary.LittleEndian.AppendUint64(stamp, uint64(changed.UnixNano()))
		stamp = binary.LittleEndian.AppendUint64(stamp, uint64(info.ModTime().UnixNano()))
	}
	return stamp, nil
}

// cachedEntries returns the entries that a log had when its cache was made.
func cachedEntries(s store.Store, log logFolders) []entry {
	data, _ := store.ReadFile(cachePath(s, log), maxCache) // then each is read from its file
	return decodeEntries(table.Load(data).First(keyEntries))
}

// openCached is open for a writer. It reads only the files that the cache lacks.
func openCached(s store.Store, log logFolders) (*book, error) {
	known := cachedEntries(s, log)
	b, err := readLog(s, log, known)
	if b.mirrors = mirrorsOf(s, log); len(b.entries) > len(known)+maxUncached {
		b.saveCache(nil)
	}
	return b, err
}

// saveCache returns the book's table. stamp is from before the book was read.
func (b *book) saveCache(stamp []byte) []byte {
	data := b.table(stamp)
	if b.store.Check() == nil {
		_ = b.store.WriteCache(cachePath(b.store, b.log), data) // the next reader makes it again
	}
	return data
}

// dropStaleCaches removes each cache of the log's that is damaged, or that holds an
// entry other than as the log does: one that was erased, or edited by hand. The
// erased ones may also be in the cache of a path that was linked once.
func (b *book) dropStaleCaches(erased map[string]bool) (err error) {
	onDisk := map[string]entry{}
	for _, e := range b.entries {
		onDisk[e.name] = e
	}
	caches, _ := os.ReadDir(b.store.Path("cache", cacheFolder)) // no folder, no caches
	for _, f := range caches {
		other, ours := logFolders{f.Name()}, slices.Contains(b.log, f.Name())
		if !ours && len(erased) == 0 {
			continue
		}
		cached := cachedEntries(b.store, other)
		if len(cached) == 0 || slices.ContainsFunc(cached, func(e entry) bool {
			return erased[e.name] || ours && !bytes.Equal(e.appendTo(nil), onDisk[e.name].appendTo(nil))
		}) {
			err = errors.Join(err, removeFile(cachePath(b.store, other)))
		}
	}
	return err
}

func removeFile(path string) error {
	if _, err := os.Lstat(path); err != nil {
		return nil // a read-only disk would refuse even to remove nothing
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
