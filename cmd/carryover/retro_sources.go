package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/archive"
)

// retroSourcesOf resolves paths and sessions. None means the whole history.
func retroSourcesOf(a *app, args []string) (list retroSources) {
	if len(args) == 0 {
		list.addHistory(a)
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			list.addFolder(a, arg)
		} else {
			src, err := a.source(arg)
			list.add(arg, src, err)
		}
	}
	return list
}

type retroSources []source

// add keeps a source that could not be found too, so that the report names it.
func (l *retroSources) add(name string, src source, err error) {
	if err != nil {
		src.open = func() (io.ReadCloser, error) { return nil, err }
	}
	src.name = name
	*l = append(*l, src)
}

// addHistory adds every session. A live transcript wins over its archived copy.
func (l *retroSources) addHistory(a *app) {
	live := map[string]bool{}
	for _, f := range a.hostFolders().Sessions() {
		live[f.ID] = true
		l.add(f.Path, a.liveSource(f), nil)
	}
	s, err := a.store()
	var sessions []archive.Session
	if err == nil {
		sessions, err = archive.List(s)
	}
	if err != nil {
		l.add("the archive", source{}, err)
	}
	for _, session := range sessions {
		if _, ok := session.Transcript(); ok && !live[session.ID] {
			src, err := archivedSource(session)
			l.add(session.ID, src, err)
		}
	}
}

func (l *retroSources) addFolder(a *app, dir string) {
	// The separator makes WalkDir follow dir if it is a link. It returns only what we do.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			l.add(path, source{}, err)
		} else if strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".jsonl") {
			src, err := a.source(path)
			l.add(path, src, err)
		}
		return nil
	})
}
