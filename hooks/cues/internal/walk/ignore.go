package walk

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/transcript/store"
)

// rules are the patterns in force in a folder, the weakest first. Those of
// .ignore files outrank git's, which count only inside their repository.
type rules struct {
	git, plain []pattern
	repository bool
}

func changesRules(entry fs.DirEntry) bool {
	return entry.Name() == ".git" || entry.Name() == ".gitignore" || entry.Name() == ".ignore"
}

// enter adds the rules of dir to those of its parent.
func (r rules) enter(dir, global string) rules {
	if cuefile.Exists(filepath.Join(dir, ".git")) {
		r.repository = true
		r.git = append(readPatterns(global, dir), readPatterns(filepath.Join(commonDir(dir), "info", "exclude"), dir)...)
	}
	if r.repository {
		r.git = append(slices.Clip(r.git), readPatterns(filepath.Join(dir, ".gitignore"), dir)...)
	}
	r.plain = append(slices.Clip(r.plain), readPatterns(filepath.Join(dir, ".ignore"), dir)...)
	return r
}

// commonDir finds the git folder that a checkout, worktree or submodule uses.
func commonDir(checkout string) string {
	dir := filepath.Join(checkout, ".git")
	if link, ok := strings.CutPrefix(readSmall(dir), "gitdir:"); ok {
		dir = plan.From(checkout, strings.TrimSpace(link))
	}
	return plan.From(dir, strings.TrimSpace(readSmall(filepath.Join(dir, "commondir"))))
}

// readSmall treats a file that cannot be read as empty, as git does.
func readSmall(path string) string {
	data, _ := store.ReadFile(path, 1<<20)
	return string(data)
}

func (r rules) ignore(file string, isDir bool) bool {
	names := split(file)
	for _, patterns := range [][]pattern{r.plain, r.git} {
		for _, p := range slices.Backward(patterns) {
			if (isDir || !p.dirOnly) && match(p.globs, names[p.depth:]) {
				return !p.negated
			}
		}
	}
	return false
}

func split(file string) []string {
	return strings.FieldsFunc(file, func(r rune) bool { return r == filepath.Separator })
}

// pattern is one line of an ignore file; see gitignore(5).
type pattern struct {
	globs            []string // one for each name in a path; ** stands for any number
	depth            int      // how many names lead to the folder that it starts from
	negated, dirOnly bool
}

func readPatterns(file, base string) []pattern {
	var patterns []pattern
	for line := range strings.Lines(strings.TrimPrefix(readSmall(file), "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{depth: len(split(base))}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside a folder, and not the folder
		}
		p.globs = strings.Split(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^"), "/")
		patterns = append(patterns, p)
	}
	return patterns
}

// match goes back only to the latest **, so no pattern takes exponential time.
func match(globs, names []string) bool {
	g, n, star, resume := 0, 0, -1, 0
	for n < len(names) {
		switch {
		case g < len(globs) && globs[g] == "**":
			star, resume = g, n
			g++
		case g < len(globs) && matchName(globs[g], names[n]):
			g, n = g+1, n+1
		case star >= 0:
			resume++
			g, n = star+1, resume
		default:
			return false
		}
	}
	return g == len(globs)
}

func matchName(glob, name string) bool {
	ok, _ := path.Match(glob, name) // a malformed glob matches nothing
	return ok
}
