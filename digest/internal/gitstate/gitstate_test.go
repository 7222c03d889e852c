//go:build unix

package gitstate

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/carryover/carryover/testdata/sandbox"
)

// A repo has one commit on main, of the files a and b.
type repo struct {
	t         *testing.T
	home, dir string
	env       []string
}

func newRepo(t *testing.T) repo {
	home := t.TempDir()
	r := repo{t, home, home, sandbox.Env(home)}
	r.sh(`git config --global user.name dev; git config --global user.email dev@example.com
		git init -q -b main shop; cd shop; echo 1 >a; echo 1 >b; git add .; git commit -qm one`)
	r.dir = filepath.Join(home, "shop")
	return r
}

func (r repo) sh(script string) {
	r.t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = r.dir, r.env
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestRead(t *testing.T) {
	const pushed = "git init -q --bare ../far; git remote add origin ../far; git push -qu origin main; "
	const commit = "git commit -qm more --allow-empty; "
	for name, c := range map[string]struct {
		setup string
		want  State
	}{
		"no remote":     {commit, State{Branch: "main"}},
		"dirty":         {"echo 2 >a; git mv b c; mkdir d; echo >'d/é f'", State{Branch: "main", Dirty: []string{"a", "b", "c", "d/é f"}}},
		"ahead":         {pushed + commit + commit, State{Branch: "main", Ahead: 2, HasUpstream: true}},
		"no upstream":   {pushed + "git checkout -qb x; " + commit, State{Branch: "x", Ahead: 1}},
		"upstream gone": {pushed + "git update-ref -d refs/remotes/origin/main", State{Branch: "main", Ahead: 1}},
		"detached":      {"git checkout -q --detach", State{}},
		"unborn":        {pushed + "git switch -q --orphan x", State{Branch: "x"}},
		"conflict":      {"git checkout -qb x; echo 2 >a; git commit -qam x; git checkout -q main; echo 3 >a; git commit -qam y; ! git merge x", State{Branch: "main", Dirty: []string{"a"}}},
		"filtered":      {"git config filter.f.clean 'tr 1 2'; echo 'a filter=f' >.git/info/attributes; git add --renormalize a; git commit -qm f; touch -t 200101010000 a; echo 2 >b", State{Branch: "main", Dirty: []string{"b"}}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.sh(c.setup + "\nmkdir sub; ln -s shop ../link")
			c.want.Root = filepath.Join(r.home, "link")
			for i, name := range c.want.Dirty {
				c.want.Dirty[i] = filepath.Join(c.want.Root, name)
			}
			got, err := Read(t.Context(), filepath.Join(c.want.Root, "sub"), append(r.env, "GIT_DIR=/nowhere"))
			if err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v, %v\nwant %+v", got, err, c.want)
			}
		})
	}
}

// Each case ends with a control: a plain git command that does spring the trap.
func TestRunsNothingConfigured(t *testing.T) {
	const stale = "; echo '* filter=F.x' >.git/info/attributes; touch -t 200101010000 a"
	for name, c := range map[string]struct{ setup, control string }{
		"fsmonitor":       {"git config core.fsmonitor ~/trap", "git status"},
		"clean filter":    {"git config filter.F.x.clean ~/trap; git config filter.F.x.required true" + stale, "git status"},
		"process filter":  {"git config filter.F.x.process ~/trap" + stale, "git status"},
		"included filter": {"git config -f .git/more filter.F.x.clean ~/trap; git config include.path more" + stale, "git status"},
		"filter with =":   {"git config filter.a=b.clean ~/trap; echo '* filter=a=b' >.git/info/attributes; touch -t 200101010000 a", "git status"},
		"hook":            {"cp ~/trap .git/hooks/post-index-change; touch -t 200101010000 a", "git status"},
		"external diff":   {"git config diff.external ~/trap; git config core.pager ~/trap; git config pager.status true; echo 2 >a", "git diff"},
		"submodule":       {"git clone -q . s; git submodule -q add ./s s; git commit -qm s; git config submodule.s.ignore none; cd s; git config filter.F.x.clean ~/trap" + stale, "git status"},
		"promisor": {`git config remote.o.url ssh://example.invalid/r; git config remote.o.promisor true; git config core.sshCommand ~/trap
			git config protocol.ssh.allow always; rm -f .git/objects/$(git rev-parse 'HEAD^{tree}' | sed 's|..|&/|')`, "git status"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.sh(`printf '#!/bin/sh\ntouch "$HOME/sprung"\nexit 1\n' >~/trap; chmod +x ~/trap; (` + c.setup + "); cp .git/index ~/index")
			_, err := Read(t.Context(), r.dir, append(r.env, "GIT_CONFIG="+os.DevNull))
			if refuses := name == "promisor" || name == "filter with ="; (err != nil) != refuses {
				t.Errorf("error: %v", err)
			}
			r.sh("test ! -e ~/sprung; cmp .git/index ~/index")
			r.sh(c.control + " || true; test -e ~/sprung")
		})
	}
}

func TestWithoutRepositoryOrGit(t *testing.T) {
	r := newRepo(t)
	// With no PATH, any attempt to run git would give another error.
	for _, dir := range []string{r.home, "", filepath.Join(r.home, "gone")} {
		if _, err := Read(t.Context(), dir, nil); !errors.Is(err, ErrNoRepository) {
			t.Errorf("%q: %v", dir, err)
		}
	}
	r.sh("cp /bin/sh git")
	t.Chdir(r.dir)
	if _, err := Read(t.Context(), r.dir, []string{"PATH=.:"}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("relative PATH: %v", err)
	}
}

func TestCancelKillsChildren(t *testing.T) {
	r := newRepo(t)
	r.sh(`mkfifo ~/fifo; printf '#!/bin/sh\nsleep 3600 3>"$HOME/fifo" &\nwait\n' >~/git; chmod +x ~/git`)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := Read(ctx, r.dir, append(r.env, "PATH="+r.home+":/usr/bin:/bin"))
		done <- err
	}()
	fifo, err := os.Open(filepath.Join(r.home, "fifo")) // opens once the child runs
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer fifo.Close()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("error: %v", err)
	}
	if _, err := io.ReadAll(fifo); err != nil { // ends once the child is dead
		t.Error(err)
	}
}
