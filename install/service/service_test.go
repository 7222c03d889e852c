package service

import (
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/sandbox"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awkward returns a Service whose paths hold what each format must escape.
func awkward(t *testing.T, m Manager) Service {
	home := filepath.Join(t.TempDir(), "a $b 100%h & <é>")
	s := Service{Manager: m, Home: home, Binary: filepath.Join(home, "carryover"), ClaudeDir: home + `/"c"\`, StoreDir: home + "/s", CodexHome: home + "/x"}
	check(t, os.Mkdir(home, 0o700))
	check(t, os.Symlink("/bin/sh", s.Binary))
	return s
}

// fakeManagers leaves nothing on PATH but managers that run script, and returns
// a function that gives the calls made since it was last asked.
func fakeManagers(t *testing.T, script string) func() string {
	dir := t.TempDir()
	log := filepath.Join(dir, "calls")
	for _, name := range []string{"systemctl", "launchctl"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$*\" >>"+log+"\n"+script), 0o700))
	}
	t.Setenv("PATH", dir)
	return func() string {
		calls, _ := os.ReadFile(log)
		check(t, os.RemoveAll(log))
		return string(calls)
	}
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	s := awkward(t, Systemd)
	verify := func() (string, error) {
		text, err := s.Text()
		check(t, err)
		path := filepath.Join(t.TempDir(), unitName)
		check(t, os.WriteFile(path, []byte(text), 0o644))
		cmd := exec.Command("systemd-analyze", "--user", "verify", path)
		cmd.Env = append(sandbox.Env(s.Home), "XDG_RUNTIME_DIR="+t.TempDir())
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := verify(); err != nil || strings.Contains(out, unitName) {
		t.Errorf("%v\n%s", err, out)
	}
	s.Binary += "-gone"
	if out, _ := verify(); !strings.Contains(out, s.Binary) {
		t.Errorf("a missing binary was not noticed by its path:\n%s", out)
	}
}

func TestAgentHoldsThePaths(t *testing.T) {
	s := awkward(t, Launchd)
	text, err := s.Text()
	check(t, err)
	var plist struct {
		Command   []string `xml:"dict>array>string"`
		Variables []string `xml:"dict>dict>string"`
	}
	check(t, xml.Unmarshal([]byte(text), &plist))
	if !slices.Equal(plist.Command, []string{s.Binary, "watch"}) || !slices.Equal(plist.Variables, []string{s.ClaudeDir, s.StoreDir, s.CodexHome}) {
		t.Errorf("got %q", plist)
	}
}

func TestPathsThatCannotBeWritten(t *testing.T) {
	for _, binary := range []string{"carryover", "/a\nExecStartPre=/b", "/it's/carryover"} {
		if text, err := (Service{Manager: Systemd, Binary: binary, ClaudeDir: "/c", StoreDir: "/s"}).Text(); err == nil {
			t.Errorf("%q gave:\n%s", binary, text)
		}
	}
}

func TestInstallAndRemove(t *testing.T) {
	calls := fakeManagers(t, `test "$*" != "print `+domain()+"/"+label+`"`) // no agent is loaded
	for manager, want := range map[Manager][2]string{
		Systemd: {
			"--user show-environment\n--user daemon-reload\n--user enable carryover.service\n--user restart carryover.service\n",
			"--user show-environment\n--user disable --now carryover.service\n--user daemon-reload\n",
		},
		Launchd: {
			"print GUI\nbootout GUI/carryover.watch\nprint GUI/carryover.watch\nbootstrap GUI FILE\n",
			"print GUI\nbootout GUI/carryover.watch\nprint GUI/carryover.watch\n",
		},
	} {
		s := awkward(t, manager)
		for i, step := range []func() error{s.Install, s.Remove} {
			check(t, step())
			if got := strings.NewReplacer(domain(), "GUI", s.Path(), "FILE").Replace(calls()); got != want[i] || s.Installed() != (i == 0) {
				t.Errorf("%s, step %d: installed is %v after\n%s", manager, i, s.Installed(), got)
			}
		}
	}
}

func TestWithoutAManager(t *testing.T) {
	s := awkward(t, Systemd)
	fakeManagers(t, "echo no bus; exit 1")
	if err := s.Install(); !errors.Is(err, ErrNoManager) || !strings.Contains(err.Error(), "no bus") || s.Installed() {
		t.Errorf("Install: %v", err)
	}
	if err := (Service{Manager: Systemd, Binary: `C:\bin\carryover.exe`}).Install(); !errors.Is(err, ErrNoManager) {
		t.Errorf("on Windows: %v", err)
	}
	fakeManagers(t, "")
	check(t, s.Install())
	t.Setenv("PATH", "")
	if err := s.Remove(); err != nil || s.Installed() {
		t.Errorf("Remove: %v", err)
	}
}

func TestBootstrapWaitsForBootout(t *testing.T) {
	// This launchd lets go of the agent only after it has been asked about it twice.
	state := filepath.Join(t.TempDir(), "asked")
	fakeManagers(t, `case "$*" in
"print "*`+label+`) test -e `+state+`2 && exit 113; test -e `+state+` && : >`+state+`2; : >`+state+` ;;
bootstrap*) test -e `+state+`2 || { echo "Bootstrap failed: 5: Input/output error"; exit 5; } ;;
esac`)
	check(t, awkward(t, Launchd).Install())

	fakeManagers(t, "") // and this one never does
	if err := unload(func(time.Duration) {}); err == nil || !strings.Contains(err.Error(), "has not stopped") {
		t.Errorf("got %v", err)
	}
}
