package doctor

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks"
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
	if value, source := e.variable("CARRYOVER_DISABLE"); hooks.IsOn(value) {
		e.fail("unset CARRYOVER_DISABLE there", "CARRYOVER_DISABLE=%s in %s silences carryover's hooks.", value, source)
	}
	if value, source := e.variable("CLAUDE_CODE_SIMPLE"); value == "1" {
		e.fail("unset CLAUDE_CODE_SIMPLE there", "CLAUDE_CODE_SIMPLE=1 in %s turns hooks off, as --bare does.", source)
	}
	if dir, from := e.setting("env", "CARRYOVER_HOME"); dir != "" && filepath.Clean(dir) != filepath.Clean(e.Store.Dir) {
		e.warn("export the same CARRYOVER_HOME in your shell", "%s gives the hooks the store %s, but this report is of %s.", from.path, dir, e.Store.Dir)
	}
	if len(e.findings) == before {
		e.ok("No setting or variable turns hooks off.")
	}
}
