package transcript

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
)

func TestLocate(t *testing.T) {
	dir := t.TempDir()
	mine, other := fake.New("mine"), fake.New("other")
	other.Cwd = "/home/dev/blog"
	mine.Turn("a")
	other.Turn("b")
	path := mine.Save(t, dir)
	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(other.Save(t, dir), later, later); err != nil {
		t.Fatal(err)
	}
	for _, given := range []string{path, "", filepath.Join(dir, "stale.jsonl"), dir} {
		if got, err := Locate(dir, given, "mine"); got != path {
			t.Errorf("from %q: got %q, %v", given, got, err)
		}
	}
	for _, session := range []string{"", "absent", "*", "../-home-dev-shop/mine"} {
		if got, err := Locate(dir, "", session); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("session %q: got %q, %v", session, got, err)
		}
	}
	if f, _ := Newest(dir, Project("/home/dev/shop")); f.Path != path {
		t.Errorf("the project's newest is %+v", f)
	}
	agent := mine.Subagent("a7").Save(t, dir)
	if got := Subagents(path); len(got) != 1 || got[0].Path != agent || got[0].ID != "a7" {
		t.Errorf("subagents: %+v", got)
	}
}

func TestAncestors(t *testing.T) {
	dir := t.TempDir()
	parent := fake.New("parent")
	parent.Turn("a")
	cut := parent.Len()
	parent.Compact(fake.Vague)
	var path string
	for _, name := range []string{"sibling", "fork"} {
		fork := fake.New(name)
		fork.Write(bytes.Clone(parent.Bytes()[cut:]))
		path = fork.Save(t, dir)
	}
	parentPath := parent.Save(t, dir)
	if got := Ancestors(t.Context(), path); len(got) != 1 || got[0].Path != parentPath || got[0].Size != int64(cut) {
		t.Errorf("got %+v", got)
	}
	if got := Ancestors(t.Context(), parentPath); got != nil {
		t.Errorf("the parent has %+v", got)
	}
}

func TestProjectJoinsWorktrees(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"shop/.git/worktrees/fix/commondir": "../..\n",
		"shop/.git/worktrees/fix/gitdir":    root + "/fix/.git\n",
		"fix/.git":                          "gitdir: " + root + "/shop/.git/worktrees/fix\n",
		"stranger/.git":                     "gitdir: " + root + "/shop/.git/worktrees/fix\n",
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]string{"shop/cart": "shop", "fix/cart": "shop", "shop/.claude/worktrees/gone": "shop", "stranger": "stranger"} {
		if got := Project(filepath.Join(root, dir)); got != filepath.Join(root, want) {
			t.Errorf("%s is in %s, want %s", dir, got, want)
		}
	}
}
