package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

const (
	version = 1

	// frameSize is the unit of random access. A megabyte keeps most of the
	// compression of a whole file, and decodes in about a millisecond.
	frameSize = 1 << 20
	// segmentSize bounds the memory of a capture, and what a rewrite repeats.
	segmentSize = 16 * frameSize

	maxPartSize = 64 << 20
	partPrefix  = "manifest."
	stagePrefix = ".tmp-"
	stagedPart  = stagePrefix + "manifest"
)

// part is one file of a session's manifest: what one capture added.
type part struct {
	Version int `json:"v"`
	// Order is the time in milliseconds, raised if need be above that of every
	// earlier part, so that a wrong clock cannot reorder generations.
	Order    int64     `json:"order"`
	Captured time.Time `json:"captured"`
	Session  string    `json:"session"`
	Source   string    `json:"source,omitempty"`
	Cwd      string    `json:"cwd,omitempty"`
	Project  string    `json:"project,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Segments []segment `json:"segments"`
}

// segment describes bytes Start to End of one generation of a file.
type segment struct {
	File       string `json:"file"`
	Generation string `json:"generation"`
	// Rewrite is set throughout a generation that was not the file's first.
	Rewrite bool `json:"rewrite,omitempty"`
	// After is the key of the segment before; empty for the first.
	After      string    `json:"after,omitempty"`
	Start      int64     `json:"start"`
	End        int64     `json:"end"`
	SHA256     string    `json:"sha256"` // of the .zst file
	Modified   time.Time `json:"modified"`
	Frames     []frame   `json:"frames"`
	Boundaries []int64   `json:"boundaries,omitempty"`

	order int64 // its part's
}

// frame is one zstd frame. Each but a segment's last holds frameSize bytes.
type frame struct {
	Stored int64 `json:"stored"`
	// CRC is the CRC-32 of the whole generation up to this frame's end, so two
	// copies can be compared wherever each was cut.
	CRC uint32 `json:"crc"`
}

func (s segment) key() string { return shortHash(s.Generation, s.After, s.SHA256) }

// name sorts a generation's segments in the order in which `zstd -dc` needs them.
func (s segment) name() string {
	label := "main"
	if strings.Contains(s.File, "/") {
		label = store.Name(strings.TrimSuffix(path.Base(s.File), path.Ext(s.File)))
	}
	return fmt.Sprintf("%s.%s.%012d-%012d.%s.zst", label, s.Generation, s.Start, s.End, s.SHA256[:12])
}

func (s segment) stored() (n int64) {
	for _, f := range s.Frames {
		n += f.Stored
	}
	return n
}

// sane guards every later use of a segment's fields as a path, an index or a
// size: a manifest may have come from anywhere.
func (s segment) sane() bool {
	for _, f := range s.Frames {
		if f.Stored <= 0 || f.Stored > 2*frameSize {
			return false
		}
	}
	size := s.End - s.Start
	return filepath.IsLocal(filepath.FromSlash(s.File)) && path.Clean(s.File) == s.File &&
		isHex(s.Generation, idLength) && isHex(s.SHA256, 2*sha256.Size) &&
		s.Start >= 0 && s.End >= s.Start && size <= segmentSize &&
		int64(len(s.Frames)) == max(1, (size+frameSize-1)/frameSize)
}

// encode returns a part's content and its file name, which holds its hash.
func (p part) encode() (name string, data []byte, err error) {
	data, err = json.Marshal(p)
	data = append(data, '\n')
	return fmt.Sprintf("%s%013d.%s.json", partPrefix, p.Order, hashOf(data)[:16]), data, err
}

func readPart(path string) (p part, size int64, err error) {
	data, err := store.ReadFile(path, maxPartSize)
	if err != nil {
		return p, 0, err
	}
	name := filepath.Base(path)
	if name != stagedPart && !strings.HasSuffix(name, "."+hashOf(data)[:16]+".json") {
		return p, 0, errors.New("the content does not match the hash in the name")
	}
	err = json.Unmarshal(data, &p) // it fills in Version even if other fields have changed type
	switch {
	case p.Version > version:
		return p, 0, fmt.Errorf("%s has format %d: %w", path, p.Version, store.ErrNewer)
	case err != nil:
		return p, 0, err
	case name != stagedPart && !strings.HasPrefix(name, fmt.Sprintf("%s%013d.", partPrefix, p.Order)):
		return p, 0, errors.New("the content does not match the order in the name")
	}
	for i := range p.Segments {
		if !p.Segments[i].sane() {
			return p, 0, fmt.Errorf("segment %d is malformed", i+1)
		}
		p.Segments[i].order = p.Order
	}
	return p, int64(len(data)), nil
}

const idLength = 12

func shortHash(fields ...string) string {
	return hashOf([]byte(strings.Join(fields, "\n")))[:idLength]
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}
