package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/settings"
)

// registered returns the files that hold a hook of carryover's.
func (e *exam) registered() []layer {
	return slices.DeleteFunc(slices.Clone(e.layers), func(l layer) bool { return len(l.Hooks(e.Binary)) == 0 })
}

func (e *exam) installed() bool { return e.found.Plugin != "" || len(e.registered()) > 0 }

// serves reports whether a hook for the event is registered in any settings.
func (e *exam) serves(event hooks.Event) bool {
	return slices.ContainsFunc(e.layers, func(l layer) bool {
		return slices.ContainsFunc(l.Hooks(e.Binary), func(h settings.Hook) bool { return h.Serves(event) })
	})
}

func (e *exam) checkHooks(context.Context) {
	if !e.installed() {
		e.fail("run `carryover init`", "No hook is registered.")
		return
	}
	var places, missing []string
	files := e.registered()
	for _, l := range files {
		places = append(places, "in "+l.path)
		e.checkEntries(l)
	}
	if e.found.Plugin != "" {
		places = append(places, "through the plugin "+e.found.Plugin)
	}
	for _, event := range hooks.Events() {
		if !event.Cues && e.found.Plugin == "" && !e.serves(event) {
			missing = append(missing, event.Name)
		}
	}
	switch {
	case len(missing) > 0:
		e.fail(files[0].repair(), "Not registered: %s.", strings.Join(missing, ", "))
	case len(places) == 1:
		e.ok("Registered %s.", places[0])
	default:
		fix := "remove one: `carryover init --remove --scope " + string(files[len(files)-1].scope) + "`"
		if e.found.Plugin != "" {
			fix = "remove one: `claude plugin uninstall " + e.found.Plugin + "`"
		}
		e.warn(fix, "Installed twice: %s. There is still one digest, but each hook may run twice.", strings.Join(places, " and "))
	}
}

func (e *exam) checkEntries(l layer) {
	var stale, seen []string
	for _, h := range l.Hooks(e.Binary) {
		if !slices.ContainsFunc(hooks.Events(), h.Current) || slices.Contains(seen, h.Event) {
			stale = append(stale, h.Event)
		}
		seen = append(seen, h.Event)
	}
	if len(stale) > 0 {
		e.warn(l.repair(), "Entries in %s are repeated, or not as this release writes them: %s.", l.path, strings.Join(slices.Compact(stale), ", "))
	}
}
