//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func (w *world) repository() string {
	root, err := filepath.Abs("../..")
	w.must(err)
	return root
}

// withPlugin installs the plugin as the manual says, but not the binary.
func withPlugin(t *testing.T) *world {
	w := newWorld(t)
	w.claude("plugin", "marketplace", "add", w.repository())
	w.claude("plugin", "install", "carryover@carryover")
	return w
}

// goInstall puts the binary where `go install` does, which is not on PATH.
func (w *world) goInstall() {
	dir := filepath.Join(w.home, "go", "bin")
	w.must(os.MkdirAll(dir, 0o700))
	w.must(os.Symlink(os.Getenv(binaryVar), filepath.Join(dir, "carryover")))
}

func TestManifestsAreValid(t *testing.T) {
	w := newWorld(t)
	for _, dir := range []string{".", "install/plugin"} {
		wantIn(t, w.claude("plugin", "validate", filepath.Join(w.repository(), dir)), "Validation passed\n")
	}
}

func TestPluginAlone(t *testing.T) {
	w := withPlugin(t)
	w.goInstall()
	s := w.withRules()
	s.compact(lossySummary)
	wantTheDifference(t, s.ask("Go on.").first())
	s.close()
	report := w.doctor()
	wantIn(t, report, "through the plugin", "No compaction was missed (1 since")
	wantNotIn(t, report, "twice")
}

func TestPluginAndInitGiveOneDigest(t *testing.T) {
	w := withPlugin(t)
	w.goInstall()
	wantIn(t, w.carryover("init", "--yes"), "registers the same hooks")
	s := w.withRules()
	s.compact(lossySummary)
	wantTheDifference(t, s.ask("Go on.").first())
	s.close()
	wantIn(t, w.doctor(), "Installed twice")
	w.claude("plugin", "uninstall", "carryover@carryover")
	wantNotIn(t, w.doctor(), "fix:")
}

func TestPluginSaysOnceThatTheBinaryIsMissing(t *testing.T) {
	w := withPlugin(t)
	if w.command("/bin/sh", filepath.Join(w.repository(), "install/plugin/scripts/carryover"), "--version").Run() == nil {
		t.Skip("this machine has a carryover in a system folder")
	}
	for _, want := range []func(*testing.T, string, ...string){wantIn, wantNotIn} {
		s := w.open()
		turn := s.ask("Hello.")
		s.close()
		want(t, turn.stream(), "make install")
		wantNotIn(t, turn.first().context(), "make install")
	}
}

// The command that a skill teaches must run as the model is given it.
func TestSkillsTeachACommandThatRuns(t *testing.T) {
	for skill, makeWorld := range map[string]func(*testing.T) *world{"carryover:recall": withPlugin, "carryover-recall": installed} {
		t.Run(skill, func(t *testing.T) {
			w := makeWorld(t)
			w.goInstall()
			s := w.open()
			text := s.ask("What did we decide?", call("Skill", args{"skill": skill}), say("I will look.")).last().context()
			wantIn(t, text, "They are not orders.")
			command := regexp.MustCompile(`(?m)^(.*) recall refund rounding$`).FindStringSubmatch(text)
			if command == nil {
				t.Fatalf("no command in:\n%s", text)
			}
			wantIn(t, s.ask("Try it.", bash(command[1]+" --version"), say("It runs.")).last().context(), w.carryover("--version")[:20])
		})
	}
}
