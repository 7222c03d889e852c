package hooks

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
)

const (
	grams = "Weights must stay in grams"
	ask   = "Ask me before each release"
)

func TestARuleSurvivesFiveCompactions(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Turn(ask)
	for range 5 {
		r.Turn("Now handle the next voucher")
		text := r.digest(ask)
		r.expect(text, grams, "!"+ask)
		r.Compact(ask)
		r.Inject(text)
	}
	list, err := journal.Read(r.env.Store, r.Session)
	list = slices.DeleteFunc(list, func(e journal.Entry) bool { return e.Kind != journal.Digest })
	if err != nil || len(list) != 5 || list[0].After != "" || list[4].After == list[3].After || r.logged() != "" {
		t.Errorf("journal %+v, %v; log %q", list, err, r.logged())
	}
}

func TestThePersonIsTold(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	out := r.save().fire("SessionStart", fake.Fields{"source": "compact"})
	r.expect(gjson.Get(out, "systemMessage").Str, "brought back 1 of your messages and work in flight.")
}

func TestSilenceIsRecorded(t *testing.T) {
	r := newRig(t)
	r.User(grams)
	text := r.digest(grams)
	if list, _ := journal.Read(r.env.Store, r.Session); text != "" || journal.Outcome(list, "") != journal.Silent {
		t.Errorf("got %q and %+v", text, list)
	}
}

func TestASummaryServesOneCompaction(t *testing.T) {
	for _, started := range []bool{true, false} {
		r := newRig(t)
		r.Turn(grams)
		r.save().summarise(grams)
		if started {
			r.expect(r.start(), "!"+grams)
		}
		r.Compact(grams)
		r.Turn("Now handle vouchers")
		r.expect(r.save().start(), grams)
	}
}

func TestOnlyTheSummariserGivesASummary(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.save().fire("SubagentStop", fake.Fields{"agent_type": "", "last_assistant_message": grams})
	r.fire("SubagentStop", fake.Fields{"agent_type": "", "last_assistant_message": "<details><summary>" + grams + "</summary>"})
	r.fire("SubagentStop", fake.Fields{"agent_type": "Explore", "last_assistant_message": "<summary>" + grams + "</summary>"})
	r.expect(r.start(), grams)
}

func TestABoundaryThatIsOnDiskAlready(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Turn(ask)
	r.Compact(ask)
	r.expect(r.save().start(), grams, "!"+ask)
	if list, _ := journal.Read(r.env.Store, r.Session); journal.Outcome(list, "") != journal.Digest {
		t.Errorf("journal %+v", list)
	}
}

func TestFiringTwiceGivesOneDigest(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Turn(ask)
	r.save()
	texts := make([]string, 8)
	for _, step := range []func(i int){
		func(int) { r.fire("PreCompact") },
		func(int) { r.summarise(ask) },
		func(i int) { texts[i] = r.start() },
	} {
		var all sync.WaitGroup
		for i := range texts {
			all.Go(func() { step(i) })
		}
		all.Wait()
	}
	digests := 0
	for _, text := range texts {
		if text != "" {
			digests++
			r.expect(text, grams, "!"+ask)
		}
	}
	if digests != 1 {
		t.Errorf("%d digests", digests)
	}
}

func TestTheTranscriptMovesShrinksOrGoes(t *testing.T) {
	for name, change := range map[string]func(r *rig) error{
		"moved": func(r *rig) error {
			return os.Rename(filepath.Dir(r.path), filepath.Join(r.env.ClaudeDir, "projects", "-worktree"))
		},
		"no path": func(r *rig) error { r.path = ""; return nil },
		"shrank":  func(r *rig) error { r.Reset(); r.User("Go on"); r.save(); return nil },
		"gone":    func(r *rig) error { return os.Remove(r.path) },
		"a damaged ledger": func(r *rig) error {
			return os.WriteFile(filepath.Join(r.env.Store.SessionDir(r.Session), "ledgers", "main"), []byte("x"), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			other := fake.New("other")
			other.Turn("Never mind the mailer")
			r.Turn(grams)
			r.save().fire("PreCompact")
			other.Save(t, r.env.ClaudeDir)
			if err := change(r); err != nil {
				t.Fatal(err)
			}
			r.expect(r.start(), grams, "!mailer")
		})
	}
}

func TestAForkKnowsWhatItsParentKnew(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	cut := r.Len()
	r.Compact(fake.Vague)
	r.Turn(ask)
	fork := fake.New("fork")
	fork.Write(bytes.Clone(r.Bytes()[cut:]))
	fork.Parent = r.Parent
	r.Turn("From now on use ounces")
	r.save()
	r.Transcript = fork
	r.Turn("Now handle vouchers")
	r.expect(r.digest(fake.Vague), grams, ask, "!ounces")
}

