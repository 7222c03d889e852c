package recall

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// source is one copy of a session's file: live at a path, or else archived.
type source struct {
	session    string
	name       string // the same for all copies of a file
	path       string
	redactions store.Redactions // which a live file, unlike the archive, has not undergone
	generation archive.Generation
	spills     speech.Spills // of a transcript
}

func isSubagent(name string) bool {
	_, role := transcript.RoleOf(name)
	return role == transcript.Subagent
}

// liveSources returns the transcripts of the session whose own is at a path.
func liveSources(s store.Store, id, transcriptPath string) []source {
	bundle, _ := transcript.Gather(transcriptPath) // what it could list will do
	redactions, _ := s.Redactions()                // doctor reports one that cannot be read
	var files []source
	for _, f := range bundle.Files {
		files = append(files, source{session: id, name: f.Name, path: f.Path, redactions: redactions})
	}
	return transcriptsAmong(files)
}

// archivedSources returns every generation of a session's transcripts, the
// oldest of each first.
func archivedSources(s archive.Session) []source {
	var files []source
	for _, f := range s.Files {
		for _, g := range f.Generations {
			files = append(files, source{session: s.ID, name: f.Name, generation: g})
		}
	}
	return transcriptsAmong(files)
}

// transcriptsAmong returns the transcripts among a session's files, with the
// others as their spills. A recorded path is never opened, since any tool can
// print what looks like one.
func transcriptsAmong(files []source) (list []source) {
	beside := map[string]source{}
	spills := func(recorded string) string {
		if src, ok := beside[path.Base(strings.ReplaceAll(recorded, `\`, "/"))]; ok {
			return src.text()
		}
		return ""
	}
	for _, src := range files {
		if _, role := transcript.RoleOf(src.name); role == transcript.Beside {
			beside[path.Base(src.name)] = src
		} else {
			src.spills = spills
			list = append(list, src)
		}
	}
	return list
}

// ownFirst puts a session's own transcripts before its subagents', and keeps the
// order of a file's copies.
func ownFirst(list []source) []source {
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(list, func(a, b source) int { return cmp.Compare(rank[isSubagent(a.name)], rank[isSubagent(b.name)]) })
	return list
}

// text returns a file's text up to wholeText, and "" for one that is not text.
// It ends with a whole line, since half a secret would not be masked.
func (s source) text() string {
	file, err := s.open()
	if err != nil {
		return ""
	}
	defer file.close()
	data, err := io.ReadAll(io.LimitReader(file.all(), wholeText))
	text := string(data)
	switch {
	case err != nil || strings.ContainsRune(text, 0):
		return ""
	case file.size <= wholeText:
		return text
	}
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		return text[:end] + "\n…"
	}
	return ""
}

type opened struct {
	io.ReaderAt
	size  int64
	close func()
	lost  func() error // the damage that reading has passed over so far
}

func (f opened) all() io.Reader { return io.NewSectionReader(f, 0, f.size) }

func (s source) open() (opened, error) {
	if s.path == "" {
		r := s.generation.OpenPastDamage()
		return opened{r, s.generation.Size, r.Close, func() error {
			if holes := r.Holes(); len(holes) > 0 {
				return holes[0].Problem
			}
			return nil
		}}, nil
	}
	f, err := transcript.Open(s.path)
	if err != nil {
		return opened{}, err
	}
	size, err := f.Size()
	if err != nil {
		f.Close()
	}
	return opened{s.redactions.View(f), size, func() { f.Close() }, func() error { return nil }}, err
}
