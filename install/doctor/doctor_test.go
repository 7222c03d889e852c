package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript"
)

// workingHook does what the probe asks of the real binary.
const workingHook = `mkdir -p "$CARRYOVER_HOME/fired" && : >"$CARRYOVER_HOME/fired/$2"`

// patient is a machine with a correct install that is a day old.
type patient struct {
	Machine
	t    *testing.T
	root string
	env  map[string]string
}

func newPatient(t *testing.T) *patient {
	root := t.TempDir()
	p := &patient{t: t, root: root, env: map[string]string{"PATH": "/usr/bin:/bin"}}
	p.Machine = Machine{
		Store: sandbox.Store(t), ClaudeDir: root + "/claude", ManagedDir: root + "/managed", WorkDir: root + "/shop",
		Binary: p.script("bin/carryover", workingHook), Client: p.script("bin/claude", "echo '2.1.139 (Claude Code)'"),
		Getenv: func(name string) string { return p.env[name] }, Now: time.Date(2025, 6, 2, 12, 0, 0, 0, time.UTC),
	}
	p.write("shop/.git/HEAD", "")
	p.register("claude/settings.json", p.Binary)
	p.must(journal.MarkInstalled(p.Store, p.Now.Add(-24*time.Hour)))
	return p
}

func (p *patient) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *patient) put(path, content string, mode fs.FileMode) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.root, path)
	}
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, []byte(content), mode))
	return path
}

func (p *patient) write(path, content string)      { p.put(path, content, 0o600) }
func (p *patient) script(path, body string) string { return p.put(path, "#!/bin/sh\n"+body, 0o700) }
func (p *patient) register(path, binary string)    { p.write(path, string(install.Block(binary, false))) }

func (p *patient) edit(old, with string) {
	p.write("claude/settings.json", strings.Replace(string(install.Block(p.Binary, false)), old, with, 1))
}

func (p *patient) server(path, command string) {
	p.StateDir = p.root
	p.write(path, `{"mcpServers":{"carryover":{"command":"`+command+`","args":["mcp"]}}}`)
}

func (p *patient) plugin(launcher string) {
	p.write("shop/.claude/settings.json", `{"enabledPlugins":{"carryover@a.b":true}}`)
	p.script("cache/scripts/carryover", launcher)
	p.write("claude/plugins/installed_plugins.json", `{"plugins":{"carryover@a.b":[{"installPath":"`+p.root+`/cache"}]}}`)
}

func (p *patient) fired(hoursAgo time.Duration) {
	p.must(journal.MarkFired(p.Store, "SessionStart", p.Now.Add(-hoursAgo*time.Hour)))
}

// session saves one that began some hours ago and, if work is given, did that.
func (p *patient) session(hoursAgo time.Duration, work func(*fake.Transcript)) {
	s := fake.New("5e551011-aaaa")
	s.Now = p.Now.Add(-hoursAgo * time.Hour)
	s.Turn("Add a coupon field.")
	if work != nil {
		work(s)
	}
	p.must(os.Chtimes(s.Save(p.t, p.ClaudeDir), s.Now, s.Now))
}

// compacted saves a session that compacted three hours ago.
func (p *patient) compacted(journaled journal.Kind, arrived bool) {
	p.session(4, func(s *fake.Transcript) {
		s.Now = s.Now.Add(50 * time.Minute)
		if s.Compact(fake.Vague); arrived {
			s.Inject("Read by " + journal.Mark("7f3a"))
		}
	})
	if journaled != "" {
		p.must(journal.Append(p.Store, journal.Entry{Kind: journaled, Session: "5e551011-aaaa"}))
	}
}

// firstRelease returns the settings that the first release wrote.
func firstRelease(binary string) string {
	f, _ := settings.ParseFor(transcript.ClaudeCode, "", nil)
	f.Sync(binary, []hooks.Event{
		{Name: "PreCompact", Timeout: 30}, {Name: "SubagentStop", Matcher: "^$", Timeout: 10}, {Name: "SessionStart", Timeout: 15},
		{Name: "Stop", Timeout: 10}, {Name: "SessionEnd", Timeout: 5},
	}, nil)
	return string(f.Bytes())
}

// report returns each finding as "status check: message => fix".
func (p *patient) report() (lines []string) {
	for _, f := range Run(p.t.Context(), p.Machine) {
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf("%s %s: %s => %s", f.Status, f.Check, f.Message, f.Fix), p.root, "ROOT"))
		if (f.Fix == "") != (f.Status == OK) {
			p.t.Errorf("a fix belongs to every fault, and to nothing else: %+v", f)
		}
	}
	return lines
}

