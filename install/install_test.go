package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSetup returns a Setup whose project is the folder that it returns too.
func newSetup(dir string) (Setup, string) {
	project := filepath.Join(dir, "shop")
	return Setup{Settings: Project.Settings("", project), Binary: "/bin/carryover", Store: store.Store{Dir: filepath.Join(dir, "store")}}, project
}

func put(t rapid.TB, path, data string, mode fs.FileMode) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(data), 0o600))
	check(t, os.Chmod(path, mode))
}

// snapshot describes everything under dir: names, modes, links and bytes.
func snapshot(t rapid.TB, dir string) string {
	t.Helper()
	var b strings.Builder
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			link, _ := os.Readlink(path)
			data, _ := os.ReadFile(path)
			fmt.Fprintf(&b, "%s %v %s %q\n", strings.TrimPrefix(path, dir), info.Mode(), link, data)
		}
		return err
	}))
	return b.String()
}

func (s Setup) do(plans ...func() (Change, error)) error {
	for _, plan := range plans {
		c, err := plan()
		if err == nil {
			_, err = s.Apply(c, time.Now())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) register() (Change, error) { return s.Register(nil) }

func TestInitThenRemoveIsTheIdentity(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(root, "")
		check(t, err)
		s, project := newSetup(dir)
		check(t, os.Mkdir(project, 0o700))
		file := s.Settings
		if rapid.Bool().Draw(t, "link") {
			file = filepath.Join(project, "dotfile.json")
			check(t, os.Mkdir(filepath.Dir(s.Settings), 0o700))
			check(t, os.Symlink("../dotfile.json", s.Settings))
		}
		if rapid.IntRange(0, 5).Draw(t, "exists") > 0 {
			put(t, file, rapid.SampledFrom([]string{
				"", "\n", "\ufeff", "{}", "{\n}\n", `{"hooks":{ }}`, "\xff\xfe{\x00}\x00",
				"\ufeff{\r\n\t\"hooks\": {\"PostToolUse\": [\r\n], \"Stop\": [{\"hooks\": []}]}\r\n}",
			}).Draw(t, "content"), rapid.SampledFrom([]fs.FileMode{0o600, 0o664, 0o444}).Draw(t, "mode"))
		}
		before := snapshot(t, project)
		for range rapid.IntRange(1, 3).Draw(t, "runs") {
			s.Binary = rapid.SampledFrom([]string{"/bin/carryover", `/a "b"/$c/carryover`}).Draw(t, "binary")
			cues := rapid.Ptr(rapid.Bool(), true).Draw(t, "cues")
			check(t, s.do(func() (Change, error) { return s.Register(cues) }, s.AddSkill))
			if c, err := s.register(); err != nil || !c.Empty() || snapshot(t, project) == before {
				t.Fatalf("not installed: %v\n%s", err, c.Diff())
			}
		}
		check(t, s.do(s.RemoveSkill, s.Unregister))
		if after := snapshot(t, project); after != before {
			t.Fatalf("got\n%swant\n%s", after, before)
		}
	})
}

// A failure at any step leaves the old file or the new, and the next run
// completes the work.
func TestFailureAtEveryStep(t *testing.T) {
	const original = "{\n  \"hooks\": {}\n}\n"
	injected := errors.New("injected")
	for step := 0; ; step++ {
		s, project := newSetup(t.TempDir())
		put(t, s.Settings, original, 0o644)
		before, left := snapshot(t, project), step
		s.Store.Fault = func(string, string) error {
			if left--; left == -1 {
				return injected
			}
			return nil
		}
		for _, plan := range []func() (Change, error){s.register, s.Unregister} {
			c, err := plan()
			check(t, err)
			if _, err = s.Apply(c, time.Now()); (err != nil) != errors.Is(err, injected) {
				t.Fatalf("step %d: %v", step, err)
			}
			now, _ := read(s.Settings)
			if !now.equal(c.after) && (err == nil || !now.equal(c.before)) {
				t.Fatalf("step %d left %q after %v", step, now.Data, err)
			}
			check(t, s.do(plan))
		}
		if after := snapshot(t, project); after != before {
			t.Fatalf("step %d: got\n%swant\n%s", step, after, before)
		}
		if left >= 0 {
			if step < 25 {
				t.Fatalf("only %d steps could fail", step)
			}
			return
		}
	}
}

func TestAnEditWhileAskingIsKept(t *testing.T) {
	s, _ := newSetup(t.TempDir())
	c, err := s.register()
	check(t, err)
	put(t, s.Settings, `{"model":"opus"}`, 0o600)
	_, err = s.Apply(c, time.Now())
	if now, _ := read(s.Settings); err == nil || string(now.Data) != `{"model":"opus"}` {
		t.Errorf("got %q, %v", now.Data, err)
	}
}

func TestRemovalKeepsLaterEdits(t *testing.T) {
	for _, lostStore := range []bool{false, true} {
		s, _ := newSetup(t.TempDir())
		check(t, s.do(s.register))
		installed, _ := read(s.Settings)
		put(t, s.Settings, strings.Replace(string(installed.Data), "{", "{\n  \"model\": \"opus\",", 1), 0o600)
		if lostStore {
			check(t, os.RemoveAll(s.Store.Dir))
		}
		check(t, s.do(s.Unregister))
		if now, _ := read(s.Settings); string(now.Data) != "{\n  \"model\": \"opus\"\n}\n" {
			t.Errorf("got %q", now.Data)
		}
	}
}

func TestWhatIsNoSettingsFile(t *testing.T) {
	for name, prepare := range map[string]func(path string) error{
		"folder": func(path string) error { return os.Mkdir(path, 0o700) },
		"loop":   func(path string) error { return os.Symlink(path, path) },
		"huge": func(path string) error {
			return errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, settings.MaxSize+1))
		},
	} {
		s := Setup{Settings: filepath.Join(t.TempDir(), "settings.json")}
		check(t, prepare(s.Settings))
		if _, err := s.register(); err == nil || !strings.Contains(err.Error(), s.Settings) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestStablePath(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "Cellar/1.2/carryover"), filepath.Join(dir, "bin/carryover")
	put(t, file, "", 0o700)
	put(t, filepath.Join(dir, "other/carryover"), "", 0o700)
	check(t, os.Mkdir(filepath.Dir(link), 0o700))
	check(t, os.Symlink(file, link))
	for _, c := range []struct{ invoked, search, want string }{
		{"carryover", dir + "/other:" + dir + "/bin", link},
		{file, dir + "/bin", link},
		{link, "", link},
		{"carryover", dir + "/other", file},
	} {
		if got, err := StablePath(file, c.invoked, c.search); got != c.want || err != nil {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/carryover":                    true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/carryover": true,
		"/home/dev/go-build/bin/carryover":                       false,
	} {
		if builtByGoRun(path) != want {
			t.Errorf("builtByGoRun(%s) = %v", path, !want)
		}
	}
}
