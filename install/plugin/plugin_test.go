package plugin

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/testdata/sandbox"
)

var update = flag.Bool("update", false, "write hooks/hooks.json from the event table")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestHooksFollowTheEventTable(t *testing.T) {
	type hook struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
		Timeout int      `json:"timeout"`
	}
	type group struct {
		Matcher string `json:"matcher,omitempty"`
		Hooks   []hook `json:"hooks"`
	}
	groups := map[string][]group{}
	for _, e := range hooks.Events() {
		if !e.Cues {
			args := []string{"${CLAUDE_PLUGIN_ROOT}/scripts/carryover", "hook", e.Arg()}
			groups[e.Name] = append(groups[e.Name], group{e.Matcher, []hook{{"command", "/bin/sh", args, e.Timeout}}})
		}
	}
	want := append(must(json.MarshalIndent(map[string]map[string][]group{"hooks": groups}, "", "  ")), '\n')
	if *update {
		must(0, os.WriteFile("hooks/hooks.json", want, 0o644))
	}
	if got := must(os.ReadFile("hooks/hooks.json")); string(got) != string(want) {
		t.Errorf("hooks/hooks.json is out of step; run go test ./install/plugin -update. It should be:\n%s", want)
	}
}

// launch runs the launcher in home, without the folders of the whole system,
// where the real binary may be.
func launch(t *testing.T, home string, env []string, args ...string) (string, error) {
	t.Helper()
	tools := t.TempDir()
	for _, tool := range []string{"cat", "mkdir"} {
		must(0, os.Symlink(must(exec.LookPath(tool)), filepath.Join(tools, tool)))
	}
	script := strings.ReplaceAll(string(must(os.ReadFile("scripts/carryover"))), ":/", ":"+home+"/root/")
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "launcher"}, args...)...)
	cmd.Env = append(append(sandbox.Env(home), "PATH=.::"+tools+":"+home+"/on path"), env...)
	cmd.Dir, cmd.Stdin = home, strings.NewReader("payload")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func plant(dir string) {
	must(0, os.MkdirAll(dir, 0o700))
	must(0, os.Symlink("/bin/echo", filepath.Join(dir, "carryover")))
}

func TestLauncherFindsTheBinary(t *testing.T) {
	for _, folder := range []string{"on path", "go/bin", ".local/bin", "gobin", "gopath/bin", "root/opt/homebrew/bin"} {
		home := t.TempDir()
		plant(filepath.Join(home, folder))
		env := []string{"GOBIN=" + home + "/gobin", "GOPATH=" + home + "/gopath:" + home + "/second"}
		if out, err := launch(t, home, env, "hook", "Stop"); out != "hook Stop\n" || err != nil {
			t.Errorf("in %s: %q, %v", folder, out, err)
		}
	}
}

func TestLauncherSaysOnceThatTheBinaryIsMissing(t *testing.T) {
	home := t.TempDir()
	plant(home) // the working folder does not count
	for _, c := range []struct {
		event, env string
		speaks     bool
	}{
		{"Stop", "", false},
		{"SessionStart", "CARRYOVER_DISABLE=1", false},
		{"SessionStart", "", true},
		{"SessionStart", "", false},
	} {
		out, err := launch(t, home, strings.Fields(c.env), "hook", c.event)
		spoke := gjson.Valid(out) && strings.Contains(gjson.Get(out, "systemMessage").Str, "make install")
		if err != nil || spoke != c.speaks || !spoke && out != "" {
			t.Errorf("%+v: %q, %v", c, out, err)
		}
	}
	if out, err := launch(t, home, nil, "recall", "x"); err == nil || !strings.Contains(out, "make install") {
		t.Errorf("recall: %q, %v", out, err)
	}
}
