package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// source is a transcript that a person named: a file, or a session in the archive.
type source struct {
	name    string
	session string // empty if it was named by its path
	path    string // empty if it is only in the archive
	size    int64
	open    func() (io.ReadCloser, error)
}

// source resolves a PATH or a SESSION. A live transcript wins over its archived copy.
func (a *app) source(arg string) (source, error) {
	info, err := os.Stat(arg)
	if err == nil {
		return a.fileSource(arg, info.Size()), nil
	}
	if strings.ContainsAny(arg, `/\.`) {
		return source{}, hinted{fmt.Errorf("%s: %w", arg, errors.Unwrap(err)), "name a transcript's file, or a session by the start of its id"}
	}
	files := a.hostFolders().Sessions()
	ids := make([]string, 0, len(files))
	for _, f := range files {
		ids = append(ids, f.ID)
	}
	id, err := archive.Complete(arg, ids)
	for _, f := range files {
		if err == nil && f.ID == id {
			return a.liveSource(f), nil
		}
	}
	if errors.Is(err, archive.ErrAmbiguous) {
		return source{}, sessionHint(err)
	}
	session, err := a.archived(arg)
	if err != nil {
		return source{}, err
	}
	return archivedSource(session)
}

func (a *app) hostFolders() transcript.Folders {
	return transcript.NamedFolders(store.Store{Dir: a.storeDir}, a.claudeDir)
}

// newestSource returns this project's latest session.
func (a *app) newestSource() (source, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return source{}, err
	}
	project := transcript.Project(cwd)
	if f, ok := a.hostFolders().Newest(project); ok {
		return a.liveSource(f), nil
	}
	if s, err := a.store(); err == nil {
		sessions, _ := archive.List(s) // verify reports the ones that cannot be read
		for _, session := range sessions {
			if src, err := archivedSource(session); err == nil && session.Project == project {
				return src, nil
			}
		}
	}
	return source{}, hinted{fmt.Errorf("no session of %s was found", a.tilde(project)), "name a transcript or a session, or see `carryover demo`"}
}

func (a *app) liveSource(f transcript.File) source {
	src := a.fileSource(f.Path, f.Size)
	src.session = f.ID
	return src
}

// fileSource reads a file without the secrets that the user has had redacted.
func (a *app) fileSource(path string, size int64) source {
	return source{name: path, path: path, size: size, open: func() (io.ReadCloser, error) {
		f, err := transcript.Open(path)
		if err != nil {
			return nil, err
		}
		redactions, _ := store.Store{Dir: a.storeDir}.Redactions() // doctor reports a damaged one
		buffered := bufio.NewReader(io.NewSectionReader(redactions.View(f), 0, math.MaxInt64))
		if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
			return readCloser{buffered, f.Close}, nil
		}
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, errors.Join(&fs.PathError{Op: "unzip", Path: path, Err: err}, f.Close())
		}
		return readCloser{unzipped, f.Close}, nil
	}}
}

func archivedSource(session archive.Session) (source, error) {
	file, ok := session.Transcript()
	if !ok {
		return source{}, fmt.Errorf("the archive has files of session %s, but not its transcript", session.ID)
	}
	return source{name: session.ID, session: session.ID, size: file.Newest().Size, open: func() (io.ReadCloser, error) {
		r := file.Newest().Open()
		return readCloser{r.From(0), func() error { r.Close(); return nil }}, nil
	}}, nil
}

// read passes the transcript, from its start, to use.
func (s source) read(use func(io.Reader) error) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := use(r); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }
