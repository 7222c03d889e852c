package recall

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// finder looks for an address in every place where its record could be.
type finder struct {
	store    store.Store
	address  address
	context  int
	projects []string // if set, no other is searched

	found    *sighting
	fits     []fit
	searched map[string]bool // the files of which a copy had the record
	failure  error           // the first; it matters only if nothing is found
}

func (f *finder) find(ctx context.Context, claudeDir string) (*sighting, error) {
	sessions := f.sessions(claudeDir)
	if len(sessions) == 0 {
		return nil, cmp.Or(f.failure, fmt.Errorf("%w: no session starts with %q, or it was forgotten", ErrNoRecord, f.address.session))
	}
	f.searched = map[string]bool{}
	ids := slices.Sorted(maps.Keys(sessions))
	for _, id := range ids {
		f.search(ctx, f.sources(id, sessions[id]))
	}
	for _, id := range ids {
		if f.found == nil {
			f.search(ctx, f.ancestors(ctx, id, sessions[id]))
		}
	}
	switch {
	case f.found == nil:
		return nil, cmp.Or(ctx.Err(), f.failure, fmt.Errorf("%w in session %s", ErrNoRecord, f.address.session))
	case len(f.fits) > 1 && f.found.target.UUID != f.address.record:
		return nil, ambiguity(f.fits)
	}
	return f.found, nil
}

// sessions returns the ids that fit the address, with their live transcripts'
// paths where they have one.
func (f *finder) sessions(claudeDir string) map[string]string {
	paths := map[string]string{}
	add := func(id, path string) {
		if strings.HasPrefix(id, f.address.session) && paths[id] == "" && !archive.Forgotten(f.store, id) {
			paths[id] = path
		}
	}
	for _, file := range transcript.NamedFolders(f.store, claudeDir).Sessions() {
		add(file.ID, file.Path)
	}
	ids, err := archive.IDs(f.store)
	f.failure = err
	for _, id := range ids {
		add(id, "")
	}
	if path, exact := paths[f.address.session]; exact {
		return map[string]string{f.address.session: path}
	}
	return paths
}

// sources lists a session's own transcript before its subagents', and the
// newest copy of each first.
func (f *finder) sources(id, path string) (list []source) {
	session, _ := archive.Load(f.store, id) // it need not be archived
	if f.projects != nil && !slices.Contains(f.projects, session.Project) && !slices.Contains(f.projects, projectOf(path)) {
		return nil
	}
	if path != "" {
		list = liveSources(f.store, id, path)
	}
	archived := archivedSources(session)
	slices.Reverse(archived)
	return ownFirst(append(list, archived...))
}

func (f *finder) search(ctx context.Context, sources []source) {
	for _, src := range sources {
		if f.searched[src.name] || f.found != nil && f.address.record == "" {
			continue
		}
		file, err := src.open()
		if err == nil {
			// Other hosts' ids need not stand in the file.
			if host, _ := transcript.RoleOf(src.name); host != transcript.ClaudeCode || f.address.record == "" || contains(file, `"`+f.address.record) {
				err = f.look(ctx, src, file)
			}
			err = cmp.Or(err, file.lost())
			file.close()
		}
		f.failure = cmp.Or(f.failure, err)
	}
}

// contains spares the decoding of files that cannot have a record. It says yes
// of a file that cannot be read, so that the reader meets the error.
func contains(file opened, text string) bool {
	buf := make([]byte, min(file.size, 256<<10)+int64(len(text)))
	for at := int64(0); at < file.size; at += int64(len(buf) - len(text)) {
		n, err := file.ReadAt(buf, at)
		if bytes.Contains(buf[:n], []byte(text)) || err != nil && err != io.EOF { //nolint:errorlint // ReaderAt returns EOF itself
			return true
		}
	}
	return false
}
