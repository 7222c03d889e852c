package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

func (e *exam) checkGemini(ctx context.Context) {
	layers := e.checkHost(ctx, transcript.Gemini, "AfterAgent")
	if len(layers) == 0 {
		return
	}
	if on, from := settingIn(layers, "hooksConfig", "enabled"); on == "false" {
		e.fail("remove it from that file", "hooksConfig.enabled in %s turns every hook off.", from.path)
	}
	for _, l := range layers {
		disabled := func(h settings.Hook) bool {
			return slices.Contains(l.List("hooksConfig", "disabled"), cmp.Or(h.Field("name"), h.Command))
		}
		if slices.ContainsFunc(layers, func(in layer) bool { return slices.ContainsFunc(in.Hooks(e.Binary), disabled) }) {
			e.fail("start `gemini` and run /hooks enable-all", "hooksConfig.disabled in %s turns hooks of carryover's off.", l.path)
		}
	}
	e.checkGeminiServer(ctx, layers)
	// A project's own settings have no say in whether it is trusted.
	asks, _ := layers[0].Value("security", "folderTrust", "enabled")
	if asks == "false" && layers[0].scope == install.User || e.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		e.ok("Gemini CLI trusts every folder.")
		return
	}
	e.checkGeminiTrust()
}

func (e *exam) checkGeminiServer(ctx context.Context, layers []layer) {
	for _, l := range slices.Backward(layers) {
		if server, found := l.Server("mcpServers"); found {
			unallowed := settings.Tools()
			if trust, _ := l.Value("mcpServers", settings.ServerName, "trust"); trust == "true" {
				unallowed = nil
			}
			e.tryServer(ctx, server, l, unallowed)
			return
		}
	}
}

func (e *exam) checkGeminiTrust() {
	const fix = "start `gemini` here and trust the folder, or run /permissions in it"
	path := cmp.Or(e.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(e.site(transcript.Gemini, install.User).Dir, "trustedFolders.json"))
	rules, err := settings.LoadFor(transcript.Gemini, path)
	if err != nil {
		e.fail("mend it, or no folder is trusted", "%v", err)
		return
	}
	var longest, level string // the longest rule that covers the folder decides
	for _, rule := range rules.Keys() {
		dir := rule
		value, _ := rules.Value(rule)
		if value == "TRUST_PARENT" {
			dir = filepath.Dir(rule)
		}
		if len(rule) > len(longest) && isWithin(e.WorkDir, dir) {
			longest, level = rule, value
		}
	}
	switch level {
	case "TRUST_FOLDER", "TRUST_PARENT":
		e.ok("Gemini CLI trusts this folder.")
	case "":
		e.warn(fix, "Gemini CLI has not been told to trust this folder, and runs no hook here until it is.")
	default:
		e.fail(fix, "%s says not to trust this folder, so Gemini CLI runs no hook here.", path)
	}
}

// isWithin reports whether a folder is dir or lies below it, as the file system sees them.
func isWithin(folder, dir string) bool {
	if physical, err := filepath.EvalSymlinks(folder); err == nil {
		folder = physical
	}
	for ; !claudeconfig.SamePath(folder, dir); folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return false
		}
	}
	return true
}
