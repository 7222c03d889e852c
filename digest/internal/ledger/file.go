package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const (
	maxTouches = 512
	maxReverts = 16
)

// Touch is the latest reading, or the latest edit, of a file.
type Touch struct {
	Origin
	Path   string
	Edited bool
	Times  int
	// From and To stand for the text before and after an edit, to notice its undoing.
	From, To uint32
}

// Revert is an edit that was undone.
type Revert struct {
	Origin
	Path string
	How  string // the command, if one did it
	What string // a line that the edit had added, if known
}

// EditedSince reports whether a file of the project changed after a record.
func (l *Ledger) EditedSince(seq int64) bool { return len(l.EditsSince(seq)) > 0 }

// HasEdited reports whether the session edited a file.
func (l *Ledger) HasEdited(path string) bool { return l.touchOf(path, true) >= 0 }

// IsIgnored reports whether git was seen to ignore a path.
func (l *Ledger) IsIgnored(path string) bool { return withinAny(path, l.Ignored) }

// IsGone reports whether a path's folder was removed, as a worktree is when its work is done.
func (l *Ledger) IsGone(path string) bool { return withinAny(path, l.Gone) }

// EditsSince returns the project's files that changed after a record, newest first.
func (l *Ledger) EditsSince(seq int64) (list []Touch) {
	for i := len(l.Touches) - 1; i >= 0 && l.Touches[i].Seq > seq; i-- {
		if t := l.Touches[i]; t.Edited && l.InProject(t.Path) {
			list = append(list, t)
		}
	}
	return list
}

func (l *Ledger) pathOf(c transcript.Call) string {
	p := c.Arg("file_path")
	if p == "" && editsFile(c.Tool) {
		p = cmp.Or(c.Arg("notebook_path"), c.Arg("path"), c.Arg("relative_path"), c.Arg("filePath"))
	}
	if p == "" {
		return ""
	}
	return Cut(masked(resolve(l.Cwd, p)), 400)
}

func editsFile(tool string) bool {
	if name, ok := mcpName(tool); ok {
		return !strings.Contains(tool, "github") && prose.Mentions(name, "write|edit|replace|insert|patch|create") && prose.Mentions(name, "file|symbol|content|block|lines|regex")
	}
	return tool == "Edit" || tool == "MultiEdit" || tool == "Write" || tool == "NotebookEdit"
}

// mcpName returns the words of an MCP tool's own name.
func mcpName(tool string) (string, bool) {
	if !strings.HasPrefix(tool, "mcp__") {
		return "", false
	}
	var name strings.Builder
	for _, r := range tool[strings.LastIndex(tool, "__")+2:] {
		switch {
		case r == '_' || r == '-':
			r = ' '
		case r >= 'A' && r <= 'Z':
			name.WriteByte(' ')
		}
		name.WriteRune(r)
	}
	return name.String(), true
}

func (l *Ledger) foldFile(c transcript.Call, file string) {
	t := Touch{Path: file, Edited: editsFile(c.Tool)}
	if t.Path == "" || !t.Edited && c.Tool != "Read" {
		return
	}
	if t.Edited {
		l.useReports()
	}
	if c.Tool == "Edit" {
		t.From, t.To = c.Sum("old_string"), c.Sum("new_string")
		if i := l.touchOf(t.Path, true); i >= 0 && l.Touches[i].From == t.To && l.Touches[i].To == t.From {
			add(&l.Reverts, Revert{Origin: l.Now, Path: t.Path, What: Line(addedLine(masked(c.Arg("new_string")), masked(c.Arg("old_string"))), 100)}, maxReverts)
		}
	}
	l.touch(t)
}

func addedLine(before, after string) string {
	for line := range strings.Lines(after) {
		if line = strings.TrimSpace(line); line != "" && !strings.Contains(before, line) {
			return line
		}
	}
	return ""
}

func (l *Ledger) touchOf(path string, edited bool) int {
	for i := len(l.Touches) - 1; i >= 0; i-- {
		if l.Touches[i].Edited == edited && l.Touches[i].Path == path {
			return i
		}
	}
	return -1
}

func (l *Ledger) touch(t Touch) {
	if t.Origin, t.Times = l.Now, 1; t.Edited {
		l.settleDraft(t.Path)
	}
	if i := l.touchOf(t.Path, t.Edited); i >= 0 {
		t.Times += l.Touches[i].Times
		l.Touches = slices.Delete(l.Touches, i, i+1)
	}
	add(&l.Touches, t, maxTouches)
}

// forget drops what is known of a file, or of all below a folder.
func (l *Ledger) forget(path string) {
	l.Touches = slices.DeleteFunc(l.Touches, func(t Touch) bool { return within(t.Path, path) })
}

func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/')
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

// rewrites reports whether a step changes the project's files, named or not.
func (l *Ledger) rewrites(s shell.Step, command string) bool {
	switch s.Kind {
	case shell.Git:
		return len(s.Words) > 1 && slices.Contains([]string{"apply", "am", "stash", "restore", "pull", "merge", "rebase", "revert", "cherry-pick", "rm", "mv"}, s.Words[1]) ||
			slices.Contains(s.Words, "--") && s.Words[1] == "checkout" || slices.Contains(s.Words, "--hard")
	case shell.Inline:
		return strings.Contains(command, ".write") && !strings.Contains(command, "/tmp/")
	case shell.Edit:
		return s.Words[0] == "patch" || s.Words[0] != "mkdir" && slices.ContainsFunc(s.Writes, func(p string) bool { return l.InProject(resolve(resolve(l.Cwd, s.Dir), p)) })
	}
	return s.Words[0] == "patch"
}

// foldWrites follows the files that commands edit, remove and rename. Output
// that a program sends to a file is no edit.
func (l *Ledger) foldWrites(run Run, work []shell.Step, command string) {
	for _, s := range work {
		if run.Status != outcome.Failed && l.rewrites(s, command) {
			l.Rewritten = l.Now.Seq
		}
		if run.Status == outcome.Failed || s.Kind != shell.Edit && s.Kind != shell.Git {
			continue
		}
		for _, written := range s.Writes[:min(len(s.Writes), maxWords)] {
			path := Cut(masked(resolve(resolve(l.Cwd, s.Dir), written)), 400)
			switch s.Words[0] {
			case "rm", "mv", "git", "rmdir":
				l.forget(path)
			case "sed", "perl", "cat", "tee", "echo", "printf":
				l.touch(Touch{Path: path, Edited: true})
			}
		}
	}
}
