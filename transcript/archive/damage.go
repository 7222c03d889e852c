package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var (
	errGap      = errors.New("a gap: no listed segment holds these bytes")
	errUnlisted = errors.New("the manifest does not list it")
	errHash     = errors.New("its SHA-256 is not the one in the manifest")
)

// Damage returns what is known to be wrong with a session from the names of its
// files and from its manifest. Verify also reads the segments.
func (s Session) Damage() []Problem {
	problems := s.manifestDamage()
	for _, g := range s.chains() {
		for _, p := range g.pieces {
			if p.seg == nil || !p.lost() {
				continue
			}
			cause := errHash
			if p.seg.health == missing {
				cause = fs.ErrNotExist
			}
			if problem := problemIn(s.dir, p.seg.name(), cause); !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// CheckHashes is Damage after each segment has been read, but not decoded.
func (s Session) CheckHashes() []Problem {
	checked, err := loadFolder(s.dir, true)
	if err != nil {
		return []Problem{problemIn(s.dir, "", err)}
	}
	return checked.Damage()
}

func (s Session) manifestDamage() []Problem {
	problems := slices.Clone(s.unreadable)
	if len(problems) == 0 { // otherwise the cause is named already
		for _, name := range slices.Concat(s.adopted, s.unlisted) {
			problems = append(problems, problemIn(s.dir, name, errUnlisted))
		}
	}
	for _, g := range s.chains() {
		for _, p := range g.pieces {
			if p.seg == nil && p.lost() {
				problems = append(problems, problemIn(s.dir, "", fmt.Errorf("a gap: no listed segment holds bytes %d to %d of %s", p.start(), p.end(), g.File)))
			}
		}
	}
	return problems
}

// doubtsOn returns the damage that may hide later bytes of g or, if it is its
// file's newest, a later generation.
func (s Session) doubtsOn(g Generation, newest bool) (doubts []Problem) {
	for _, problem := range s.unreadable {
		digits, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(problem.Path), partPrefix), ".")
		// A file whose name is not quite a part's, such as a conflicting copy, hides nothing.
		if order, err := strconv.ParseInt(digits, 10, 64); err == nil && newest && order > g.last().Order && strings.HasSuffix(problem.Path, ".json") {
			doubts = append(doubts, problem)
		}
	}
	for _, name := range s.unlisted {
		found, ok := parseStray(name)
		known := slices.ContainsFunc(s.segments, func(seg *segment) bool { return seg.Generation == found.generation })
		if ok && (found.generation == g.last().generation && found.end > g.Size || newest && !known && found.label == labelOf(g.File)) {
			doubts = append(doubts, problemIn(s.dir, name, errUnlisted))
		}
	}
	return doubts
}

// strayLoss names the segments of files that the manifest no longer knows.
func (s Session) strayLoss() (err error) {
	for _, name := range s.unlisted {
		found, ok := parseStray(name)
		if ok && !slices.ContainsFunc(s.Files, func(f File) bool { return labelOf(f.Name) == found.label }) {
			err = errors.Join(err, problemIn(s.dir, name, errUnlisted))
		}
	}
	return err
}
