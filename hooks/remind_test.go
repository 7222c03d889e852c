package hooks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

// noted keeps a note of the user's, or with a Kind a lesson, and returns its id.
func (r *rig) noted(n notes.Note) string {
	r.t.Helper()
	c := newHook(r.env, payload{}).capturer()
	n.Project = transcript.Project(r.Cwd)
	var err error
	if n.Kind == "" {
		n.Source = notes.Person
		n, _, err = notes.Add(c, n)
	} else {
		var l notes.Learned
		n.Record, n.Said = n.Quote, time.Time{}
		l, err = notes.Learn(c, n)
		n = l.Note
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return n.ID
}

func running(command string) fake.Fields {
	return fake.Fields{"tool_name": "Bash", "tool_input": fake.Fields{"command": command}}
}

// before returns what the model is told about a call that is let through.
func (r *rig) before(call ...fake.Fields) string {
	r.t.Helper()
	out := r.fire("PreToolUse", call...)
	r.expect(out, "!permissionDecision")
	return gjson.Get(out, "hookSpecificOutput.additionalContext").Str
}

func (r *rig) configure(yaml string) {
	r.t.Helper()
	if err := r.env.Store.WriteCache(r.env.Store.ConfigPath(), []byte(yaml)); err != nil {
		r.t.Fatal(err)
	}
}

func npmLesson() notes.Note {
	return notes.Note{Kind: notes.Rule, Moment: "run npm", Quote: "Use pnpm here, npm breaks the lockfile", Text: "Prefer pnpm"}
}

func TestANoteIsToldOnceAWindowInEachConversation(t *testing.T) {
	r := newRig(t)
	r.Turn("Add gift cards")
	r.Compact(fake.Vague)
	id := r.save().noted(npmLesson())
	once := func(why string, more ...fake.Fields) {
		t.Helper()
		call := append([]fake.Fields{running("cd web && npm install")}, more...)
		if first, second := r.before(call...), r.before(call...); !strings.Contains(first, id) || !strings.Contains(first, npmLesson().Quote) || second != "" {
			t.Errorf("%s: %q, then %q", why, first, second)
		}
	}
	r.expect(r.before(running("pnpm install")), "!"+id)
	once("at first")
	once("a subagent", fake.Fields{"agent_id": "a1"})
	r.Turn(`Why does it say "compact_boundary"?`)
	r.expect(r.save().before(running("npm test")), "!"+id)
	r.Compact(fake.Vague)
	r.save()
	once("after a compaction that no hook saw")
	newHook(r.env, payload{session: r.Session}).newWindow("")
	once("after a compaction that is not on disk yet")
	r.expect(r.before(running("npm test"), fake.Fields{"agent_id": "a1"}), "!"+id)
}

func TestHooksThatFireTogetherTellOnce(t *testing.T) {
	r := newRig(t)
	r.Turn("Add gift cards")
	id := r.save().noted(npmLesson())
	told := make([]string, 8)
	var wg sync.WaitGroup
	for i := range told {
		wg.Go(func() { told[i] = r.before(running("npm test")) })
	}
	if wg.Wait(); strings.Count(strings.Join(told, ""), id) != 1 {
		t.Errorf("%q", told)
	}
}

func TestOneReplyHasThreeNotesAndTheUsersFirst(t *testing.T) {
	for length, want := range map[int]int{20: 3, 400: 2} {
		r := newRig(t)
		pin := r.noted(notes.Note{Text: "Pinned long ago", Moment: "run make"})
		for i := range 4 {
			r.noted(notes.Note{Kind: notes.Trap, Moment: "run make", Quote: fmt.Sprint(i, strings.Repeat("字", length)), Text: "Clean first"})
		}
		text := r.before(running("make all"))
		if lines := strings.Split(text, "\n- "); len(lines) != 1+want || !strings.Contains(lines[1], pin) || utf8.RuneCountInString(text) > 1000 {
			t.Errorf("with quotes of %d: %s", length, text)
		}
		r.expect(r.before(running("make all")), "Clean first", "!"+pin)
	}
}

func TestTheHooksAroundOneCallShareItsLimits(t *testing.T) {
	for length, want := range map[int]int{20: 3, 300: 2} {
		r := newRig(t)
		for i := range 2 {
			text := fmt.Sprint(i, strings.Repeat("字", length))
			r.noted(notes.Note{Text: text, Moment: "run make"})
			r.noted(notes.Note{Text: text, Moment: notes.OnError, Quote: "disk is full"})
		}
		call := func(id string) string {
			named := fake.Fields{"tool_use_id": id}
			before := r.before(running("make"), named)
			after := r.fire("PostToolUseFailure", running("make"), named, fake.Fields{"error": "disk is full"})
			return before + gjson.Get(after, "hookSpecificOutput.additionalContext").Str
		}
		first, second := call("a"), call("b")
		if strings.Count(first, "\n- ") != want || utf8.RuneCountInString(first) > 1000 || strings.Count(second, "\n- ") != 4-want {
			t.Errorf("with notes of %d: %s\nand then: %s", length, first, second)
		}
	}
}

func TestWhichCallsAreHeld(t *testing.T) {
	trap := notes.Note{Kind: notes.Trap, Moment: "run npm", Quote: "ERESOLVE unable to resolve", Text: "Use pnpm"}
	for _, c := range []struct {
		config string
		note   notes.Note
		held   bool
	}{
		{"", notes.Note{Text: "Use pnpm", Moment: "run npm", Hold: true}, true},
		{"", npmLesson(), false},
		{"hold: rules", npmLesson(), true},
		{"hold: rules", trap, false},
	} {
		r := newRig(t)
		id := r.noted(c.note)
		r.configure(c.config)
		answer := gjson.Get(r.fire("PreToolUse", running("npm i")), "hookSpecificOutput")
		held := answer.Get("permissionDecision").Str == "deny" && strings.Contains(answer.Get("permissionDecisionReason").Str, id)
		if held != c.held || !strings.Contains(answer.Raw, id) || r.fire("PreToolUse", running("npm i")) != "" {
			t.Errorf("%+v: %s", c, answer.Raw)
		}
	}
}

func TestRemindersCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	id := r.noted(npmLesson())
	r.configure("reminders: off")
	r.expect(r.before(running("npm i")), "!"+id)
	r.configure("")
	r.expect(r.before(running("npm i")), id)
}

