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
	// A capture's part has format 1. A checkpoint has format 2, so a release that
	// cannot follow joined segments refuses the session and does not cut it short.
	captureVersion    = 1
	checkpointVersion = 2

	// frameSize is the unit of random access. A megabyte keeps most of the
	// compression of a whole file, and decodes in about a millisecond.
	frameSize = 1 << 20
	// segmentSize bounds the memory of a capture, and what a rewrite repeats.
	segmentSize = 16 * frameSize

	maxFileSize = 1 << 40 // names have twelve digits for an offset
	maxPartSize = 64 << 20
	partPrefix  = "manifest."
	stagePrefix = ".tmp-"
	stagedPart  = stagePrefix + "manifest"
)

// part is one file of a session's manifest: what one capture added, or a
// checkpoint, which restates all parts that its writer had.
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
	// Supersedes has the shortHash of the name of each part and segment that a
	// checkpoint makes needless, with spaces between.
	Supersedes string `json:"supersedes,omitempty"`
	// Adopts names the segments that a checkpoint found on the disk, unlisted.
	Adopts []string `json:"adopts,omitempty"`

	name string
	size int64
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
	// Joins is set in a checkpoint: the captured ranges that the segment holds.
	Joins markList `json:"joins,omitempty"`

	order      int64 // its part's
	superseded bool  // its part is
	adopted    bool  // it has none
	health     health
}

// health is what is known of a segment's file, from worst to best.
type health int

const (
	missing health = iota
	corrupt
	present
)

// frame is one zstd frame. Each but a segment's last holds frameSize bytes.
type frame struct {
	Stored int64 `json:"stored"`
	// CRC is the CRC-32 of the whole generation up to this frame's end, so two
	// copies can be compared wherever each was cut.
	CRC uint32 `json:"crc"`
}

func (s segment) marks() []mark {
	if len(s.Joins) > 0 {
		return s.Joins
	}
	return []mark{{Key: shortHash(s.Generation, s.After, s.SHA256), End: s.End, Order: s.order, CRC: s.Frames[len(s.Frames)-1].CRC}}
}

// name sorts a generation's segments in the order in which `zstd -dc` needs them.
func (s segment) name() string {
	return fmt.Sprintf("%s.%s.%012d-%012d.%s.zst", labelOf(s.File), s.Generation, s.Start, s.End, s.SHA256[:12])
}

const mainLabel = "main"

func labelOf(file string) string {
	if !strings.Contains(file, "/") {
		return mainLabel
	}
	return store.Name(strings.TrimSuffix(path.Base(file), path.Ext(file)))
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
	end := s.Start
	for _, m := range s.Joins {
		if m.End < end || len(m.Key) != idLength {
			return false
		}
		end = m.End
	}
	size := s.End - s.Start
	return (len(s.Joins) == 0 || end == s.End) && s.End <= maxFileSize && (s.After == "" || isHex(s.After, idLength)) &&
		filepath.IsLocal(filepath.FromSlash(s.File)) && path.Clean(s.File) == s.File &&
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

func readPart(path string) (p part, err error) {
	data, err := store.ReadFile(path, maxPartSize)
	if err != nil {
		return p, err
	}
	if p, err = parsePart(filepath.Base(path), data); errors.Is(err, store.ErrNewer) {
		err = fmt.Errorf("%s has %w", path, err)
	}
	return p, err
}

func isPart(name string) bool {
	return strings.HasPrefix(name, partPrefix) && !strings.HasSuffix(name, ".zst")
}

func parsePart(name string, data []byte) (p part, err error) {
	if name != stagedPart && !strings.HasSuffix(name, "."+hashOf(data)[:16]+".json") {
		return p, errors.New("the content does not match the hash in the name")
	}
	err = json.Unmarshal(data, &p) // it fills in Version even if other fields have changed type
	switch {
	case p.Version > checkpointVersion:
		return p, fmt.Errorf("format %d: %w", p.Version, store.ErrNewer)
	case err != nil:
		return p, err
	case name != stagedPart && !strings.HasPrefix(name, fmt.Sprintf("%s%013d.", partPrefix, p.Order)):
		return p, errors.New("the content does not match the order in the name")
	}
	for i := range p.Segments {
		if !p.Segments[i].sane() {
			return p, fmt.Errorf("segment %d is malformed", i+1)
		}
		p.Segments[i].order = p.Order
	}
	p.name, p.size = name, int64(len(data))
	return p, nil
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
