package archive

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// stray is what the name of an unlisted segment says.
type stray struct {
	name, label, generation, hash string
	start, end                    int64
}

func parseStray(name string) (s stray, ok bool) {
	fields := strings.Split(name, ".")
	if len(fields) != 5 {
		return s, false
	}
	from, to, _ := strings.Cut(fields[2], "-")
	start, startErr := strconv.ParseInt(from, 10, 64)
	end, endErr := strconv.ParseInt(to, 10, 64)
	ok = startErr == nil && endErr == nil && start >= 0 && end >= start && end-start <= segmentSize && end <= maxFileSize &&
		isHex(fields[1], idLength) && isHex(fields[3], idLength)
	return stray{name, fields[0], fields[1], fields[3], start, end}, ok
}

// adopt gives back their place to the segments whose manifest part is lost. The
// name of each says where it belongs, and holds enough of its hash to trust it.
func (s *Session) adopt(trees map[string]*tree) {
	s.unlisted = slices.DeleteFunc(s.unlisted, func(name string) bool {
		found, ok := parseStray(name)
		if !ok {
			return false
		}
		t := s.treeOf(found, trees)
		if t == nil || t.overlaps(found) {
			return false
		}
		seg := segment{File: t.file, Generation: found.generation, Start: found.start, End: found.end, health: present, adopted: true}
		info, err := os.Stat(filepath.Join(s.dir, name))
		if err != nil {
			return false
		}
		seg.Modified = info.ModTime().UTC()
		seg.order, seg.Rewrite = seg.Modified.UnixMilli(), len(t.links) > 0
		if kin := t.nearest(found.generation, found.start); kin != nil {
			seg.order, seg.Rewrite = kin.Order, kin.rewrite
		}
		var crc uint32
		if before := t.before(found.generation, found.start); before != nil && before.End == found.start {
			seg.After, crc = before.Key, before.CRC
		} else if found.start > 0 {
			seg.After = shortHash(name) // bridge makes it the end of a gap
		}
		if !seg.rebuild(filepath.Join(s.dir, name), crc) || !seg.sane() || seg.name() != name {
			return false
		}
		t.add(&seg)
		trees[t.file] = t
		s.adopted, s.Stored = append(s.adopted, name), s.Stored+seg.stored()
		return true
	})
}

// recoverOrigin reads from the transcript's start what only the first part of
// the manifest said. Without it, the session would belong to no project.
func (s *Session) recoverOrigin() {
	own, ok := s.Transcript()
	if !ok {
		return
	}
	r := own.Newest().OpenPastDamage()
	defer r.Close()
	head, _ := io.ReadAll(io.LimitReader(r.From(0), frameSize)) // what cannot be read names no folder
	// Inside a string, the key's quotes would be escaped.
	_, rest, _ := bytes.Cut(head, []byte(`"cwd":`))
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&s.Cwd) == nil {
		s.Project = transcript.Project(s.Cwd)
	}
}

// treeOf finds the file by the generation, since a label is not a whole path.
func (s *Session) treeOf(found stray, trees map[string]*tree) *tree {
	if found.label == mainLabel {
		return cmp.Or(trees[s.ID+".jsonl"], newTree(s.ID+".jsonl"))
	}
	for _, seg := range s.segments {
		if seg.Generation == found.generation {
			return trees[seg.File]
		}
	}
	return nil
}

func (t *tree) overlaps(found stray) bool {
	return slices.ContainsFunc(t.links, func(l *link) bool {
		return l.generation == found.generation && l.start < found.end && found.start < l.End
	})
}

// before returns the link of a generation that ends last, but not after offset.
func (t *tree) before(generation string, offset int64) (best *link) {
	for _, l := range t.links {
		if l.generation == generation && l.End <= offset && (best == nil || l.End >= best.End) {
			best = l
		}
	}
	return best
}

// nearest is before, or else any link of the generation.
func (t *tree) nearest(generation string, offset int64) *link {
	if i := slices.IndexFunc(t.links, func(l *link) bool { return l.generation == generation }); i >= 0 {
		return cmp.Or(t.before(generation, offset), t.links[i])
	}
	return nil
}

// bridge puts links without bytes where the manifest has a gap, so that what
// follows it keeps its offsets and can be read.
func (t *tree) bridge() {
	for _, l := range t.links {
		if l.after == "" || t.byKey[l.after] != nil {
			continue
		}
		gap := link{mark: mark{Order: l.Order}, generation: l.generation, rewrite: l.rewrite}
		before := t.before(l.generation, l.start)
		// Only a link whose key we had to guess can be the one that l follows.
		if before != nil && before.End == l.start && (len(before.holders) == 0 || !before.holders[0].seg.adopted) {
			before = t.before(l.generation, l.start-1)
		}
		if before != nil {
			gap.Key, gap.End = before.Key, before.End
		}
		for gap.Key != l.after { // each must fit into a segment, in case it is mended
			gap.after, gap.start = gap.Key, gap.End
			gap.Key, gap.End = l.after, min(gap.start+segmentSize, l.start)
			if gap.End < l.start {
				gap.Key = shortHash(l.after, strconv.FormatInt(gap.End, 10))
			}
			t.insert(gap)
		}
	}
}

// rebuild fills in from a segment's file what its lost part said.
func (s *segment) rebuild(path string, crc uint32) bool {
	stored, err := store.ReadFile(path, 2*segmentSize)
	if err != nil {
		return false
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*frameSize))
	if err != nil {
		return false
	}
	defer decoder.Close()
	s.SHA256 = hashOf(stored)
	var data []byte
	for len(stored) > 0 {
		n, from := frameLength(stored), len(data)
		plain, err := decoder.DecodeAll(stored[:n], nil)
		if err != nil || int64(len(plain)) != min(frameSize, s.End-s.Start-int64(from)) {
			return false
		}
		crc = crc32.Update(crc, crc32.IEEETable, plain)
		s.Frames, data, stored = append(s.Frames, frame{int64(n), crc}), append(data, plain...), stored[n:]
	}
	s.Boundaries = boundaries(s.File, data, s.Start, s.Start)
	return true
}

// frameLength measures the zstd frame at the start of data by its blocks'
// headers (RFC 8878, 3.1.1). Of a malformed one it returns all of data.
func frameLength(data []byte) int {
	var header zstd.Header
	if header.Decode(data) != nil {
		return len(data)
	}
	const blockHeader, checksum, runLength = 3, 4, 1
	at := header.HeaderSize
	for last := false; !last && at+blockHeader <= len(data); {
		bits := int(data[at]) | int(data[at+1])<<8 | int(data[at+2])<<16
		size := bits >> 3
		if bits>>1&3 == runLength {
			size = 1
		}
		at, last = at+blockHeader+size, bits&1 == 1
	}
	if header.HasCheckSum {
		at += checksum
	}
	return min(at, len(data))
}
