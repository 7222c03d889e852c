package install

import (
	"slices"
	"strings"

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
		path := scope.Settings(claudeDir, workDir)
		f, err := settings.Load(path)
		if err != nil || slices.Contains(seen, path) { // in the home folder, two scopes are one file
			continue
		}
		seen = append(seen, path)
		if len(f.Hooks(binary)) > 0 {
			found.Scopes = append(found.Scopes, scope)
		}
		for _, id := range f.Keys("enabledPlugins") {
			if !strings.HasPrefix(id, pluginName+"@") {
				continue
			}
			if on, _ := f.Value("enabledPlugins", id); on != "false" {
				found.Plugin = id
			} else if found.Plugin == id {
				found.Plugin = ""
			}
		}
	}
	return found
}
