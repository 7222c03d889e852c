//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/store"
)

// otherHost is Codex or Gemini CLI, installed in a world.
type otherHost interface {
	open() conversation
	resume(session string) conversation
	transcript(session string) string
	tool(name string) string // how the model calls one of our MCP server's
}

// conversation is one session of an otherHost.
type conversation interface {
	ask(prompt string, replies ...reply) turn
	session() string // known after the first prompt
	close()
}

// onOtherHosts runs a scenario in a world of its own for each.
func onOtherHosts(t *testing.T, scenario func(*testing.T, *world, otherHost)) {
	t.Parallel()
	t.Run("Codex", func(t *testing.T) {
		w := newWorld(t)
		scenario(t, w, w.withCodex("OpenAI"))
	})
	t.Run("Gemini", func(t *testing.T) {
		w := newWorld(t)
		scenario(t, w, w.withGemini())
	})
}

func (w *world) needs(client string) {
	if os.Getenv(client) == "" {
		w.t.Skip("the other hosts run only along with Claude Code " + pinnedClient)
	}
}

// largest returns the largest file that a pattern names.
func (w *world) largest(pattern string) (path string) {
	w.t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		w.t.Fatalf("no file is %s: %v", pattern, err)
	}
	return slices.MaxFunc(paths, func(a, b string) int { return len(w.contents(a)) - len(w.contents(b)) })
}

func (w *world) contents(path string) []byte {
	w.t.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return data
}

// requestOf makes a request of each string in another API's messages.
func requestOf(messages gjson.Result) request {
	var texts []string
	var walk func(gjson.Result)
	walk = func(v gjson.Result) {
		switch v.Type {
		case gjson.String:
			texts = append(texts, v.Str)
		case gjson.JSON:
			for _, member := range v.ForEach {
				walk(member)
			}
		}
	}
	walk(messages)
	return request{gjson.Parse(toJSON(args{"messages": texts}))}
}

func write(path, content string) reply {
	return call("Write", args{"file_path": path, "content": content})
}

const (
	failingCheck = "sh check.sh"
	checkError   = "error: the fixtures are stale"
	// bareSummary has nothing of what happened.
	bareSummary = "Some work was done on a shop."
)

// withFailure returns a conversation whose first turn ran into checkError.
func (w *world) withFailure(host otherHost) conversation {
	w.t.Helper()
	w.write("check.sh", "echo '"+checkError+"'; exit 1\n")
	c := host.open()
	c.ask(droppedRule, write("cart.go", "package cart"), bash(failingCheck), say("It fails."))
	return c
}

func wantOnce(t *testing.T, text, part string) {
	t.Helper()
	if n := strings.Count(text, part); n != 1 {
		t.Errorf("found %q %d times, want once, in:\n%s", part, n, text)
	}
}

// wantQuietLog fails if a hook logged an error.
func (w *world) wantQuietLog() {
	w.t.Helper()
	log, _ := os.ReadFile(store.Store{Dir: filepath.Join(w.home, ".carryover")}.LogPath()) // there may be none
	wantNotIn(w.t, string(log), "error")
}

func TestOtherHostsDigestOnceForEachCompaction(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.env = append(w.env, "CARRYOVER_GATE=off") // a nudge would quote the rule too
		c := w.withFailure(host)
		turn := c.ask(mainTask, bash("echo 1").thenCompact(bareSummary), bash("echo 2"), bash("echo 3"), say("Added."))
		if turn.compactions == 0 || len(turn.first().digests()) > 0 {
			t.Fatalf("%d compactions, and before them:\n%s", turn.compactions, turn.first().context())
		}
		digest := turn.requests[2].digest(t)
		wantIn(t, digest, failingCheck, checkError, "cart.go")
		wantNotIn(t, digest, mainTask)
		// Codex keeps the user's messages itself, and Gemini CLI does not.
		wantOnce(t, turn.last().context(), droppedRule)
		wantOnce(t, turn.last().context(), checkError)

		next := c.ask("Go on.", bash("echo 4").thenCompact(bareSummary), bash("echo 5"), say("Done."))
		next.first().digest(t)
		wantIn(t, next.last().digest(t), checkError)
		c.close()
		w.wantQuietLog()
		wantIn(t, w.carryover("status", "--json"), `"delivered": 2`, `"missed": 0`)
	})
}

