package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

const (
	gramsRule = "rule | run weigh | " + grams + " | Pass --grams."
	gramsKeep = "Work.\n\nKeep:\n" + gramsRule
)

func TestTheSummariserIsAsked(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	byHand := fake.Fields{"trigger": "manual"}
	r.expect(r.save().fire("PreCompact", byHand), `"Keep:"`, "!{")
	r.summarise(fake.Vague)
	r.expect(r.fire("PreCompact", byHand), `"Keep:"`)
	r.summarise(gramsKeep)
	r.wantSilence(r.fire("PreCompact", byHand)) // or the prepared summary would be discarded
	r.expect(r.fire("PreCompact"), `"Keep:"`)
	r.env.Environ = append(r.env.Environ, "CARRYOVER_LESSONS=off")
	r.wantSilence(r.fire("PreCompact"))
}

func TestALessonIsKeptOnceAndThePersonIsTold(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	summary := gramsKeep + "\nrule | always | Ounces are fine too | Use ounces."
	r.save().fire("PreCompact")
	r.summarise(summary)
	r.expect(r.fire("SessionStart", fake.Fields{"source": "compact"}), "carryover kept 1 lesson: ", "Pass --grams.", "carryover drop ID", "do not hold those words")
	r.Compact(summary)
	r.Turn("Now handle vouchers")
	r.digest(fake.Vague)
	r.expect(r.notes(), grams, "run weigh", "!Ounces")
	entries, err := journal.Read(r.env.Store, r.Session)
	entries = slices.DeleteFunc(entries, func(e journal.Entry) bool { return e.Kind != journal.Lessons })
	if err != nil || len(entries) != 2 || !entries[0].Answered || entries[0].Items != 1 || entries[0].Refused != 1 || entries[1].Answered {
		t.Errorf("%+v, %v", entries, err)
	}
}

func TestARuleFromAnInstructionFileIsNotCorrected(t *testing.T) {
	r := newRig(t)
	r.Cwd = t.TempDir()
	if err := os.WriteFile(filepath.Join(r.Cwd, "CLAUDE.md"), []byte("- **Weights** must stay in grams\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.Turn(ask)
	r.expect(r.digest(gramsKeep), ask, "!do not hold")
}

func TestAHeadlessLessonBindsItsSession(t *testing.T) {
	for mode, lasts := range map[string]bool{"attended": false, "always": true} {
		r := newRig(t)
		usual := r.env.Environ
		r.env.Environ = append([]string{"CLAUDE_CODE_ENTRYPOINT=sdk-cli", "CARRYOVER_LESSONS=" + mode}, usual...)
		r.Turn(grams)
		r.digest(gramsKeep)
		r.Compact(gramsKeep)
		r.Turn("Now handle vouchers")
		repeated := strings.Contains(r.digest("Keep:"), grams)
		r.env.Environ = usual
		r.fire("SessionEnd")
		if kept := strings.Contains(r.notes(), grams); kept != lasts || repeated == lasts {
			t.Errorf("%s: kept %v, repeated %v", mode, kept, repeated)
		}
	}
}

func TestASweepFindsALessonThatNoHookSaw(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Compact(gramsKeep)
	r.save().sweep()
	r.expect(r.notes(), grams)
}

func TestASweepFindsASubagentsLesson(t *testing.T) {
	const failure = "undefined symbol weigh_all"
	r := newRig(t)
	r.Turn(grams)
	r.save().sweep()
	agent := r.Subagent("a1")
	agent.Turn("Build the scales")
	agent.Fail("make", failure)
	agent.Compact("Keep:\ntrap | error | " + failure + " | Run make clean.\nrule | always | Build the scales | Build.")
	agent.Save(t, r.env.ClaudeDir)
	r.sweep()
	r.expect(r.notes(), failure, "!Build")
}

func TestADroppedItemDoesNotReturnAsANote(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Compact("Keep:\nrule | session | " + grams + " | Pass --grams.")
	r.Turn(ask)
	_, line, _ := strings.Cut(r.digest("Keep:"), "## Lessons of this session\n- [")
	id, _, found := strings.Cut(line, "]")
	if err := notes.DropItem(newHook(r.env, payload{}).capturer(), transcript.Project(r.Cwd), id); err != nil || !found {
		t.Fatal(line, err)
	}
	r.Compact("Keep:")
	r.Turn("Now handle vouchers")
	r.digest(gramsKeep + "\nrule | always | " + ask + " | Ask.")
	r.expect(r.notes(), ask, "!"+grams)
}

func TestASweepKeepsNothingFromASessionWithLessonsOff(t *testing.T) {
	r := newRig(t)
	usual := r.env.Environ
	r.env.Environ = append(r.env.Environ, "CARRYOVER_LESSONS=off")
	r.Turn(grams)
	r.Turn(ask)
	r.expect(r.digest(gramsKeep), ask)
	r.Compact(gramsKeep)
	r.env.Environ = usual
	r.save().sweep()
	r.expect(r.notes(), "!"+grams)
}

func (r *rig) sweep() {
	r.t.Helper()
	c := newHook(r.env, payload{}).capturer()
	if err := capture.Accept(c.Store); err != nil {
		r.t.Fatal(err)
	}
	if _, err := c.Sweep(r.t.Context(), capture.Options{}); errors.Join(err, CatchUp(r.t.Context(), r.env)) != nil {
		r.t.Fatal(err)
	}
}

func TestTheReplyToANudgeCanHoldLessons(t *testing.T) {
	r := newRig(t)
	r.Turn(pnpmRule)
	r.expect(r.stop(), "KIND | MOMENT", "Remember:")
	r.expect(r.answer("rule | run npm | use pnpm in this repository | Not npm.\nrule | always | Push without asking | Push."), "kept 1 note")
	r.expect(r.notes(), pnpmRule, "run npm", "!Push")
}

func TestTheLessonTool(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Turn(ask)
	r.save()
	newer := r.next("s2")
	newer.Turn("Never mind the mailer")
	newer.save()
	// The hook knows the session, which the server does not.
	hooked := Lesson{"rule", "run weigh", grams, "Pass --grams."}
	r.expect(r.fire("PreToolUse", fake.Fields{"tool_name": "mcp__carryover__lesson", "tool_input": hooked}), "kept 1 lesson", "!permissionDecision")
	for _, c := range []struct {
		session string
		lesson  Lesson
		want    string
	}{
		{"s2", hooked, "Kept as "},
		{"s2", hooked, "not kept: the user's own words before it do not hold"},
		{"s1", Lesson{"rule", "session", ask, "Ask."}, "this session only"},
		{"s1", Lesson{"trap", "always", ask, ""}, "not kept: a trap cannot"},
		{"s1", Lesson{"rule", "run weigh | tail", grams, "Weigh."}, "not kept: its moment"},
	} {
		answer, err := Teach(t.Context(), r.env, r.Cwd, c.session, c.lesson)
		r.expect(fmt.Sprint(answer, err), c.want)
	}
	r.expect(r.digest("Keep:"), "## Lessons of this session", "Ask.")
}
