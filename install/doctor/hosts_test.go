package doctor

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
)

// only leaves the patient with one host, installed in a scope.
func (p *patient) only(host transcript.Host, scope install.Scope) install.Site {
	p.Home, p.Client = p.root, ""
	p.write("claude/settings.json", "")
	p.script("bin/carryover", `mkdir -p "$CARRYOVER_HOME/fired" && : >"$CARRYOVER_HOME/fired/$3-$4"`)
	site := install.Site{Host: host, Scope: scope, Dir: host.Dir(p.Home, p.Getenv), WorkDir: p.WorkDir, Binary: p.Binary, Store: p.Store}
	p.write(site.Settings(), string(site.Print(install.Options{})))
	p.must(site.MarkAdded(false))
	return site
}

func (p *patient) replace(path, old, with string) {
	data, err := os.ReadFile(path)
	p.must(err)
	p.write(path, strings.Replace(string(data), old, with, 1))
}

func TestCodex(t *testing.T) {
	// stop leaves one hook registered, and records a decision on it.
	stop := func(p *patient, decision string) {
		path := p.only(transcript.Codex, install.User).Settings()
		p.write(".codex/config.toml", fmt.Sprintf("[hooks.state.%q]\n%s\n", path+":stop:0:0", decision))
	}
	for _, c := range []struct {
		want    string
		prepare func(*patient)
	}{
		{"fail codex: You have not approved these hooks, so Codex does not run them: PostToolUse, PreCompact,", func(p *patient) { p.only(transcript.Codex, install.User) }},
		{"fail codex: These hooks have changed since you approved them, so Codex does not run them: Stop.", func(p *patient) { stop(p, `trusted_hash = "sha256:0"`) }},
		{"SessionStart, UserPromptSubmit. => start `codex` and approve them under /hooks\nok store", func(p *patient) { // Stop has run since
			stop(p, `trusted_hash = "sha256:0"`)
			p.must(journal.MarkFired(p.Store, "codex-Stop", time.Now().Add(time.Hour)))
		}},
		{"fail codex: These hooks are disabled", func(p *patient) { stop(p, "enabled = false") }},
		{"fail codex: features.hooks = false", func(p *patient) { stop(p, "[features]\nhooks = false") }},
		{"fail codex: ROOT/.codex/config.toml:2:", func(p *patient) { stop(p, "=") }},
		{"fail codex: Codex does not trust this project", func(p *patient) { p.only(transcript.Codex, install.Project) }},
		{"fail codex: You have not approved", func(p *patient) {
			p.only(transcript.Codex, install.Project)
			p.write(".codex/config.toml", fmt.Sprintf("projects.%q.trust_level = 'trusted'", p.WorkDir))
		}},
	} {
		p := newPatient(t)
		c.prepare(p)
		if report := strings.Join(p.report(), "\n"); !strings.Contains(report, c.want) {
			t.Errorf("no %q in:\n%s", c.want, report)
		}
	}
}

func TestGemini(t *testing.T) {
	const rules = ".gemini/trustedFolders.json"
	for _, c := range []struct {
		want    string
		prepare func(p *patient, settings string)
	}{
		{"ok gemini: Gemini CLI trusts this folder", func(*patient, string) {}},
		{"ok gemini: ROOT/bin/carryover runs", func(*patient, string) {}},
		{"Fired: AfterAgent just now.", func(p *patient, _ string) { p.must(journal.MarkFired(p.Store, "gemini-AfterAgent", p.Now)) }},
		{"warn gemini: Gemini CLI has not been told to trust", func(p *patient, _ string) { p.write(rules, `{"`+p.root+`/sho":"TRUST_FOLDER"}`) }},
		{"ok gemini: Gemini CLI trusts this folder", func(p *patient, _ string) { p.write(rules, `{"`+p.root+`/other":"TRUST_PARENT"}`) }},
		{"says not to trust this folder", func(p *patient, _ string) {
			p.write(rules, `{"`+p.WorkDir+`":"DO_NOT_TRUST","`+p.root+`":"TRUST_FOLDER"}`)
		}},
		{"ok gemini: Gemini CLI trusts every folder", func(p *patient, settings string) {
			p.write(rules, "")
			p.replace(settings, "{", `{"security":{"folderTrust":{"enabled":false}},`)
		}},
		{"fail gemini: hooksConfig.enabled in ROOT/shop/.gemini", func(p *patient, _ string) {
			p.write("shop/.gemini/settings.json", "{\"hooksConfig\":{\"enabled\":false} // for now\n}")
		}},
		{"fail gemini: hooksConfig.disabled", func(p *patient, settings string) {
			p.replace(settings, "{", `{"hooksConfig":{"disabled":["`+p.Binary+` hook --host gemini AfterAgent 2>/dev/null || true"]},`)
		}},
		{"fail gemini: Not registered: AfterAgent. => run `carryover init --host gemini`", func(p *patient, settings string) {
			p.replace(settings, "hook --host gemini AfterAgent", "watch")
		}},
		{"not as this release writes them: SessionStart", func(p *patient, settings string) { p.replace(settings, " 2>/dev/null || true", "") }},
		{"has not been named to init", func(p *patient, _ string) { p.must(os.RemoveAll(p.Store.Path("consent", "hosts"))) }},
		{"warn gemini: Gemini CLI was named, but no hook", func(p *patient, settings string) { p.write(settings, "") }},
		{"fail gemini: ROOT/bin/carryover cannot be run", func(p *patient, _ string) { p.must(os.Remove(p.Binary)) }},
	} {
		p := newPatient(t)
		site := p.only(transcript.Gemini, install.User)
		p.write(rules, `{"`+p.root+`":"TRUST_FOLDER"}`)
		c.prepare(p, site.Settings())
		p.expect(c.want)
	}
}
