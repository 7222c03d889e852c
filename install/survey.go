package install

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install/internal/settings"
)

// pluginName is the plugin's name in its manifest.
const pluginName = "carryover"

// Found is where carryover is installed, as seen from one working folder.
type Found struct {
	Scopes []Scope // those whose settings hold a hook
	Plugin string  // the plugin's id, if it is enabled
}

// Any reports whether carryover is installed in any way.
func (f Found) Any() bool { return len(f.Scopes) > 0 || f.Plugin != "" }

// Find looks through the settings that Claude Code would read in workDir. Like
// the client, it passes over a file that cannot be read.
func Find(claudeDir, workDir, binary string) Found {
	var found Found
	var seen []string
	for _, scope := range []Scope{User, Project, Local} {
		for _, path := range scope.Files(claudeDir, workDir) {
			// In the home folder, two scopes are one file.
			again := slices.ContainsFunc(seen, func(other string) bool { return claudeconfig.SamePath(path, other) })
			if f, err := settings.Load(path); err == nil && !again {
				seen = append(seen, path)
				found.add(scope, f, binary)
			}
		}
	}
	return found
}

func (f *Found) add(scope Scope, file *settings.File, binary string) {
	if len(file.Hooks(binary)) > 0 && !slices.Contains(f.Scopes, scope) {
		f.Scopes = append(f.Scopes, scope)
	}
	for _, id := range file.Keys("enabledPlugins") {
		if !strings.HasPrefix(id, pluginName+"@") {
			continue
		}
		if on, _ := file.Value("enabledPlugins", id); on != "false" {
			f.Plugin = id
		} else if f.Plugin == id {
			f.Plugin = ""
		}
	}
}
