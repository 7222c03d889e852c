package hooks

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

const (
	otherSession = "01a00000-0000-7000-8000-000000000001"
	staleError   = "error: the fixtures are stale"
)

// conversation is what the made-up files of Codex and Gemini CLI both do.
type conversation interface {
	Agent(text string)
	Shell(command, output string, status int)
	Edit(name string)
	Save(tb testing.TB, dir string) string
	prompt(text string)
	compact()
}

type codexTalk struct {
	*fake.Codex
	typed []string
}

func (c *codexTalk) prompt(text string) { c.User(text); c.typed = append(c.typed, text) }
func (c *codexTalk) compact()           { c.Compact("", c.typed...) }
func (c *codexTalk) Edit(name string)   { c.Codex.Edit(name) }

type geminiTalk struct {
	*fake.Gemini
	last string // the id of the last prompt
}

func (g *geminiTalk) prompt(text string) { g.last = g.User(text) }
func (g *geminiTalk) compact() {
	g.Compact("<state_snapshot>"+fake.Vague+"</state_snapshot>", g.last)
}

// hostRig is a rig whose session is of another host, which the user has named.
type hostRig struct {
	*rig
	talk    conversation
	folder  transcript.Folder
	forCues bool // send runs the hook that `init --cues` adds
}

func newHostRig(t *testing.T, host transcript.Host) *hostRig { return onHost(newRig(t), host) }

func onHost(base *rig, host transcript.Host) *hostRig {
	t := base.t
	r := &hostRig{rig: base, talk: &codexTalk{Codex: fake.NewCodex(otherSession, nil)}}
	if host == transcript.Gemini {
		r.talk = &geminiTalk{Gemini: fake.NewGemini(otherSession)}
	}
	r.folder = transcript.Folder{Host: host, Dir: host.Dir(r.env.getenv("HOME"), r.env.getenv)}
	if err := r.folder.Name(r.env.Store); err != nil {
		t.Fatal(err)
	}
	if _, err := capture.MarkTold(r.env.Store); err != nil {
		t.Fatal(err)
	}
	return r
}

func onOtherHosts(t *testing.T, test func(*testing.T, *hostRig)) {
	for _, host := range []transcript.Host{transcript.Codex, transcript.Gemini} {
		t.Run(host.String(), func(t *testing.T) {
			r := newHostRig(t, host)
			test(t, r)
			r.expect(r.logged(), "!error")
		})
	}
}

// send saves the transcript, and runs the hook that init registers for an
// event, which has Claude Code's name.
func (r *hostRig) send(event string, more ...fake.Fields) string {
	r.path = r.talk.Save(r.t, r.folder.Dir)
	return r.sendUnsaved(event, more...)
}

func (r *hostRig) sendUnsaved(event string, more ...fake.Fields) string {
	host := r.folder.Host
	for _, e := range EventsOf(host) {
		if protocolOf(host).translate(e.Name) == event && e.Cues == r.forCues {
			fields := fake.Fields{"session_id": otherSession}
			return r.fireAs([]string{"--host", host.String(), e.Arg()}, e.Name, append([]fake.Fields{fields}, more...)...)
		}
	}
	r.t.Errorf("%s has no %s", host, event)
	return ""
}

func contextOf(out string) string { return gjson.Get(out, "hookSpecificOutput.additionalContext").Str }

// shell is the payload of a command, with its output once it has run.
func (r *hostRig) shell(command string, output ...string) fake.Fields {
	f := running(command)
	if len(output) > 0 {
		f["tool_response"] = output[0]
	}
	if r.folder.Host == transcript.Gemini {
		if f["tool_name"] = "run_shell_command"; len(output) > 0 {
			f["tool_response"] = fake.Fields{"llmContent": output[0]}
		}
	}
	return f
}

// run fires both hooks of a command, and returns what the model is told.
func (r *hostRig) run(command, output string, more ...fake.Fields) string {
	before := r.send("PreToolUse", append([]fake.Fields{r.shell(command)}, more...)...)
	return contextOf(before) + contextOf(r.send("PostToolUse", append([]fake.Fields{r.shell(command, output)}, more...)...))
}

func (r *hostRig) ask(prompt string) string {
	defer r.talk.prompt(prompt)
	return contextOf(r.send("UserPromptSubmit", fake.Fields{"prompt": prompt}))
}

// fail plays two turns, of which the first runs into staleError.
func (r *hostRig) fail() {
	r.talk.prompt(grams)
	r.talk.Edit("cart.go")
	r.talk.Shell("make check", staleError, 2)
	r.talk.Agent("It fails.")
	r.talk.prompt("Add gift cards")
}

