package hooks

import (
	"testing"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/testdata/sandbox"
)

func TestHasTools(t *testing.T) {
	here := t.TempDir()
	h := &hook{Env: Env{Store: sandbox.Store(t), ClaudeDir: "/profile"}, payload: payload{cwd: here}}
	for _, step := range []struct {
		install          string
		registered, want bool
	}{
		{claudeconfig.UserFile("/another/profile"), true, false},
		{claudeconfig.ProjectFile("/another/project"), true, false},
		{claudeconfig.UserFile("/profile"), true, true},
		{claudeconfig.ProjectFile(here), false, true},
		{claudeconfig.UserFile("/profile"), false, false},
		{claudeconfig.ProjectFile(here), true, true},
		{claudeconfig.ProjectFile(here), false, false},
	} {
		if err := MarkTools(h.Store, step.install, step.registered); err != nil || h.hasTools() != step.want {
			t.Errorf("after %+v: %v, %v", step, h.hasTools(), err)
		}
	}
	if h.Environ = []string{"CARRYOVER_TOOLS=1"}; !h.hasTools() {
		t.Error("the plugin's word is not taken")
	}
}
