package doctor

import (
	"context"
	"slices"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

// managed is the scope of an administrator's settings, which init never writes.
const managed install.Scope = "managed"

// ManagedDir returns where Claude Code looks for an administrator's settings.
func ManagedDir() string { return claudeconfig.ManagedDir() }

// layer is one settings file. If it cannot be read, it sets nothing.
type layer struct {
	*settings.File
	host  transcript.Host
	scope install.Scope
	path  string
	err   error
}

// readLayers returns the files that apply in the working folder, weakest first.
func readLayers(m Machine) []layer {
	var layers []layer
	add := func(scope install.Scope, path string) {
		if slices.ContainsFunc(layers, func(l layer) bool { return claudeconfig.SamePath(l.path, path) }) {
			return
		}
		f, err := settings.Load(path)
		if err != nil {
			f = new(settings.File)
		}
		layers = append(layers, layer{File: f, scope: scope, path: path, err: err})
	}
	for _, scope := range []install.Scope{install.User, install.Project, install.Local} {
		for _, path := range scope.Files(m.ClaudeDir, m.WorkDir) {
			add(scope, path)
		}
	}
	for _, path := range claudeconfig.ManagedFiles(m.ManagedDir) {
		add(managed, path)
	}
	return layers
}

// setting returns the value that holds at a path of keys, and the file it is from.
func (e *exam) setting(path ...string) (value string, from layer) {
	return settingIn(e.layers, path...)
}

func settingIn(layers []layer, path ...string) (value string, from layer) {
	for _, l := range layers {
		if v, ok := l.Value(path...); ok {
			value, from = v, l
		}
	}
	return value, from
}

// variable returns the value that a variable will have for hooks, and its source.
func (e *exam) variable(name string) (value, source string) {
	if value, from := e.setting("env", name); from.path != "" {
		return value, from.path
	}
	return e.Getenv(name), "the environment"
}

// repair returns the fix for the entries in a file.
func (l layer) repair() string {
	if l.scope == managed {
		return "give your administrator what `carryover init --print` prints"
	}
	command := "carryover init"
	if l.host != transcript.ClaudeCode {
		command += " --host " + l.host.String()
	}
	if l.scope != install.User {
		command += " --scope " + string(l.scope)
	}
	return "run `" + command + "`"
}

func (e *exam) checkSettings(context.Context) {
	for _, l := range e.layers {
		if l.err != nil {
			e.fail(hintOf(l.err, "make it a file that you can read"), "%v", l.err)
		}
	}
}
