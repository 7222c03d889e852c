package capture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const (
	stampsVersion = 2
	// settle is the coarsest tick of a file system's clock. A file that is
	// younger could be written again without its time changing.
	settle = 2 * time.Second
)

// stamp remembers that a sweep has dealt with a transcript's files as they
// were, so that the next sweep only has to stat them. Stamps are a cache.
type stamp struct {
	Path     uint64 // a hash
	Files    uint64 // their fingerprint; zero to look again
	Session  uint64 // a hash; zero if the rules keep it out of the archive
	Examined int64  // boundaries that were examined for a missed digest
}

type stamps map[uint64]stamp

func hash(s string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s))
	return h.Sum64()
}

// keyOf returns the Path of a bundle's stamp.
func keyOf(b transcript.Bundle) uint64 { return hash(cmp.Or(b.Path, b.Session+"/")) }

// fingerprint is zero for files that have not settled.
func fingerprint(src transcript.Bundle, now time.Time) uint64 {
	var b []byte
	for _, file := range src.Files {
		changed := timemark.Changed(file.Info)
		if now.Sub(changed).Abs() < settle {
			return 0
		}
		b = append(b, file.Name...)
		for _, n := range []int64{file.Info.Size(), file.Info.ModTime().UnixNano(), changed.UnixNano()} {
			b = binary.AppendVarint(b, n)
		}
	}
	return hash(string(b))
}

func folderKey(session string) uint64 { return hash("archive/" + session) }

// folderStamp changes when a file enters or leaves a session's archive.
func (c Capturer) folderStamp(session string) stamp {
	st := stamp{Path: folderKey(session)}
	if info, err := os.Lstat(c.Store.Path("archive", session)); err == nil {
		st.Files = uint64(timemark.Changed(info).UnixNano())
	}
	return st
}

// Recheck makes the next sweep read every transcript and segment, and so mend
// damage that has changed no folder.
func Recheck(s store.Store) error { return os.RemoveAll(s.Path("cache", "stamps")) }

// header makes stamps void when the rules that they were made under change.
func (r rules) header() []byte {
	return fmt.Appendf(nil, "carryover stamps %d %x\n", stampsVersion, hash(fmt.Sprint(r.exclude, r.maxAge, r.maxSize)))
}

func (r rules) readStamps() stamps {
	all := stamps{}
	data, _ := store.ReadFile(r.store.Path("cache", "stamps"), 1<<28)
	data, ok := bytes.CutPrefix(data, r.header())
	list := make([]stamp, len(data)/binary.Size(stamp{}))
	if _, err := binary.Decode(data, binary.LittleEndian, list); ok && err == nil {
		for _, st := range list {
			all[st.Path] = st
		}
	}
	return all
}

func (r rules) writeStamps(all stamps) error {
	data, err := binary.Append(r.header(), binary.LittleEndian, slices.Collect(maps.Values(all)))
	if err != nil {
		return err
	}
	return r.store.WriteCache(r.store.Path("cache", "stamps"), data)
}
