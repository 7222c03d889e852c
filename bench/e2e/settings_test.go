//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

func TestHooksInAProjectsSettings(t *testing.T) {
	for _, scope := range []string{"project", "local"} {
		t.Run(scope, func(t *testing.T) {
			w := newWorld(t)
			w.carryover("init", "--yes", "--scope", scope)
			s := w.withRules()
			s.compact(lossySummary)
			wantTheDifference(t, s.ask("Go on.").first())
		})
	}
}

func TestSettingsAsWindowsSavesThem(t *testing.T) {
	for name, content := range map[string]string{"Notepad": "\ufeff{\r\n}\r\n", "PowerShell": "\xff\xfe{\x00}\x00"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(filepath.Join(w.home, ".claude", "settings.json"), content)
			w.carryover("init", "--yes")
			s := w.withRules()
			s.compact(lossySummary)
			wantTheDifference(t, s.ask("Go on.").first())
		})
	}
}

// What doctor calls a switch must stop the hooks, and the miss must show.
func TestDoctorNamesWhatStoppedTheHooks(t *testing.T) {
	for name, turnOff := range map[string]func(*world){
		"disableAllHooks":    func(w *world) { w.write(".claude/settings.local.json", `{"disableAllHooks": true}`) },
		"CLAUDE_CODE_SIMPLE": func(w *world) { w.env = append(w.env, "CLAUDE_CODE_SIMPLE=1") },
	} {
		t.Run(name, func(t *testing.T) {
			w := installed(t)
			turnOff(w)
			s := w.withRules()
			s.compact(lossySummary)
			// With no hook to wait for, an old client can exit before it has written the boundary.
			wantNotIn(t, s.ask("Go on.", w.flushed(), say("Done.")).first().context(), digestMark)
			s.close()
			report, err := w.doctorCommand().Output()
			if err == nil {
				t.Error("doctor passed")
			}
			wantIn(t, string(report), "✗ switches  "+name, "No hook has fired, though", "Missed 1 of 1")
		})
	}
}
