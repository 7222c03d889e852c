package install

import "github.com/carryover/carryover/hooks/claudeconfig"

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
func (s Scope) Settings(claudeDir, workDir string) string { return s.Files(claudeDir, workDir)[0] }

// Files returns all that the client reads for the scope, weakest first. Below
// the root of a repository, the local scope has the root's file too.
func (s Scope) Files(claudeDir, workDir string) []string {
	switch s {
	case Project:
		return []string{claudeconfig.ProjectFile(workDir)}
	case Local:
		return claudeconfig.LocalFiles(claudeDir, workDir)
	}
	return []string{claudeconfig.UserFile(claudeDir)}
}
