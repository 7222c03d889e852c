package doctor

import (
	"context"
	"path/filepath"
	"slices"
)

func (e *exam) checkSwitches(context.Context) {
	before := len(e.findings)
	// An administrator's own hooks and plugins pass the switches of others.
	_, enabledBy := e.setting("enabledPlugins", e.found.Plugin)
	exempt := e.found.Plugin != "" && enabledBy.scope == managed ||
		slices.ContainsFunc(e.registered(), func(l layer) bool { return l.scope == managed })

	if off, from := e.setting("disableAllHooks"); off == "true" && (from.scope == managed || !exempt) {
		e.fail("remove disableAllHooks from that file", "disableAllHooks in %s turns every hook off.", from.path)
	}
	if only, from := e.setting("allowManagedHooksOnly"); only == "true" && from.scope == managed && !exempt {
		e.fail(from.repair(), "allowManagedHooksOnly in %s turns off all hooks but the administrator's.", from.path)
	}
	for _, v := range []struct{ name, effect string }{
		{"CARRYOVER_DISABLE", "silences carryover's hooks"},
		{"CLAUDE_CODE_SIMPLE", "turns hooks off, as --bare does"},
	} {
		if value, source := e.variable(v.name); value == "1" {
			e.fail("unset "+v.name+" there", "%s=1 in %s %s.", v.name, source, v.effect)
		}
	}
	if dir, from := e.setting("env", "CARRYOVER_HOME"); dir != "" && filepath.Clean(dir) != filepath.Clean(e.Store.Dir) {
		e.warn("export the same CARRYOVER_HOME in your shell", "%s gives the hooks the store %s, but this report is of %s.", from.path, dir, e.Store.Dir)
	}
	if len(e.findings) == before {
		e.ok("No setting or variable turns hooks off.")
	}
}