func TestAHeldNoteIsNotCrowdedOut(t *testing.T) {
	r := newRig(t)
	r.noted(notes.Note{Text: "Check first", Moment: "run git push", Hold: true})
	for i := range 3 {
		r.noted(notes.Note{Text: fmt.Sprint("Advice ", i), Moment: "run git"})
	}
	r.expect(r.fire("PreToolUse", running("git push")), `"deny"`, "Check first")
}

func TestNothingIsHeldThatCannotBeRemembered(t *testing.T) {
	r := newRig(t)
	r.noted(notes.Note{Text: "Check first", Moment: "run git push", Hold: true})
	r.env.Store.Fault = func(string, string) error { return os.ErrPermission }
	r.expect(r.fire("PreToolUse", running("git push")), "!deny")
	r.env.Store.Fault = nil
	r.expect(r.fire("PreToolUse", running("git push")), "deny")
}

func TestATrapIsToldAtItsOutput(t *testing.T) {
	const quote = "paths are ignored by one of your .gitignore files"
	output := "The following paths are \x1b[1mignored\x1b[0m by one of your\n.gitignore files"
	for _, c := range []struct {
		event string
		call  fake.Fields
		told  bool
	}{
		{"PostToolUseFailure", fake.Fields{"error": output}, true},
		{"PostToolUse", fake.Fields{"tool_response": fake.Fields{"stdout": "", "stderr": output}}, true},
		{"PostToolUseFailure", fake.Fields{"error": "no such file"}, false},
		{"PostToolUse", fake.Fields{"tool_name": "Read", "tool_response": quote}, false},
	} {
		for _, moment := range []notes.Moment{notes.OnError, "run git add"} {
			r := newRig(t)
			id := r.noted(notes.Note{Kind: notes.Trap, Moment: moment, Quote: quote, Text: "Add it with -f"})
			if out := r.fire(c.event, running("git stage x"), c.call); strings.Contains(out, id) != c.told {
				t.Errorf("%s, %+v: %q", moment, c, out)
			}
		}
	}
}

func TestTextThatIsOnlyShownIsNoError(t *testing.T) {
	const quote = "certificate has expired"
	printed := fake.Fields{"tool_response": fake.Fields{"stdout": "curl: " + quote}}
	r := newRig(t)
	id := r.noted(notes.Note{Kind: notes.Trap, Moment: notes.OnError, Quote: quote, Text: "Renew it with make certs"})
	recall := fake.Fields{"tool_name": "mcp__carryover__recall", "tool_input": fake.Fields{"query": "certificate"}}
	for _, call := range []fake.Fields{running("cat docs/errors.md"), running("cd logs && grep -r expired . | head"), running("git log -p"), recall} {
		r.expect(r.fire("PostToolUse", call, printed), "!"+id)
	}
	r.expect(r.fire("PostToolUse", running("make deploy 2>&1 | grep curl"), printed), id)
	r.expect(r.next("s2").fire("PostToolUseFailure", running("curl https://localhost"), fake.Fields{"error": quote}), id)
}

func TestRemindersAndCuesAnswerToTheirOwnArguments(t *testing.T) {
	for args, told := range map[string]bool{"": true, "remind": true, "PostToolUse": false} {
		r := newRig(t)
		id := r.noted(notes.Note{Text: "Free the port", Moment: notes.OnError, Quote: "EADDRINUSE"})
		data, _ := json.Marshal(fake.Fields{
			"hook_event_name": "PostToolUse", "session_id": r.Session, "cwd": r.Cwd,
			"tool_name": "Bash", "tool_input": fake.Fields{"command": "serve"}, "tool_response": fake.Fields{"stdout": "listen EADDRINUSE"},
		})
		var out strings.Builder
		if Run(r.env, strings.Fields(args), strings.NewReader(string(data)), &out); strings.Contains(out.String(), id) != told || r.logged() != "" {
			t.Errorf("hook %s: %q, and logged %q", args, out.String(), r.logged())
		}
	}
}

func TestAnEditIsMatchedInAWorktree(t *testing.T) {
	r := newRig(t)
	main, tree := transcript.Project(t.TempDir()), transcript.Project(t.TempDir())
	admin := filepath.Join(main, ".git", "worktrees", "w")
	for path, text := range map[string]string{
		filepath.Join(tree, ".git"): "gitdir: " + admin, filepath.Join(admin, "commondir"): "../..", filepath.Join(admin, "gitdir"): filepath.Join(tree, ".git"),
	} {
		if err := r.env.Store.WriteCache(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	r.Cwd = main
	id := r.noted(notes.Note{Text: "Never edit an applied migration", Moment: "edit db/*.sql"})
	r.Cwd = tree
	call := func(tool, path string) fake.Fields {
		return fake.Fields{"tool_name": tool, "tool_input": fake.Fields{"file_path": path}}
	}
	r.expect(r.before(call("Read", "db/1.sql"))+r.before(call("Edit", "web/db/1.sql"))+r.before(call("Edit", filepath.Join(t.TempDir(), "db", "1.sql"))), "!"+id)
	r.expect(r.before(call("Write", filepath.Join(tree, "db", "2.sql"))), id)
}
