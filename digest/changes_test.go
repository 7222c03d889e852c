package digest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
)

func TestGitReportsSubmodulesAndSiblings(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := sandbox.Env(top)
	cmd := exec.Command("sh", "-ec", `
		g() { git -c user.name=Dev -c user.email=dev@example.com -c protocol.file.allow=always "$@"; }
		for name in origin theme mailer; do g init -qb main $name; echo 1 >$name/a.txt; g -C $name add .; g -C $name commit -qm Start; done
		g clone -q origin shop; cd shop
		g submodule add -q ../theme theme; echo 1 >done.go; g add .; g commit -qm Theme
		echo 2 >theme/a.txt; echo 1 >new.go; echo 1 >../mailer/send.go`)
	cmd.Dir, cmd.Env = top, env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s := fake.New("s1")
	s.Cwd = filepath.Join(top, "shop")
	s.Bash("ls", "")
	if text := fold(t, s).Digest(Options{Worktree: func() *Worktree { return ReadWorktree(t.Context(), s.Cwd, env) }}).Text; text != "" {
		t.Errorf("a session that changed nothing got\n%s", text)
	}
	s.Edit("done.go")
	s.Edit("../mailer/send.go")
	l := fold(t, s)
	text := l.Digest(Options{Worktree: func() *Worktree { return ReadWorktrees(t.Context(), append([]string{s.Cwd}, l.Worked()...), env) }}).Text
	for _, want := range []string{"Uncommitted, by git: new.go\n", "Not pushed, by git: 1 commit on `main`", "in theme, by git: theme/a.txt", "in ../mailer, by git: ../mailer/send.go"} {
		if !strings.Contains(text, want) || strings.Contains(text, "done.go") {
			t.Errorf("want %q and no done.go in\n%s", want, text)
		}
	}
}