func TestWhoIsCompacting(t *testing.T) {
	const task, nobody = "Do not edit any file", "!carryover"
	work := func(s *fake.Transcript, tokens int) {
		call := []fake.Fields{{"type": "tool_use", "id": "t1", "name": "Read", "input": fake.Fields{}}}
		s.Add("assistant", fake.Fields{"message": fake.Fields{"content": call, "usage": fake.Fields{"input_tokens": 9, "cache_read_input_tokens": tokens}}})
		s.Finish("t1", fake.Result{})
	}
	for name, c := range map[string]struct {
		version         string
		waiting, ended  bool
		session, helper int // tokens
		payload         fake.Fields
		want            []string
	}{
		"the payload names it":     {version: "2.1.358", payload: fake.Fields{"agent_id": "a7"}, want: []string{task, "!" + ask}},
		"its file is missing":      {version: "2.1.358", payload: fake.Fields{"agent_id": "../../x"}, want: []string{nobody}},
		"a new client names none":  {version: "2.1.358", want: []string{ask, "!" + task}},
		"the parent waits":         {version: "2.1.201", waiting: true, want: []string{task, "!" + ask}},
		"the subagent has ended":   {version: "2.1.201", ended: true, want: []string{ask, "!" + task}},
		"only the parent is full":  {version: "2.1.201", session: 160_000, helper: 20_000, want: []string{ask, "!" + task}},
		"only the helper is full":  {version: "2.1.201", session: 20_000, helper: 160_000, want: []string{task, "!" + ask}},
		"both are full":            {version: "2.1.201", session: 160_000, helper: 160_000, want: []string{nobody}},
		"both, but it was by hand": {version: "2.1.201", session: 160_000, helper: 160_000, payload: fake.Fields{"trigger": "manual"}, want: []string{ask}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Extra = fake.Fields{"version": c.version}
			r.User(ask)
			work(r.Transcript, c.session)
			if c.waiting {
				r.Use("Agent", fake.Fields{})
			}
			helper := r.Subagent("a7")
			helper.User(task)
			work(helper, c.helper)
			if c.ended {
				helper.Agent("Found it.")
			}
			helper.Save(t, r.env.ClaudeDir)
			r.expect(r.digest(fake.Vague, c.payload), c.want...)
		})
	}
}

func TestTwoSummariesAtOnceAreNotGuessedAt(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	helper := r.Subagent("a7")
	helper.User(ask)
	helper.Save(t, r.env.ClaudeDir)
	r.save().fire("PreCompact")
	r.fire("PreCompact", fake.Fields{"agent_id": "a7"})
	r.summarise(ask)
	r.summarise(grams)
	r.expect(r.start(), grams)
	r.expect(r.start(fake.Fields{"agent_id": "a7"}), ask)
}

func TestOutOfTimeGivesTheNewestPart(t *testing.T) {
	r := newRig(t)
	for r.Len() < 4<<20 {
		r.Bash("ls", string(bytes.Repeat([]byte("x"), 50_000)))
	}
	r.Turn(grams)
	r.save()
	h := newHook(r.env, payload{session: r.Session})
	l, err := h.ledger(t.Context(), subject{path: r.path}, pace{limit: -time.Second, newest: 1 << 20})
	if err != nil || l.Offset() != int64(r.Len()) || l.Progress() > 20 {
		t.Fatalf("offset %d, progress %d, %v", l.Offset(), l.Progress(), err)
	}
	r.expect(r.start(), grams, "!newest part") // the saved ledger had not jumped
}

func TestSessionEndArchivesAndHandsOff(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	r.Fail("go test ./...", "--- FAIL: TestGrams (0.00s)\nFAIL")
	out := r.save().fire("SessionEnd") + r.fire("SessionEnd")
	handoff, err := os.ReadFile(filepath.Join(r.env.Store.SessionDir(r.Session), "digests", "handoff.md"))
	list, readErr := journal.Read(r.env.Store, r.Session)
	if err = errors.Join(err, readErr); err != nil || out != "" || len(list) != 1 || list[0].Detail != "1 failing command" {
		t.Fatalf("printed %q; journal %+v; %v", out, list, err)
	}
	r.expect(string(handoff), grams, "TestGrams")
}

func TestAForgottenSessionGetsItsDigestAndLeavesNothing(t *testing.T) {
	r := newRig(t)
	r.Turn(grams)
	if err := errors.Join(r.env.Store.Create(), archive.Forget(t.Context(), r.env.Store, r.Session)); err != nil {
		t.Fatal(err)
	}
	r.expect(r.digest(fake.Vague), grams)
	r.fire("SessionEnd")
	if _, err := os.Stat(r.env.Store.SessionDir(r.Session)); err == nil {
		t.Error("the session's folder is back")
	}
}
