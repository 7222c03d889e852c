package walk

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/testdata/sandbox"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	root, home := t.TempDir(), t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = root, sandbox.Env(home)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	git("init", "-q")
	for _, dir := range []string{".", ".hidden", "a", "a/b", "a/b/c", "a/c", "b", "b/a", "c1", "#x", "sp ace", "global", "local"} {
		write(t, filepath.Join(root, dir, cuefile.Name), "")
	}
	global := filepath.Join(home, ".config", "git", "ignore")
	write(t, global, "global\n")
	write(t, filepath.Join(root, ".git", "info", "exclude"), "/local\n")
	write(t, filepath.Join(root, "a", ".gitignore"), "!/c\n")
	for _, patterns := range []string{
		"", "a", "/a", "a/", "a/b", "c", "**/c", "a/**", "a/**/c", "a/**/", "*/a", "c?", "[!a]", "[a-b]/", "#x", `\#x`, "sp ace  ", "b\r\n",
		"*.md", "MEMHOOKS.md/", "/MEMHOOKS.md", "*.md\n!a/*.md", "a\n!a/b", "*\n!*/\n!/b/*", "!global\n!local", "**", "/", "[", "a/*\n!a/b",
	} {
		write(t, filepath.Join(root, ".gitignore"), patterns)
		var want []string
		for name := range strings.SplitSeq(git("ls-files", "-z", "--others", "--exclude-standard"), "\x00") {
			if filepath.Base(name) == cuefile.Name {
				want = append(want, filepath.Join(root, name))
			}
		}
		got, failures := Files(t.Context(), plan.Target{Root: root}, true, global)
		slices.Sort(got)
		if !slices.Equal(got, want) || failures != nil {
			t.Errorf("%q: %v\n got %v\nwant %v", patterns, failures, got, want)
		}
	}
}

func TestWhichRulesApply(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		".gitignore":                            "*", // outside any repository
		"main/.git/info/exclude":                "excluded",
		"main/.git/worktrees/linked/commondir":  "../..\n",
		"linked/.git":                           "gitdir: ../main/.git/worktrees/linked\n",
		"linked/.gitignore":                     "out\nback",
		"linked/.ignore":                        "!back\nplain",
		"linked/src/module/.git":                "",
		"main/.git/refs/heads/" + cuefile.Name:  "",
		"linked/src/out/" + cuefile.Name:        "",
		"linked/src/excluded/" + cuefile.Name:   "",
		"linked/src/plain/" + cuefile.Name:      "",
		"linked/src/back/" + cuefile.Name:       "",
		"linked/src/module/out/" + cuefile.Name: "",
	} {
		write(t, filepath.Join(root, name), text)
	}
	src := filepath.Join(root, "linked", "src")
	want := []string{filepath.Join(src, "back", cuefile.Name), filepath.Join(src, "module", "out", cuefile.Name)}
	for _, all := range []bool{false, true} {
		if got, _ := Files(t.Context(), plan.Target{Path: src, Dir: src, Root: root}, all, ""); !slices.Equal(got, want) {
			t.Errorf("all %v: got %v, want %v", all, got, want)
		}
	}
	gone := filepath.Join(root, "gone")
	if _, failures := Files(t.Context(), plan.Target{Root: gone}, true, ""); len(failures) != 1 || failures[0].Code != "MH030" {
		t.Errorf("a folder that cannot be listed gave %v", failures)
	}
}
