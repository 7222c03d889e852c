package recall

import (
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// spillName returns a recorded path from the session's own folder on, or "" if it
// leads anywhere else. Any tool can print what looks like the path of its output.
func spillName(session, recorded string) string {
	parts := strings.Split(path.Clean(strings.ReplaceAll(recorded, `\`, "/")), "/")
	if i := slices.Index(parts, session); i >= 0 && filepath.IsLocal(path.Join(parts[i:]...)) {
		return path.Join(parts[i:]...)
	}
	return ""
}

// archivedSpills reads the outputs that were archived with a session.
func archivedSpills(s archive.Session) speech.Spills {
	return func(recorded string) string {
		file, ok := s.File(spillName(s.ID, recorded))
		if !ok {
			return ""
		}
		r := file.Newest().OpenPastDamage()
		defer r.Close()
		return readSpill(r)
	}
}

// liveSpills reads the outputs that lie beside a session's transcript.
func liveSpills(transcriptPath string) speech.Spills {
	return func(recorded string) string {
		name := spillName(archive.SessionOf(transcriptPath), recorded)
		if name == "" || transcriptPath == "" {
			return ""
		}
		f, err := store.Open(filepath.Join(filepath.Dir(transcriptPath), name))
		if err != nil {
			return ""
		}
		defer f.Close()
		return readSpill(f)
	}
}

// readSpill returns a file's text up to wholeText, and "" for one that is not
// text. It ends with a whole line, since half a secret would not be masked.
func readSpill(file io.ReaderAt) string {
	data, err := io.ReadAll(io.NewSectionReader(file, 0, wholeText))
	text := string(data)
	switch {
	case err != nil || strings.ContainsRune(text, 0):
		return ""
	case len(text) < wholeText:
		return text
	}
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		return text[:end] + "\n…"
	}
	return ""
}