func TestOtherHostsGetOneDigestForEachCompaction(t *testing.T) {
	onOtherHosts(t, func(_ *testing.T, r *hostRig) {
		r.fail()
		r.expect(r.run("ls", "cart.go"), "!carryover")
		r.talk.compact()
		r.expect(r.send("PreToolUse", r.shell("ls")), "!carryover")
		first := r.run("ls", "cart.go")
		r.expect(first, "make check", staleError, "cart.go", "!gift cards")
		if r.folder.Host == transcript.Codex { // which keeps the user's messages itself
			r.expect(first, "!"+grams)
		} else {
			r.expect(first, grams)
		}
		r.expect(r.run("ls", "cart.go")+r.send("SessionStart", fake.Fields{"source": "resume"})+r.ask("Go on"), "!carryover")

		r.talk.Agent("Done.")
		r.talk.compact()
		r.expect(r.ask("And on"), staleError)
		r.expect(r.run("ls", "cart.go"), "!carryover")
	})
}

func TestOtherHostsHooksThatFireTogetherBringOneDigest(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		r.fail()
		r.talk.compact()
		r.path = r.talk.Save(t, r.folder.Dir)
		told := make([]string, 6)
		var wg sync.WaitGroup
		for i := range told {
			wg.Go(func() { told[i] = r.sendUnsaved("PostToolUse", r.shell("ls", "")) })
		}
		if wg.Wait(); strings.Count(strings.Join(told, ""), staleError) != 1 {
			t.Errorf("%q", told)
		}
	})
}

func TestOtherHostsAreSentNoMoreThanTheyPassOn(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		for i := range 12 {
			r.note(notes.Note{Text: fmt.Sprint(i, strings.Repeat("<語>", 100)), Source: notes.Person})
			r.talk.prompt(fmt.Sprint("Task ", i, strings.Repeat(" <語語>", 300)))
			r.talk.Shell(fmt.Sprint("make check", i), strings.Repeat("error: <語語語語語>\n", 60), 2)
		}
		r.noted(notes.Note{Text: strings.Repeat("語<", 200), Moment: "run ls"})
		r.talk.prompt("Go on")
		r.talk.compact()
		text := contextOf(r.send("PostToolUse", r.shell("ls", "")))
		size := len(text)
		if r.folder.Host == transcript.Gemini {
			size = wording.Units(strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(text))
		}
		if size < 3000 || size > 10_000 {
			t.Errorf("a digest of %d in the host's units:\n%s", size, text)
		}
	})
}

func TestOtherHostsBriefingFitsToo(t *testing.T) {
	r := newHostRig(t, transcript.Codex)
	for i := range 40 {
		r.note(notes.Note{Text: fmt.Sprint(i, strings.Repeat("😀", 300)), Source: notes.Person})
	}
	if text := contextOf(r.send("SessionStart", fake.Fields{"source": "startup"})); text == "" || len(text) > 10_000 {
		t.Errorf("a briefing of %d bytes", len(text))
	}
}

func TestOtherHostsAreBriefedOnce(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		r.note(notes.Note{Text: "Prices are in cents", Source: notes.Person})
		start, prompt := contextOf(r.send("SessionStart", fake.Fields{"source": "startup"})), r.ask("Add gift cards")
		if r.folder.Host == transcript.Gemini { // a headless start's text would cost the prompt at a resume
			start, prompt = prompt, start
		}
		r.expect(start, "Prices are in cents")
		if later := prompt + r.ask("Go on"); later != "" {
			t.Errorf("told again: %s", later)
		}
	})
}

func TestOtherHostsAreRemindedOnceAWindow(t *testing.T) {
	onOtherHosts(t, func(_ *testing.T, r *hostRig) {
		r.fail()
		lesson := r.noted(npmLesson())
		trap := r.noted(notes.Note{Kind: notes.Trap, Moment: notes.OnError, Quote: "fixtures are stale", Text: "Run make seed"})
		r.expect(r.run("cat check.log", staleError), "!"+trap)
		r.expect(r.run("npm test", staleError), lesson, trap)
		r.expect(r.run("npm test", staleError), "!"+lesson, "!"+trap)
		r.talk.compact()
		r.run("ls", "") // the digest
		r.expect(r.run("npm test", ""), lesson)
	})
}

func TestOtherHostsHoldACallOnce(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		r.noted(notes.Note{Text: "Check first", Moment: "run git push", Hold: true})
		decision, reason := "hookSpecificOutput.permissionDecision", "hookSpecificOutput.permissionDecisionReason"
		if r.folder.Host == transcript.Gemini {
			decision, reason = "decision", "reason"
		}
		if out := r.send("PreToolUse", r.shell("git push")); gjson.Get(out, decision).Str != "deny" || !strings.Contains(gjson.Get(out, reason).Str, "Check first") {
			t.Errorf("not held: %s", out)
		}
		r.wantSilence(r.send("PreToolUse", r.shell("git push")))
	})
}

