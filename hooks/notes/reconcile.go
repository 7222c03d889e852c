package notes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/hooks/internal/environ"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const (
	maxMemoryFile = 16 << 20
	excerptLength = 200
)

// Scan says which memory folder to read, and what the caller knows of it.
type Scan struct {
	Folder string
	// Project is used for a folder that is new to us.
	Project string
	// Session wrote the files whose paths are in Wrote.
	Session string
	Wrote   []string
	// Consent says that a hook fired here or the user asked, so that content is
	// archived even if they have not accepted that for every project.
	Consent bool
}

// Changes counts the memory files that a Reconcile met.
type Changes struct {
	Files   int `json:"files"`
	Changed int `json:"changed"` // new or edited
	Deleted int `json:"deleted"`
}

// Reconcile brings notes, pending items and the archive in line with the memory
// files on disk, which it compares by content.
func Reconcile(ctx context.Context, c capture.Capturer, scans ...Scan) (changes Changes, err error) {
	for _, scan := range scans {
		r := reconciler{Capturer: c, Scan: scan, changes: &changes}
		err = errors.Join(err, r.run(ctx))
	}
	return changes, err
}

type reconciler struct {
	capture.Capturer
	Scan
	changes *Changes
	news    []Note // for the observer, once they are written
	failed  error
}

func (r *reconciler) run(ctx context.Context) error {
	r.Folder = resolved(r.Folder)
	if files, err := memoryFiles(r.Folder); len(files) == 0 && len(mirrorOf(r.Store, r.Folder).Files) == 0 {
		return err
	}
	err := updateMirror(ctx, r.Store, r.Folder, func(m *mirror) {
		if m.Project = cmp.Or(m.Project, r.Project); m.Project != "" {
			r.update(ctx, m)
		}
	})
	if err == nil {
		for _, n := range r.news {
			announce(r.Capturer, n)
		}
	}
	return errors.Join(err, r.failed)
}

func (r *reconciler) update(ctx context.Context, m *mirror) {
	files, err := memoryFiles(r.Folder)
	if err != nil {
		r.failed = err // a folder that cannot be read has not been emptied
		return
	}
	log := openCache(r.Store, logOf(r.Store, m.Project))
	defer log.close()
	old := m.Files
	m.Files = nil
	for _, info := range files {
		var f memoryFile
		if i := slices.IndexFunc(old, func(f memoryFile) bool { return f.Name == info.Name() }); i >= 0 {
			f = old[i]
			old = slices.Delete(old, i, i+1)
		}
		was := f.Note
		if err := r.read(ctx, m.Project, info, &f); err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.failed = errors.Join(r.failed, err)
		}
		if f.Name == "" {
			continue
		}
		if f.Note != "" && log.has(keyGone+f.Note) {
			f.Text = ""
		} else if f.Note != "" && f.Note != was {
			n := m.note(f)
			n.Replaces = was
			r.news = append(r.news, n)
		}
		m.Files = append(m.Files, f)
	}
	r.changes.Files += len(m.Files)
	r.changes.Deleted += len(old)
}

// read brings f up to date with its file, and archives content that is new.
func (r *reconciler) read(ctx context.Context, project string, info fs.FileInfo, f *memoryFile) error {
	path := filepath.Join(r.Folder, info.Name())
	data, err := store.ReadFile(path, maxMemoryFile)
	if err != nil {
		return err
	}
	if sum := hash(string(data)); sum != f.Hash {
		*f = memoryFile{Name: info.Name(), Hash: sum, Time: info.ModTime().UTC()}
		description, body := parseMemory(data)
		if f.Text = Fit(description, MaxLength); f.Text != "" {
			f.Note = noteID(project, "", f.Text)
		} else {
			f.Text = Fit(body, excerptLength)
		}
		r.changes.Changed++
	}
	if slices.ContainsFunc(r.Wrote, func(p string) bool { return resolved(p) == path }) {
		f.Session = r.Session
	}
	if f.Archived || ctx.Err() != nil || !r.Consent && !capture.Accepted(r.Store) {
		return nil
	}
	// A file outlives the sessions that edit it, so its folder owns its history.
	f.Archived, err = r.Memory(ctx, "memory-"+key(r.Folder), path, project)
	return err
}

// Known returns the memory folders that have been read before: a project's, or
// with none, every project's.
func Known(s store.Store, project string) (list []Scan) {
	prefix := ""
	if project != "" {
		prefix = key(project) + "-"
	}
	for _, m := range readMirrors(s, prefix, "") {
		list = append(list, Scan{Folder: m.Folder, Project: m.Project})
	}
	return list
}

// Discover returns every memory folder whose project can be told: those read
// before, those beside a transcript, and the one that settings name for the
// project here. A folder whose transcripts have expired is taken for the project
// here if it is named after it.
func Discover(c capture.Capturer, here string) (list []Scan) {
	list = Known(c.Store, "")
	if here != "" {
		moved := claudeconfig.ReadAutoMemory(c.ClaudeDir, here, func(name string) string { return environ.Get(c.Env, name) }).Folder
		if moved != "" && !slices.ContainsFunc(list, func(s Scan) bool { return s.Folder == resolved(moved) }) {
			list = append(list, Scan{Folder: resolved(moved), Project: here})
		}
	}
	dirs, _ := os.ReadDir(c.Root()) // no folder, no projects
	for _, d := range dirs {
		dir := filepath.Join(c.Root(), d.Name())
		folder := resolved(filepath.Join(dir, capture.MemoryFolder))
		if Stamp(folder) == 0 || slices.ContainsFunc(list, func(s Scan) bool { return s.Folder == folder }) {
			continue
		}
		if project := projectOf(dir); project != "" {
			list = append(list, Scan{Folder: folder, Project: project})
		} else if here != "" && isNamedAfter(d.Name(), here) {
			list = append(list, Scan{Folder: folder, Project: here})
		}
	}
	return list
}

func projectOf(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".jsonl") {
			if first, err := transcript.FirstRecord(filepath.Join(dir, e.Name())); err == nil && first.Cwd != "" {
				return transcript.Project(first.Cwd)
			}
		}
	}
	return ""
}

// isNamedAfter knows that the client writes "-" for some characters of a path,
// and does not presume to know for which.
func isNamedAfter(name, project string) bool {
	return slices.EqualFunc([]rune(name), []rune(project), func(n, p rune) bool { return n == p || n == '-' })
}
