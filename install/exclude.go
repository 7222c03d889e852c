package install

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	excludeStart = "# Added by `carryover init --scope local`\n"
	excludeEnd   = "# End of carryover's lines\n"
)

// exclude plans to list files in the private ignore file of the repository
// around workDir, in place of those listed before. Outside a repository, or
// without git, there is nothing to do.
func (s Setup) exclude(workDir string, files []string) (Change, error) {
	git := exec.Command("git", "rev-parse", "--git-path", "info/exclude")
	git.Dir = workDir
	out, err := git.Output()
	if err != nil {
		return Change{}, nil
	}
	path := strings.TrimRight(string(out), "\r\n")
	if !filepath.IsAbs(path) {
		physical, _ := filepath.EvalSymlinks(workDir) // git has just run there, and counts from it
		path = filepath.Join(physical, path)
	}
	c, err := unchanged(filepath.Clean(path))
	if err != nil {
		return c, err
	}
	var block string
	for _, file := range files {
		// Each worktree and subfolder can have such a folder, and they share this list.
		name, _ := filepath.Rel(filepath.Dir(filepath.Dir(s.Settings)), file) // all lie below it
		block += "**/" + filepath.ToSlash(name) + "\n"
	}
	if block != "" {
		block = excludeStart + block + excludeEnd
	}
	start, end := bytes.Index(c.before.Data, []byte(excludeStart)), bytes.Index(c.before.Data, []byte(excludeEnd))
	had := start >= 0 && end > start
	head, rest := string(c.before.Data), ""
	switch {
	case had:
		head, rest = head[:start], head[end+len(excludeEnd):]
	case block == "":
		return c, nil
	case head != "" && !strings.HasSuffix(head, "\n"):
		head += "\n"
	}
	return rewritten(s.Store, c, []byte(head+block+rest), had, block != ""), nil
}
