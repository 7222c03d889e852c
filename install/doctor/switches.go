package doctor

import (
	"context"
	"slices"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/claudeconfig"
)

func (e *exam) checkSwitches(context.Context) {
	before := len(e.findings)
	// An administrator's own hooks and plugins pass the switches of others.
	_, enabledBy := e.setting("enabledPlugins", e.found.Plugin)
	managedHooks := slices.ContainsFunc(e.registered(), func(l layer) bool { return l.scope == managed })
	exempt := managedHooks || e.found.Plugin != "" && enabledBy.scope == managed

	if value, source := e.variable("CARRYOVER_DISABLE"); hooks.IsOn(value) {
		e.fail("unset CARRYOVER_DISABLE there", "CARRYOVER_DISABLE=%s in %s silences carryover's hooks.", value, source)
	}
	if e.withoutClaude() {
		return
	}
	if off, from := e.setting("disableAllHooks"); off == "true" && (from.scope == managed || !exempt) {
		e.fail("remove disableAllHooks from that file", "disableAllHooks in %s turns every hook off.", from.path)
	}
	if only, from := e.setting("allowManagedHooksOnly"); only == "true" && from.scope == managed && !exempt {
		e.fail(from.repair(), "allowManagedHooksOnly in %s turns off all hooks but the administrator's.", from.path)
	}
	if from, ok := e.pluginsOnly("hooks"); ok && !exempt && e.found.Plugin == "" {
		e.fail("install the plugin, or "+from.repair(), "strictPluginOnlyCustomization in %s turns off the hooks in your own settings.", from.path)
	}
	if value, source := e.variable("CLAUDE_CODE_SIMPLE"); claudeconfig.IsTrue(value) {
		e.fail("unset CLAUDE_CODE_SIMPLE there", "CLAUDE_CODE_SIMPLE=%s in %s turns hooks off, as --bare does.", value, source)
	}
	if value, source := e.variable("CLAUDE_CODE_SAFE_MODE"); claudeconfig.IsTrue(value) && !managedHooks {
		e.fail("unset CLAUDE_CODE_SAFE_MODE there", "CLAUDE_CODE_SAFE_MODE=%s in %s turns hooks off, as --safe-mode does.", value, source)
	}
	if dir, from := e.setting("env", "CARRYOVER_HOME"); dir != "" && !claudeconfig.SamePath(dir, e.Store.Dir) {
		e.warn("export the same CARRYOVER_HOME in your shell", "%s gives the hooks the store %s, but this report is of %s.", from.path, dir, e.Store.Dir)
	}
	if len(e.findings) == before {
		e.ok("No setting or variable turns hooks off.")
	}
}

// pluginsOnly reports whether an administrator lets only plugins bring "hooks",
// "mcp" or "skills", and in which file. The setting is true, or a list of those.
func (e *exam) pluginsOnly(kind string) (layer, bool) {
	const key = "strictPluginOnlyCustomization"
	for _, l := range e.layers {
		if value, _ := l.Value(key); l.scope == managed && (slices.Contains(l.List(key), kind) || value == "true") {
			return l, true
		}
	}
	return layer{}, false
}
