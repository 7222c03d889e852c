package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript"
)

const maxFiles = 192

// File is the last use of a file by a tool. Paths have forward slashes.
type File struct {
	Origin
	Path   string
	Edited int64 // the Seq of its last edit, or 0
}

func (l *Ledger) foldFile(call transcript.Call) {
	const longest = 1 << 10
	f := File{Origin: l.Now, Path: resolve(l.Cwd, call.Path)}
	if len(f.Path) > longest {
		return
	}
	for i := len(l.Files) - 1; i >= 0; i-- {
		if old := &l.Files[i]; old.Path == f.Path {
			f.Edited = old.Edited
			l.Files = slices.Delete(l.Files, i, i+1)
			break
		}
	}
	if call.Does == transcript.Edit {
		f.Edited = l.Now.Seq
	}
	l.Files = add(l.Files, f, maxFiles, func(f *File) bool { return f.Edited > 0 })
}

// slashed gives paths one spelling, whichever system recorded them.
func slashed(p string) string {
	if len(p) > 2 && (p[1] == ':' || p[0] == '\\') {
		p = strings.ReplaceAll(p, `\`, "/")
	}
	if p == "" {
		return ""
	}
	return path.Clean(p)
}

// resolve makes p absolute, as far as its text allows.
func resolve(dir, p string) string {
	if p = slashed(p); p == "" {
		return dir
	} else if strings.ContainsAny(p[:1], "/~$") || len(p) > 1 && p[1] == ':' {
		return p
	}
	return path.Join(dir, p)
}

// Short spells a path from the working folder, if it lies below or beside that.
func (l *Ledger) Short(p string) string {
	if l.Cwd == "" {
		return p
	}
	if rest, ok := strings.CutPrefix(p, strings.TrimSuffix(l.Cwd, "/")+"/"); ok {
		return rest
	}
	if rest, ok := strings.CutPrefix(p, path.Dir(l.Cwd)+"/"); ok {
		return "../" + rest
	}
	return p
}

// InProject reports whether a path lies where the session began or now works.
func (l *Ledger) InProject(p string) bool { return Within(l.Cwd, p) || Within(l.Root, p) }

// Within reports whether a path lies below a folder.
func Within(dir, p string) bool {
	rest, ok := strings.CutPrefix(p, dir)
	return ok && strings.HasPrefix(rest, "/")
}