func TestOtherHostsRemindAndHold(t *testing.T) {
	const (
		standing = "Prices are integer cents."
		atRun    = "The linter wants the build tag e2e."
		atEdit   = "Each migration needs a way down."
		atError  = "Stale fixtures are mended by make seed."
		held     = "Deploy only from the main branch" // Codex would take off a full stop
	)
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.write("check.sh", "echo '"+checkError+"'; exit 1\n")
		w.carryover("note", standing)
		w.carryover("note", "--run", "echo lint", atRun)
		w.carryover("note", "--edit", "migrations/**", atEdit)
		w.carryover("note", "--error", "fixtures are stale", atError)
		w.carryover("note", "--run", "tee", "--hold", held)
		deploy := bash("echo x | tee -a deploys")
		c := host.open()
		turn := c.ask(mainTask, bash("echo lint"), write("migrations/1.sql", "up"), bash(failingCheck), deploy, deploy, bash("echo lint"), say("Added."))
		for i, note := range []string{standing, atRun, atEdit, atError, held} {
			if wantIn(t, turn.requests[i].context(), note); i > 0 {
				wantNotIn(t, turn.requests[i-1].context(), note)
			}
			wantOnce(t, turn.last().context(), note)
		}
		if runs := string(w.contents(filepath.Join(w.project, "deploys"))); runs != "x\n" {
			t.Errorf("of two tries the second alone should have run: %q", runs)
		}
		wantOnce(t, c.ask("Go on.").last().context(), standing)
		c.close()
		w.wantQuietLog()
	})
}

func TestOtherHostsRestoreByteForByte(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		c := w.withFailure(host)
		c.close()
		w.carryover("sweep")
		path := host.transcript(c.session())
		original := w.contents(path)
		w.must(os.RemoveAll(filepath.Dir(path)))

		w.carryover("restore", c.session())
		if restored := w.contents(path); !bytes.Equal(restored, original) {
			t.Fatalf("restored %d bytes, which are not the %d that there were", len(restored), len(original))
		}
		wantIn(t, host.resume(c.session()).ask("Go on.").first().context(), droppedRule, checkError, "It fails.")
	})
}

func TestOtherHostsAreToldWhatClaudeCodeLearned(t *testing.T) {
	const (
		rule   = "Never run echo deploy without asking me first."
		lesson = "Ask the user before a deploy"
	)
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.carryover("init", "--yes")
		w.env = append(w.env, "CARRYOVER_LESSONS=always") // the client is driven without a terminal
		s := w.open()
		s.ask(droppedRule, say("Understood.")) // the session's title, which a later one is offered
		s.ask(rule, w.flushed(), say("Understood."))
		s.compact(bareSummary + "\n\nKeep:\nrule | run echo deploy | " + rule + " | " + lesson)
		s.close()

		turn := host.open().ask(mainTask, bash("ls"), bash("echo deploy"), say("Added."))
		wantNotIn(t, turn.requests[1].context(), rule)
		wantIn(t, turn.last().context(), rule, lesson)
	})
}

func TestOtherHostsTeachClaudeCodeAndSearch(t *testing.T) {
	const rule = "Never run echo deploy without asking me first."
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.carryover("init", "--yes")
		w.env = append(w.env, "CARRYOVER_LESSONS=always", "CARRYOVER_GATE=off")
		w.withFailure(host).close()
		c := host.open()
		c.ask(mainTask, say("Added."))
		turn := c.ask(rule,
			call(host.tool("lesson"), args{"kind": "rule", "moment": "run echo deploy", "quote": rule, "lesson": "Ask first"}),
			call(host.tool("lesson"), args{"kind": "rule", "moment": "always", "quote": "Push whenever you like", "lesson": "Push freely"}),
			call(host.tool("recall"), args{"query": "stale fixtures"}), say("Understood."))
		c.close()
		wantIn(t, turn.requests[1].context(), "Kept as ")
		wantIn(t, turn.requests[2].context(), "not kept: ")
		wantNotIn(t, turn.requests[2].context(), checkError)
		wantIn(t, turn.last().context(), checkError)

		turn = w.open().ask("Ship it.", bash("echo deploy"), say("May I?"))
		wantNotIn(t, turn.first().context(), rule, "Push freely")
		wantIn(t, turn.last().context(), rule, "Ask first")
		w.wantQuietLog()
	})
}

func TestOtherHostsResumeAnEarlierSession(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.withFailure(host).close()
		// This session does work of its own first, and must still not be handed itself.
		turn := host.open().ask(mainTask, write("coupon.go", "package cart"), bash("ls"), bash("pwd"), call(host.tool("resume"), args{}), say("I will."))
		wantIn(t, turn.last().context(), "- user: "+droppedRule, "- agent: ")
		wantNotIn(t, turn.last().context(), "- user: "+mainTask)
	})
}

func TestOtherHostsPassDoctor(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.withFailure(host).close()
		report := w.doctor()
		if !strings.Contains(report, "are approved") && !strings.Contains(report, "trusts this folder") {
			t.Errorf("neither approval nor trust is reported:\n%s", report)
		}
	})
}

func TestOtherHostsNudgeOnce(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, w *world, host otherHost) {
		w.env = append(w.env, "CARRYOVER_GATE=always")
		c := host.open()
		turn := c.ask(lastingRule, bash("ls"), say("Understood."), say("Remember: "+lastingFact))
		wantIn(t, turn.last().context(), nudgeMark)
		if again := c.ask("From now on write every price in cents.", say("Remember: Nobody asked.")); len(again.requests) != 1 {
			t.Errorf("a second nudge: %s", again.last().context())
		}
		c.close()
		notes := w.carryover("notes")
		wantIn(t, notes, "Run the tests with make check")
		wantNotIn(t, notes, "Nobody asked")
		w.wantQuietLog()
	})
}
