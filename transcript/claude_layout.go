package transcript

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/store"
)

// MemoryFolder is the one folder in a project of Claude Code's that is not a session's.
const MemoryFolder = "memory"

// claudeKinds are the folders by which a session's own folder is known.
var claudeKinds = [...]string{"subagents", "tool-results"}

// IsMemory reports whether a path is, or lies in, the auto-memory of one of the folder's projects.
func (f Folder) IsMemory(path string) bool {
	rel, err := filepath.Rel(f.Root(), path)
	parts := strings.Split(filepath.ToSlash(rel), "/")
	return f.Host == ClaudeCode && err == nil && filepath.IsLocal(rel) && len(parts) > 1 && parts[1] == MemoryFolder
}

func (claude) sessionOf(path string) string {
	return store.Name(strings.TrimSuffix(filepath.Base(path), extension))
}

func (c claude) dirOf(path string) string {
	if root := filepath.Dir(filepath.Dir(path)); strings.HasSuffix(path, extension) && filepath.Base(root) == c.facts().root {
		return filepath.Dir(root)
	}
	return ""
}

func (c claude) gather(path string) (Bundle, error) {
	g := gathering{Bundle: Bundle{Session: c.sessionOf(path), Path: path}}
	g.add(g.Session+extension, path)
	if dir := c.folderBeside(path); dir != "" {
		g.addTree(g.Session, dir)
	}
	return g.Bundle, g.failed
}

func (claude) folderBeside(path string) string {
	dir, ok := strings.CutSuffix(path, extension)
	// Without its suffix, a name such as "...jsonl" would be a folder further up.
	if !ok || strings.Trim(strings.TrimSuffix(filepath.Base(path), extension), ".") == "" {
		return ""
	}
	return dir
}

// bundles includes a session whose transcript is gone while the folder beside it
// is not. A project's folder may be a link, as the client writes through one.
func (c claude) bundles(dir string, visit func(Bundle), warn func(error)) {
	root := Folder{ClaudeCode, dir}.Root()
	for _, project := range listOrWarn(root, warn) {
		dir := filepath.Join(root, project.Name())
		seen := map[string]bool{}
		for _, entry := range listOrWarn(dir, warn) {
			name, isTranscript := strings.CutSuffix(entry.Name(), extension)
			switch {
			case isTranscript && !entry.Type().IsRegular():
				warn(fmt.Errorf("skipped %s, which is not a regular file", filepath.Join(dir, entry.Name())))
			case seen[name]:
			case isTranscript || entry.IsDir() && name != MemoryFolder && isSessionFolder(filepath.Join(dir, name)):
				seen[name] = true
				b, err := c.gather(filepath.Join(dir, name+extension))
				(&gathering{b, err}).deliver(visit, warn)
			}
		}
	}
}

func isSessionFolder(dir string) bool {
	return slices.ContainsFunc(claudeKinds[:], func(kind string) bool {
		_, err := os.Lstat(filepath.Join(dir, kind))
		return err == nil
	})
}

// Adopted gives a subagent's transcript to its session, in a Bundle without a
// Path. Old versions of Claude Code kept it among the sessions' own, where
// forgetting the session would miss it. Any other Bundle is returned as it is.
func (b Bundle) Adopted() Bundle {
	if !strings.HasPrefix(b.Session, "agent-") || len(b.Files) != 1 {
		return b
	}
	first, err := FirstRecord(b.Path)
	if err != nil || first.Session == "" || first.Session == b.Session {
		return b
	}
	file, session := b.Files[0], store.Name(first.Session)
	file.Name = session + "/subagents/" + file.Name
	return Bundle{Session: session, Files: []BundleFile{file}}
}

func (claude) role(name string) Role {
	switch {
	case !strings.HasSuffix(name, extension):
	case !strings.Contains(name, "/"):
		return Own
	case strings.Contains(name, "/subagents/"):
		return Subagent
	}
	return Beside
}

