package archive

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

var errUnredactable = errors.New("it is damaged, so a redacted secret cannot be taken out of it")

// unredactable is a Problem that leaves the rest of its session redacted.
type unredactable struct{ Problem }

func (u unredactable) Unwrap() []error { return []error{u.Problem, errUnredactable} }

// cleanPath is a cache: the id of the store's redactions, and then a word for
// each of a session's segments that is known to be free of them.
func cleanPath(s store.Store, id string) string {
	return s.Path("cache", "redacted", "sessions", store.Name(id))
}

// cleanWord covers the CRC too, which a redaction further up changes.
func cleanWord(seg segment) string {
	return shortHash(seg.name(), strconv.FormatUint(uint64(seg.Frames[len(seg.Frames)-1].CRC), 10))
}

func (s Session) cleanWords(in store.Store) map[string]bool {
	data, _ := store.ReadFile(cleanPath(in, s.ID), maxPartSize) // then nothing is known
	words, clean := strings.Fields(string(data)), map[string]bool{}
	if len(words) > 0 && words[0] == s.redactions.ID() {
		for _, word := range words[1:] {
			clean[word] = true
		}
	}
	return clean
}

// markClean adds segments to the cache, and drops those that are gone. Failing
// costs only another search.
func (s Session) markClean(in store.Store, segments []segment) {
	if s.redactions.ID() == "" || len(segments) == 0 {
		return
	}
	words, clean := []string{s.redactions.ID()}, s.cleanWords(in)
	for _, seg := range s.segments {
		if word := cleanWord(*seg); clean[word] {
			words = append(words, word)
		}
	}
	for _, seg := range segments {
		words = append(words, cleanWord(seg))
	}
	_ = in.Disk.WriteCache(cleanPath(in, s.ID), []byte(strings.Join(words, "\n")))
}

// unsearched reports whether a segment may hold a redacted secret.
func (s Session) unsearched(in store.Store) bool {
	if s.redactions.ID() == "" {
		return false
	}
	clean := s.cleanWords(in)
	return slices.ContainsFunc(s.segments, func(seg *segment) bool { return seg.health != missing && !clean[cleanWord(*seg)] })
}

// findings is what a search for redacted secrets says a checkpoint has to do.
type findings struct {
	tainted map[*link]bool // these have a secret
	seams   map[*link]bool // the CRCs of these run on from bytes that were redacted since
	damage  error          // segments that cannot be searched or rewritten
}

// search reads the segments that are not known to be clean.
func (w *Writer) search(ctx context.Context, s Session, cures map[string]cure) (findings, error) {
	found := findings{tainted: map[*link]bool{}, seams: map[*link]bool{}}
	if s.redactions.ID() == "" {
		return found, nil
	}
	known := s.cleanWords(w.Store)
	var clean []segment
	defer func() { s.markClean(w.Store, clean) }() // so that a search that runs out of time has got on
	for _, g := range s.chains() {
		for i, p := range g.pieces {
			if p.seg == nil || known[cleanWord(*p.seg)] {
				continue
			}
			if p.seg.health == corrupt && !cures[g.ID].covers(p) {
				found.damage = errors.Join(found.damage, unredactable{problemIn(s.dir, p.seg.name(), errUnredactable)})
			}
			if p.lost() {
				continue
			}
			free, err := found.searchPiece(ctx, s.redactions, g, i)
			if err != nil {
				return found, err
			}
			if free && p.exact() {
				clean, known[cleanWord(*p.seg)] = append(clean, *p.seg), true
			}
		}
	}
	return found, nil
}

func (f findings) searchPiece(ctx context.Context, r store.Redactions, g Generation, i int) (free bool, err error) {
	reader := g.OpenPastDamage()
	defer reader.Close()
	p, free := g.pieces[i], true
	for at := p.start(); at < p.end() && err == nil; at += frameSize {
		err = errors.Join(ctx.Err(), r.Find(reader, at, min(at+frameSize, p.end()), func(start, end int64) {
			free = false
			f.taint(g, start, end)
		}))
	}
	if reader.seams[i] && i > 0 && !g.pieces[i-1].lost() {
		f.seams[p.links[0]], free = true, false
	}
	return free, errors.Join(err, firstIn(reader.Holes(), p))
}

func (f findings) taint(g Generation, start, end int64) {
	for _, p := range g.pieces {
		if p.start() >= end || p.end() <= start || p.lost() {
			continue
		}
		for _, l := range p.links {
			if l.start < end && start < l.End {
				f.tainted[l] = true
			}
		}
	}
}

func stalePath(s store.Store) string { return s.Path("cache", "redacted", "rewritten") }

// AfterRedaction calls discard if secrets have been taken out of the archive since
// discard last succeeded. It is for erasing what was made from the earlier bytes.
func AfterRedaction(s store.Store, discard func() error) error {
	if _, err := os.Lstat(stalePath(s)); err != nil {
		return nil
	}
	if err := discard(); err != nil {
		return err
	}
	return os.RemoveAll(stalePath(s))
}