func TestOtherHostsAreNudgedOnce(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		stop := func(reply string, continuing bool) string {
			r.talk.Agent(reply)
			return r.send("Stop", fake.Fields{"last_assistant_message": reply, "prompt_response": reply, "stop_hook_active": continuing})
		}
		r.talk.prompt(pnpmRule)
		if r.folder.Host == transcript.Gemini { // which may be headless for all we know
			r.wantSilence(stop("Understood.", false))
			r.configure("gate: always")
		}
		if out := stop("Understood.", false); gjson.Get(out, "decision").Str != "block" || !strings.Contains(gjson.Get(out, "reason").Str, pnpmRule) || gjson.Get(out, "hookSpecificOutput").Exists() {
			t.Fatalf("no nudge: %s", out)
		}
		r.expect(stop("Remember: Use pnpm, not npm.", true), "!block")
		r.expect(r.notes(), "Use pnpm, not npm.")
		r.talk.prompt("From now on write every price in cents.")
		r.wantSilence(stop("Understood.", false))
	})
}

func TestAnEditOfTheHostsOwnInstructionsSettlesARule(t *testing.T) {
	for _, c := range []struct {
		host   transcript.Host
		file   string
		nudged bool
	}{
		{transcript.Codex, "AGENTS.md", false},
		{transcript.Codex, "CLAUDE.md", true},
		{transcript.Gemini, "GEMINI.md", false},
		{transcript.Gemini, "CLAUDE.md", true},
	} {
		r := newHostRig(t, c.host)
		r.configure("gate: always")
		r.talk.prompt(pnpmRule)
		r.talk.Edit(c.file)
		r.talk.Agent("Understood.")
		if out := r.send("Stop"); strings.Contains(out, pnpmRule) != c.nudged {
			t.Errorf("%+v: %q", c, out)
		}
	}
}

func TestAHostThatIsNotNamedIsToldNothing(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, r *hostRig) {
		if err := r.folder.Unname(r.env.Store); err != nil {
			t.Fatal(err)
		}
		r.note(notes.Note{Text: "Prices are in cents", Source: notes.Person})
		r.noted(npmLesson())
		r.fail()
		r.talk.compact()
		r.expect(r.send("SessionStart", fake.Fields{"source": "startup"}), "init --host "+r.folder.Host.String(), "!additionalContext")
		r.wantSilence(r.ask("Go on") + r.run("npm test", "") + r.send("SessionEnd"))
		if files, _ := filepath.Glob(r.env.Store.Path("archive", "*")); len(files) > 0 {
			t.Errorf("archived %q", files)
		}
	})
}

func TestOtherHostsNeedNoTranscript(t *testing.T) {
	onOtherHosts(t, func(_ *testing.T, r *hostRig) {
		id := r.noted(npmLesson())
		var out string
		for _, e := range EventsOf(r.folder.Host) {
			fields := fake.Fields{"transcript_path": nil, "source": "startup"}
			switch event := protocolOf(r.folder.Host).translate(e.Name); event {
			case "PreToolUse":
				out += r.sendUnsaved(event, fields, r.shell("npm test"))
			case "PostToolUse":
				out += r.sendUnsaved(event, fields, r.shell("npm test", ""))
			default:
				out += r.sendUnsaved(event, fields)
			}
		}
		r.expect(out, id)
	})
}

func TestCodexGetsItsDigestAtEitherKindOfStart(t *testing.T) {
	for _, source := range []string{"compact", "resume"} {
		r := newHostRig(t, transcript.Codex)
		r.fail()
		r.wantSilence(r.send("PreCompact", fake.Fields{"trigger": "manual"})) // output would fail the hook
		r.talk.compact()
		r.talk.compact()
		r.expect(contextOf(r.send("SessionStart", fake.Fields{"source": source})), staleError)
		r.wantSilence(r.send("SessionStart", fake.Fields{"source": source}) + r.ask("Go on"))
	}
}

func TestACodexForkGetsTheDigestThatItsBaseLacks(t *testing.T) {
	const thread = "01a00000-0000-7000-8000-000000000002"
	for _, arrived := range []bool{false, true} {
		r := newHostRig(t, transcript.Codex)
		base, _ := r.talk.(*codexTalk)
		r.fail()
		if r.talk.compact(); arrived {
			base.Inject(contextOf(r.send("SessionStart", fake.Fields{"source": "compact"})))
		}
		base.Save(t, r.folder.Dir)
		r.talk = &codexTalk{Codex: base.Fork(thread)}
		if out := r.send("SessionStart", fake.Fields{"source": "fork", "session_id": thread}); strings.Contains(out, staleError) == arrived {
			t.Errorf("with a digest in the base %v: %q", arrived, out)
		}
	}
}