// expect wants a finding that holds some text, and every other to be ok.
func (p *patient) expect(want string) {
	p.t.Helper()
	report := p.report()
	for _, line := range report {
		if !strings.Contains(line, want) && !strings.HasPrefix(line, "ok ") {
			p.t.Errorf("beside %q: %s", want, line)
		}
	}
	if all := strings.Join(report, "\n"); !strings.Contains(all, want) {
		p.t.Errorf("no %q in:\n%s", want, all)
	}
}

func TestFindings(t *testing.T) {
	const local, policy = "shop/.claude/settings.local.json", "managed/managed-settings.json"
	for _, c := range []struct {
		want    string // a part of "status check: message => fix"; any other finding must be ok
		prepare func(*patient)
	}{
		{"ok fired: No hook has fired yet", func(*patient) {}},
		{"fail settings: ROOT/" + local + ":1:7: trailing comma", func(p *patient) { p.write(local, `{"a":1,}`) }},

		{"names what is no folder here: ~/shpo.", func(p *patient) {
			p.env["HOME"] = p.root
			p.write(p.Store.Path("config.yaml"), "archive: {exclude: [~/shop, ~/shpo]}")
		}},

		{"fail hooks: No hook is registered", func(p *patient) { p.write("claude/settings.json", "") }},
		{"fail hooks: Not registered: Stop. => run `carryover init`", func(p *patient) { p.edit(`["hook", "Stop"]`, `["watch"]`) }},
		{"warn hooks: Entries in ROOT/claude/settings.json are repeated, or not as this release writes them: PreCompact", func(p *patient) { p.edit(`"timeout": 30`, `"timeout": 1`) }},
		{"warn hooks: The install is older than this release, which also needs: SubagentStop, UserPromptSubmit, PreToolUse, PostToolUse, PostToolUseFailure. => run `carryover init`", func(p *patient) {
			p.write("claude/settings.json", firstRelease(p.Binary))
		}},
		{"=> run `claude plugin update carryover@a.b`", func(p *patient) {
			p.write("claude/settings.json", "")
			p.plugin(workingHook)
			p.write("cache/hooks/hooks.json", firstRelease("/bin/sh"))
		}},
		{"ok hooks: Registered in", func(p *patient) { p.write("claude/settings.json", string(install.Block(p.Binary, true))) }},
		{"=> remove one: `carryover init --remove --scope local`", func(p *patient) { p.register(local, p.Binary) }},
		{"=> remove one: `claude plugin uninstall carryover@a.b`", func(p *patient) { p.plugin(workingHook) }},
		{"ok hooks: Registered in", func(p *patient) {
			p.plugin(workingHook)
			p.write(local, `{"enabledPlugins":{"carryover@a.b":false}}`)
		}},

		{"fail command: ROOT/gone/carryover cannot be run", func(p *patient) { p.register("claude/settings.json", p.root+"/gone/carryover") }},
		{"fail command: ROOT/bin/carryover does not work as a hook: exit status 2: boom.", func(p *patient) { p.script("bin/carryover", "echo boom >&2; exit 2") }},
		{"fail command: ROOT/bin/carryover does not work as a hook: no hook ran", func(p *patient) { p.script("bin/carryover", "") }},
		{"warn command: ROOT/old/carryover runs, but is not this binary", func(p *patient) { p.register("claude/settings.json", p.script("old/carryover", workingHook)) }},
		{"which is not this binary and was not tried", func(p *patient) {
			p.write("claude/settings.json", "")
			p.register(local, p.script("shop/carryover", "exit 1"))
		}},
		{"fail command: The plugin cannot run the binary", func(p *patient) { p.write("claude/settings.json", ""); p.plugin("") }},
		{"=> run `claude plugin install carryover@x`", func(p *patient) { p.write("claude/settings.json", `{"enabledPlugins":{"carryover@x":true}}`) }},

		{"warn mcp: The MCP server in ROOT/.claude.json does not work: it did not answer as an MCP server", func(p *patient) { p.server(".claude.json", p.Binary) }},
		{"warn mcp: The MCP server called carryover in ROOT/.claude.json is another program", func(p *patient) { p.server(".claude.json", "npx") }},
		{"warn mcp: ROOT/shop/.mcp.json names ./carryover, which is not this binary and was not tried", func(p *patient) { p.server("shop/.mcp.json", "./carryover") }},
		{"warn mcp: strictPluginOnlyCustomization", func(p *patient) {
			p.server(".claude.json", p.Binary)
			p.write(policy, `{"strictPluginOnlyCustomization":["mcp"]}`)
		}},
		{"allows the tools of an MCP server that is not registered", func(p *patient) { p.edit("{", `{"permissions":{"allow":["mcp__carryover__recall"]},`) }},

		{"fail switches: disableAllHooks in ROOT/" + local, func(p *patient) { p.write(local, `{"disableAllHooks":true}`) }},
		{"ok switches", func(p *patient) {
			p.edit("{", `{"disableAllHooks":true,"allowManagedHooksOnly":true,`)
			p.write(local, `{"disableAllHooks":false}`)
		}},
		{"fail switches: allowManagedHooksOnly", func(p *patient) { p.write("managed/managed-settings.d/10.json", `{"allowManagedHooksOnly":true}`) }},
		{"ok switches", func(p *patient) {
			p.write("claude/settings.json", `{"disableAllHooks":true}`)
			p.register("managed/managed-settings.json", p.Binary)
			p.write("managed/managed-settings.d/10.json", `{"allowManagedHooksOnly":true}`)
		}},
		{"fail switches: CARRYOVER_DISABLE=1 in ROOT/" + local, func(p *patient) { p.write(local, `{"env":{"CARRYOVER_DISABLE":"1"}}`) }},
		{"fail switches: CARRYOVER_DISABLE=true in the environment", func(p *patient) { p.env["CARRYOVER_DISABLE"] = "true" }},
		{"fail switches: CLAUDE_CODE_SIMPLE=1 in the environment", func(p *patient) { p.env["CLAUDE_CODE_SIMPLE"] = "1" }},
		{"fail switches: CLAUDE_CODE_SIMPLE=True in the environment", func(p *patient) { p.env["CLAUDE_CODE_SIMPLE"] = "True" }},
		{"fail switches: CLAUDE_CODE_SAFE_MODE=on in ROOT/" + local, func(p *patient) { p.write(local, `{"env":{"CLAUDE_CODE_SAFE_MODE":"on"}}`) }},
		{"ok switches", func(p *patient) { p.env["CLAUDE_CODE_SAFE_MODE"] = "0" }},
		{"fail switches: strictPluginOnlyCustomization", func(p *patient) { p.write(policy, `{"strictPluginOnlyCustomization":true}`) }},
		{"fail switches: strictPluginOnlyCustomization", func(p *patient) { p.write(policy, `{"strictPluginOnlyCustomization":["skills","hooks"]}`) }},
		{"ok switches", func(p *patient) {
			p.write(policy, `{"strictPluginOnlyCustomization":["agents"]}`)
			p.write(local, `{"strictPluginOnlyCustomization":true}`)
		}},
		{"ok switches", func(p *patient) {
			p.write("claude/settings.json", "")
			p.plugin(workingHook)
			p.write(policy, `{"strictPluginOnlyCustomization":true}`)
		}},
		{"ok switches", func(p *patient) { // the same store by another path
			p.must(os.Symlink(p.Store.Dir, p.root+"/link"))
			p.write(local, `{"env":{"CARRYOVER_HOME":"`+p.root+`/link"}}`)
		}},
		{"ok hooks: Registered in ROOT/" + local, func(p *patient) {
			p.write("claude/settings.json", "")
			p.register(local, p.Binary)
			p.write("shop/cart/total.go", "")
			p.WorkDir += "/cart"
		}},
		{"gives the hooks the store /other", func(p *patient) { p.write(local, `{"env":{"CARRYOVER_HOME":"/other"}}`) }},

		{"fail client: Claude Code 2.1.92 is older", func(p *patient) { p.script("bin/claude", "echo 2.1.92") }},
		{"ok client: Claude Code 2.10.0", func(p *patient) { p.script("bin/claude", "echo 2.10.0") }},
		{"warn client: Claude Code's version is unknown", func(p *patient) { p.script("bin/claude", "echo hello") }},
		{"ok client: Claude Code 2.1.358 (by the newest transcript)", func(p *patient) { p.Client = ""; p.session(48, nil) }},

		{"=> upgrade carryover", func(p *patient) { p.write(p.Store.Path("format"), "carryover store 99\n") }},
		{"fail store: the store \"here\" is not an absolute path", func(p *patient) { p.Store.Dir = "here" }},
		{"cannot be written: disk full", func(p *patient) { p.Store.Fault = func(string, string) error { return errors.New("disk full") } }},
		{"warn store: Other users", func(p *patient) { p.must(os.Chmod(p.Store.Dir, 0o755)) }},
		{"fail config: ", func(p *patient) { p.write(p.Store.ConfigPath(), "gate: sometimes\n") }},

		{"fail fired: No hook has fired, though", func(p *patient) { p.session(2, nil) }},
		{"ok fired: No hook has fired yet", func(p *patient) { // the session is another project's
			p.write("claude/settings.json", "")
			p.register(local, p.Binary)
			p.compacted("", false)
		}},
		{"SubagentStop not yet, SessionStart 3 hours ago,", func(p *patient) { p.fired(3); p.session(2, nil) }},
		{"warn fired: A session has run since", func(p *patient) { p.fired(5); p.compacted(journal.Silent, false) }},

		{"ok digests: The last digest reached the transcript 3 hours ago", func(p *patient) { p.fired(3); p.compacted(journal.Digest, true) }},
		{"fail digests: The last digest was handed to Claude Code, but", func(p *patient) { p.fired(3); p.compacted(journal.Digest, false) }},
		{"ok digests: No compaction was missed (1 since", func(p *patient) { p.fired(3); p.compacted(journal.Silent, false) }},
		{"fail digests: Missed 1 of 1 since the install: session 5e551011, 3 hours ago.", func(p *patient) {
			p.must(journal.MarkFired(p.Store, "Stop", p.Now))
			p.compacted("", false)
		}},
		{"warn digests: Missed 1 of 1", func(p *patient) { p.fired(1); p.compacted(journal.Missed, false) }},
		{"(delivered late)", func(p *patient) { p.fired(1); p.compacted(journal.Late, false) }},
		{"ok digests: No compaction since the install", func(p *patient) {
			p.session(48, func(s *fake.Transcript) { s.Compact(fake.Vague); s.Now = p.Now })
		}},

		{"ok records: 0.0%", func(p *patient) {
			p.session(48, func(s *fake.Transcript) { s.User(strings.Repeat("x", sampledBytes)); s.Turn("More.") })
		}},
		{"warn records: ", func(p *patient) { p.session(48, func(s *fake.Transcript) { s.Add("hologram", nil) }) }},

		{"ok archive: Sessions held: 0. Every session", func(p *patient) { p.must(capture.Accept(p.Store)) }},
		{"ok archive: Turned off", func(p *patient) { p.write(p.Store.ConfigPath(), "archive: {enabled: false}\n") }},
		{"warn watcher: The service is installed, but", func(p *patient) { p.Service = true }},
		{"warn watcher: Sessions have started, but no sweep", func(p *patient) { p.Now = p.Now.Add(48 * time.Hour); p.fired(1) }},
		{"ok watcher: A watcher is running", func(p *patient) {
			unlock, err := capture.Capturer{Store: p.Store}.BecomeWatcher(p.t.Context())
			p.must(err)
			p.t.Cleanup(unlock)
		}},

		{"ok observers: In place: on-learning-written", func(p *patient) { p.script(p.Store.Path("hooks", "on-learning-written"), "") }},
		{"on-learning-written cannot run", func(p *patient) { p.write(p.Store.Path("hooks", "on-learning-written"), "") }},
		{"on-learning-written.sh is never run", func(p *patient) { p.script(p.Store.Path("hooks", "on-learning-written.sh"), "") }},
		{"warn cues: ", func(p *patient) { p.write("shop/cart/MEMHOOKS.md", "---\nschema: [\n---\n") }},
		{"ok cues: ", func(p *patient) { p.write("shop/MEMHOOKS.md", "---\nschema: memhooks/v2\n---\n") }},

		{"warn log: Errors in the last week: 1. The latest, just now: bad stdin", func(p *patient) {
			p.Store.Log(p.Now.AddDate(0, 0, -8), "error", "long ago")
			p.Store.Log(p.Now, "error", "bad stdin")
			p.Store.Log(p.Now, "debug", "a reason")
		}},
	} {
		t.Run("", func(t *testing.T) {
			p := newPatient(t)
			c.prepare(p)
			p.expect(c.want)
		})
	}
}

func TestALineForAShellIsTriedToo(t *testing.T) {
	for line, want := range map[string]Status{"~/bin/carryover hook": OK, `"$HOME"/bin/carryover hook`: OK, "~/gone/carryover hook": Fail} {
		p := newPatient(t)
		p.env["HOME"] = p.root
		p.write("claude/settings.json", fmt.Sprintf(`{"hooks":{"Stop":[{"hooks":[{"command":%q}]}]}}`, line))
		findings := Run(t.Context(), p.Machine)
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == "command" && f.Status == want }) {
			t.Errorf("%s: %v", line, findings)
		}
	}
}
