package hooks

import "testing"

func TestIsHeadless(t *testing.T) {
	for env, want := range map[[2]string]bool{
		{"1", "cli"}: false, {"", "cli"}: false, {"", "claude-vscode"}: false, {"", ""}: false, {"1", "sdk-ts"}: false,
		{"0", "sdk-cli"}: true, {"0", "cli"}: true, {"", "sdk-cli"}: true, {"", "sdk-py"}: true, {"", "claude-code-github-action"}: true,
	} {
		if claudeIsHeadless(env[0], env[1]) != want {
			t.Errorf("%q: want %v", env, want)
		}
	}
}
