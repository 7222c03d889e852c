package install

import "path/filepath"

// Scope says whom a settings file is for.
type Scope string

// The scopes, from the weakest to the strongest.
const (
	User    Scope = "user"    // every project
	Project Scope = "project" // one project, shared through its repository
	Local   Scope = "local"   // one project, on this machine
)

// Settings returns the path of the scope's file, given Claude Code's own
// folder and the folder that it is started in.
func (s Scope) Settings(claudeDir, workDir string) string {
	switch s {
	case Project:
		return filepath.Join(workDir, ".claude", "settings.json")
	case Local:
		return filepath.Join(workDir, ".claude", "settings.local.json")
	}
	return filepath.Join(claudeDir, "settings.json")
}