func TestACodexRollbackTakesBackWhatWasTold(t *testing.T) {
	r := newHostRig(t, transcript.Codex)
	base, _ := r.talk.(*codexTalk)
	id := r.noted(npmLesson())
	r.fail()
	rolledBack := base.Rollback("01a00000-0000-7000-8000-000000000003")
	r.expect(r.run("npm test", ""), id)
	r.talk = &codexTalk{Codex: rolledBack}
	r.expect(r.run("npm test", ""), id)
	r.expect(r.run("npm test", ""), "!"+id)
}

func TestACodexSubagentGetsItsOwnDigest(t *testing.T) {
	const thread = "01a00000-0000-7000-8000-000000000002"
	r := newHostRig(t, transcript.Codex)
	parent, _ := r.talk.(*codexTalk)
	r.fail()
	parent.Save(t, r.folder.Dir)
	r.talk = &codexTalk{Codex: parent.Subagent(thread)}
	own := fake.Fields{"agent_id": thread}
	r.talk.Shell("make lint", "error: unused variable", 1)
	r.expect(r.run("ls", "", own), "!carryover") // the compaction that it starts with is its parent's
	r.talk.compact()
	r.expect(r.run("ls", "", own), "unused variable", "!"+staleError)
	r.talk = parent
	r.wantSilence(r.run("ls", ""))
}

func TestAHeadlessCodexIsNotNudged(t *testing.T) {
	r := newHostRig(t, transcript.Codex)
	r.talk = &codexTalk{Codex: fake.NewCodex(otherSession, fake.Fields{"source": "exec"})}
	r.talk.prompt(pnpmRule)
	r.talk.Agent("Understood.")
	r.wantSilence(r.send("Stop"))
	r.configure("gate: always")
	r.expect(r.send("Stop"), pnpmRule)
}

func TestEachFileOfACodexPatchIsAMoment(t *testing.T) {
	r := newHostRig(t, transcript.Codex)
	r.Cwd = transcript.Project(t.TempDir())
	id := r.noted(notes.Note{Text: "Never edit an applied migration", Moment: "edit db/*.sql"})
	patch := "*** Begin Patch\n*** Add File: a.go\n+a\n*** Update File: db/1.sql\n@@\n-a\n+b\n*** End Patch"
	r.expect(r.send("PreToolUse", fake.Fields{"tool_name": "apply_patch", "tool_input": fake.Fields{"command": patch}}), id)
}

func TestAGeminiLessonLastsOnlyIfItsSessionWasTyped(t *testing.T) {
	for _, typed := range []bool{false, true} {
		r := newHostRig(t, transcript.Gemini)
		r.talk.prompt(pnpmRule)
		log := filepath.Join(r.folder.Dir, "tmp", "shop", "logs.json")
		if err := r.env.Store.WriteCache(log, fmt.Appendf(nil, `[{"sessionId": %q}]`, map[bool]string{true: otherSession, false: "another"}[typed])); err != nil {
			t.Fatal(err)
		}
		r.send("PreToolUse", fake.Fields{"tool_name": "mcp_carryover_lesson", "tool_input": Lesson{"rule", "run npm", pnpmRule, "Prefer pnpm"}})
		if strings.Contains(r.notes(), "Prefer pnpm") != typed {
			t.Errorf("typed %v: %s", typed, r.notes())
		}
	}
}

func TestACopyOfAnOldDigestInGeminisTailIsNoDelivery(t *testing.T) {
	r := newHostRig(t, transcript.Gemini)
	g, _ := r.talk.(*geminiTalk)
	r.fail()
	g.compact()
	g.Agent("Done.")
	g.last = g.User("Go on", contextOf(r.send("UserPromptSubmit")))
	g.Shell("make lint", "error: unused variable", 1)
	r.wantSilence(r.run("ls", ""))
	tail := g.last
	g.Agent("It fails.")
	g.Compact("<state_snapshot>Less still.</state_snapshot>", tail)
	r.expect(r.run("ls", ""), staleError, "!unused variable")
}

func TestOtherHostsGetAFoldersCuesAtAnEdit(t *testing.T) {
	for host, edit := range map[transcript.Host]fake.Fields{
		transcript.Codex:  {"tool_name": "apply_patch", "tool_input": fake.Fields{"command": "*** Begin Patch\n*** Add File: till/a.go\n+a\n*** End Patch"}},
		transcript.Gemini: {"tool_name": "write_file", "tool_input": fake.Fields{"file_path": "till/a.go"}},
	} {
		t.Run(host.String(), func(t *testing.T) {
			checkout := newCueRig(t)
			checkout.cues("till", "", centsCue)
			r := onHost(checkout.rig, host)
			r.forCues = true
			r.expect(contextOf(r.send("PostToolUse", edit)), centsCue, centsFact)
			r.wantSilence(r.send("PostToolUse", edit))
		})
	}
}
