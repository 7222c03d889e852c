package archive

import (
	"io/fs"
	"time"

	"github.com/carryover/carryover/transcript"
)

// Source is a session's files as they lie in its host's folder.
type Source struct {
	Session string
	Path    string // the transcript's, whether or not that exists; may be empty
	Cwd     string // for when no record names one
	Files   []SourceFile
}

// SourceFile is one file to capture.
type SourceFile struct {
	Name string // as in File
	Path string
	Info fs.FileInfo // from Lstat
}

// SessionOf is [transcript.SessionOf].
func SessionOf(path string) string { return transcript.SessionOf(path) }

// Gather is [transcript.Gather], as a Source.
func Gather(path string) (Source, error) {
	b, err := transcript.Gather(path)
	return SourceOf(b), err
}

// SourceOf returns the Source that captures a bundle.
func SourceOf(b transcript.Bundle) Source {
	src := Source{Session: b.Session, Path: b.Path}
	for _, f := range b.Files {
		src.Files = append(src.Files, SourceFile(f))
	}
	return src
}

// Origin returns the working folder and the time of a session's first records.
func (src Source) Origin() (cwd string, started time.Time) {
	for _, file := range src.Files {
		if !(File{Name: file.Name}).IsTranscript() {
			continue
		}
		if cwd, started = transcript.Origin(file.Path); cwd != "" {
			return cwd, started
		}
	}
	return src.Cwd, started
}