func (claude) place(dir, name, source string) string {
	parts := strings.FieldsFunc(source, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) < 2 || parts[len(parts)-2] == "." || !filepath.IsLocal(parts[len(parts)-2]) {
		return ""
	}
	return filepath.Join(Folder{ClaudeCode, dir}.Root(), parts[len(parts)-2], filepath.FromSlash(name))
}

// SourceIn returns the path that the transcript at source would have had, had its
// session been started in cwd, for Place. It is empty if we cannot tell.
func (f Folder) SourceIn(cwd, source string) string {
	const longest = 200 // beyond this the client adds a hash, which differs between its builds
	var name []byte
	for _, unit := range utf16.Encode([]rune(cwd)) {
		if unit >= utf8.RuneSelf || letters(string(rune(unit))) == "" {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	switch {
	case f.Host == Codex: // its files do not lie by folder
		return source
	case f.Host != ClaudeCode || len(name) > longest:
		return ""
	}
	return filepath.Join(f.Root(), string(name), source[strings.LastIndexAny(source, `/\`)+1:])
}

func (claude) origin(path string) (cwd string, started time.Time) {
	f, err := store.Open(path)
	if err != nil {
		return "", started
	}
	defer f.Close()
	// The first record that has both can be a pasted image of many megabytes,
	// so look for the keys and not for whole lines. Inside a string, their
	// quotes would be escaped.
	const limit, overlap = 64 << 20, 4 << 10
	buf := make([]byte, 16<<10)
	for at := int64(0); at < limit && err == nil && (cwd == "" || started.IsZero()); at += int64(len(buf) - overlap) {
		var n int
		n, err = f.ReadAt(buf, at)
		if cwd == "" {
			cwd = firstString(buf[:n], `"cwd":`)
		}
		if started.IsZero() {
			started = plausibleTime(firstString(buf[:n], `"timestamp":`))
		}
	}
	return cwd, started
}

func firstString(data []byte, key string) string {
	_, rest, _ := bytes.Cut(data, []byte(key))
	if value := gjson.ParseBytes(rest[:min(len(rest), 4<<10)]); value.Type == gjson.String && gjson.Valid(value.Raw) {
		return strings.Clone(value.Str)
	}
	return ""
}

// mayBeIn goes by the client's name for the project, which loses only punctuation.
func (claude) mayBeIn(path, dir string) bool {
	return strings.HasPrefix(letters(filepath.Base(filepath.Dir(path))), letters(dir))
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(s))
}

func (claude) boundaries(data []byte, from int) (found []int) {
	for m := range marked(data, `_boundary"`) {
		if m.start+len(m.line) > from && gjson.ValidBytes(m.line) &&
			gjson.GetBytes(m.line, "type").Str == "system" && gjson.GetBytes(m.line, "subtype").Str == "compact_boundary" {
			found = append(found, m.start)
		}
	}
	return found
}

func (claude) busyFolders(root string, since time.Time) (list []string) {
	for _, project := range entriesOf(root) {
		dir := filepath.Join(root, project.Name())
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			continue
		}
		list = append(list, dir)
		for _, entry := range entriesOf(dir) {
			if path := filepath.Join(dir, entry.Name()); entry.IsDir() && (entry.Name() == MemoryFolder || changedSince(path+extension, since)) {
				list = append(list, foldersIn(path)...)
			}
		}
	}
	return list
}

func (claude) transcriptOf(root, path string) string {
	rel, _ := filepath.Rel(root, path) // the caller has checked
	parts := strings.Split(filepath.ToSlash(rel), "/")
	if len(parts) < 2 || parts[1] == MemoryFolder {
		return ""
	}
	name, isTranscript := strings.CutSuffix(parts[1], extension)
	if !isTranscript && (len(parts) == 2 || !slices.Contains(claudeKinds[:], parts[2])) {
		return ""
	}
	return filepath.Join(root, parts[0], name+extension)
}
