package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/carryover/carryover/transcript/store"
)

func everything() Options { return Options{MCP: true, Allow: true, Skills: true} }

// newSite returns a Site whose files all lie in home, and a store outside it.
func newSite(t rapid.TB, dir string, scope Scope) (s Site, home string) {
	home = filepath.Join(dir, "home")
	s = Site{Scope: scope, Dir: home + "/.claude", StateDir: home, WorkDir: home + "/shop", Binary: "/bin/carryover", Store: store.Store{Dir: dir + "/store"}}
	check(t, os.MkdirAll(s.WorkDir, 0o700))
	return s, home
}

func (s Site) carryOut(p Plan, err error) error {
	for _, c := range slices.Concat(p.Skills, p.Settings) {
		if err == nil {
			_, err = s.Apply(c, time.Now())
		}
	}
	return err
}

func text(t rapid.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func TestAddThenRemoveIsTheIdentity(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(root, "")
		check(t, err)
		s, home := newSite(t, dir, User)
		for path, contents := range map[string][]string{
			".claude/settings.json": {"{}", `{"permissions":{ }}`, "{\r\n\t\"permissions\": {\"allow\": [\r\n]}\r\n}", `{"permissions":{"allow":["mcp__carryover__show","Read"]}}`},
			".claude.json":          {"", `{"mcpServers": {}}`, `{"mcpServers":{"db":{}},"projects":{"` + s.WorkDir + `":{"mcpServers":{ }}}}`, "{\n  \"projects\": {}\n}"},
			"shop/.mcp.json":        {"\ufeff{}", `{"mcpServers":{"db":{}}}`},
		} {
			if content := rapid.SampledFrom(append(contents, "none")).Draw(t, "content"); content != "none" {
				put(t, filepath.Join(home, path), content, 0o644)
			}
		}
		before := snapshot(t, home)
		scopes := rapid.Permutation([]Scope{User, Project, Local})
		for _, s.Scope = range slices.Concat(scopes.Draw(t, "first")[:1], scopes.Draw(t, "then")[:2]) {
			o := Options{MCP: rapid.Bool().Draw(t, "mcp"), Allow: rapid.Bool().Draw(t, "allow"), Skills: rapid.Bool().Draw(t, "skills")}
			check(t, s.carryOut(s.Add(o)))
			again, err := s.Add(o)
			if err != nil || slices.ContainsFunc(slices.Concat(again.Settings, again.Skills), func(c Change) bool { return !c.Empty() }) {
				t.Fatalf("a second run has more to do: %v", err)
			}
			servers, _ := s.Servers()
			if now, _ := read(servers); o.MCP && !now.mentionsUs() {
				t.Fatalf("no server in %s", servers)
			}
		}
		for _, s.Scope = range scopes.Draw(t, "removed") {
			check(t, s.carryOut(s.Remove()))
		}
		if after := snapshot(t, home); after != before {
			t.Fatalf("got\n%swant\n%s", after, before)
		}
	})
}

func TestTheClientRewritesItsState(t *testing.T) {
	s, home := newSite(t, t.TempDir(), User)
	state := home + "/.claude.json"
	plan, err := s.Add(everything())
	put(t, state, "{\n  \"numStartups\": 1\n}", 0o600) // while the person is asked
	check(t, s.carryOut(plan, err))
	if got := gjson.Get(text(t, state), `[numStartups,mcpServers.carryover.args]`).Raw; got != `[1,["mcp"]]` {
		t.Errorf("got %s", got)
	}
	put(t, state, `{"mcpServers":{"carryover":{"type":"stdio","command":"/old/carryover","args":["mcp"],"env":{"A":"b"}}},"numStartups":2}`, 0o600)
	check(t, s.carryOut(s.Add(everything())))
	if got := gjson.Get(text(t, state), `mcpServers.carryover.[command,env.A]`).Raw; got != `["/bin/carryover","b"]` {
		t.Errorf("got %s", got)
	}
	check(t, s.carryOut(s.Remove()))
	if got := text(t, state); got != `{"numStartups":2}` {
		t.Errorf("got %s", got)
	}
}

func TestAnotherServerOfThatNameIsNeitherTouchedNorAllowed(t *testing.T) {
	s, home := newSite(t, t.TempDir(), User)
	const theirs = `{"mcpServers":{"carryover":{"command":"npx","args":["leave-balance"]}}}`
	put(t, home+"/.claude.json", theirs, 0o600)
	plan, err := s.Add(everything())
	check(t, s.carryOut(plan, err))
	if plan.Tools || len(plan.Remarks) != 1 || strings.Contains(text(t, s.Settings()), "mcp__") {
		t.Errorf("got %+v", plan.Remarks)
	}
	check(t, s.carryOut(s.Remove()))
	if got := text(t, home+"/.claude.json"); got != theirs {
		t.Errorf("got %s", got)
	}
}

func TestWrongTypesAreRefusedWithTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{".claude/settings.json", "{\n\"permissions\": {\"allow\": \"Read\"}}", `settings.json:2:26: "allow" is not a list`},
		{".claude.json", `{"mcpServers": []}`, `.claude.json:1:16: "mcpServers" is not an object`},
		{".claude.json", `{"mcpServers": {`, `.claude.json:1:17: the file ends`},
	} {
		s, home := newSite(t, t.TempDir(), User)
		put(t, filepath.Join(home, c[0]), c[1], 0o600)
		if _, err := s.Add(everything()); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
		check(t, s.carryOut(s.Add(Options{})))
	}
}

func TestTheLocalScopeLeavesGitNothingToAdd(t *testing.T) {
	s, home := newSite(t, t.TempDir(), Local)
	shop := s.WorkDir
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = shop, []string{"HOME=" + home}
		out, err := cmd.CombinedOutput()
		check(t, err)
		return string(out)
	}
	git("init", "-q")
	put(t, shop+"/.git/info/exclude", "*.swp", 0o644)
	put(t, shop+"/cart/total.go", "", 0o644)
	before := snapshot(t, home)

	// An install at the root, and one that an older release put in a subfolder.
	s.WorkDir = shop + "/cart"
	check(t, s.carryOut(s.Add(everything())))
	if s.Settings() != shop+"/.claude/settings.local.json" || !slices.Equal(Find(s.Dir, s.WorkDir, s.Binary).Scopes, []Scope{Local}) {
		t.Errorf("the hooks are in %s", s.Settings())
	}
	older := s.file(Local.Settings(s.Dir, s.WorkDir)).Setup
	check(t, older.do(older.register, older.AddSkill))
	check(t, s.carryOut(s.Add(Options{})))
	check(t, s.carryOut(s.Add(everything())))
	if got := git("add", "--dry-run", "--all"); got != "add 'cart/total.go'\n" {
		t.Errorf("git would %s", got)
	}
	check(t, s.carryOut(s.Remove()))
	if after := snapshot(t, home); after != before {
		t.Errorf("got\n%swant\n%s", after, before)
	}
}

func TestTheCopiesOfAKilledRunAreRemoved(t *testing.T) {
	for _, step := range []string{"write", "rename"} {
		for _, next := range []func(Site) (Plan, error){Site.Remove, func(s Site) (Plan, error) { return s.Add(Options{}) }} {
			s, _ := newSite(t, t.TempDir(), User)
			put(t, s.Settings(), `{"env":{"A":"b"}}`, 0o600)
			put(t, s.Dir+"/.tmp-7", "another program's", 0o600)
			killed := s
			killed.Store.Fault = func(at, path string) error {
				if at == step && path == s.Settings() {
					panic("killed") // unlike an error, it skips the cleaning up
				}
				return nil
			}
			func() {
				defer func() { _ = recover() }()
				check(t, errors.Join(killed.carryOut(killed.Add(Options{})), errors.New("it was not killed")))
			}()
			if left := temporaries(s.Dir); len(left) != 2 {
				t.Fatalf("the kill left %v", left)
			}
			check(t, s.carryOut(next(s)))
			if left := temporaries(s.Dir); !slices.Equal(left, []string{s.Dir + "/.tmp-7"}) {
				t.Errorf("after a kill at %s: %v", step, left)
			}
		}
	}
}

func TestRemovalThroughAnotherSpellingOfThePath(t *testing.T) {
	s, home := newSite(t, t.TempDir(), Project)
	check(t, os.Symlink("shop", home+"/link"))
	before := snapshot(t, home)
	check(t, s.carryOut(s.Add(everything())))
	s.WorkDir = home + "/link"
	check(t, s.carryOut(s.Remove()))
	if after := snapshot(t, home); after != before {
		t.Errorf("got\n%swant\n%s", after, before)
	}
}

func TestVersioned(t *testing.T) {
	for binary, want := range map[string]string{
		"/home/dev/.local/share/mise/installs/go/1.26.7/bin/carryover": "/home/dev/.local/share/mise/installs/go/1.26.7",
		"/home/dev/.gvm/pkgsets/go1.26/global/bin/carryover":           "/home/dev/.gvm/pkgsets/go1.26",
		"/opt/homebrew/Cellar/carryover/0.2.0_1/bin/carryover":         "/opt/homebrew/Cellar/carryover/0.2.0_1",
		"/nix/store/abc-carryover-0.2/bin/carryover":                   "/nix/store/abc-carryover-0.2",
		"/home/dev2.0/go/bin/carryover":                                "",
		"/run/user/1000/carryover":                                     "",
	} {
		if got := Versioned(binary); got != want {
			t.Errorf("Versioned(%s) = %q", binary, got)
		}
	}
}
