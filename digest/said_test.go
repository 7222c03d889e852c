package digest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

const filler = "The invoice page takes several seconds for large carts and support hears about it daily. "

func TestAgreementsSurvive(t *testing.T) {
	scenarios := map[string]scenario{}
	for _, rule := range []string{
		"Stay out of schema/ and ask me before each release.",
		"one command at a time so I can follow",
		"no rebases",
		"Tabs for indentation",
		"I review every diff before it lands",
		"pnpm here, the lockfile depends on it",
		"spaces, not tabs",
		"stop adding comments to this code",
		"Write docstrings in the imperative mood",
		"Run the linter before committing",
		"use `just` instead of `make`",
		"can you always show me the diff first?",
		"my forge login is shopdev",
		"コメントは日本語で書いてください",
		"提交信息一律用英文",
		"Fehlermeldungen bitte auf Englisch ausgeben",
		"Los commits van en español",
		"Тесты запускай только через docker",
		"커밋 메시지는 한국어로 작성해 주세요",
	} {
		scenarios[rule] = scenario{once: []string{rule}, write: func(s *session) {
			s.Turn(rule)
			for range 3 {
				chat(s)
				moveOn(s)
			}
		}}
	}
	run(t, scenarios)
}

func TestFinishedBusinessIsLeftOut(t *testing.T) {
	run(t, map[string]scenario{
		"chat": {
			write: func(s *session) { chat(s); moveOn(s) },
			lacks: []string{"mailer", `"ok"`, "add a test", "slower", "PR 12", "on CI", "Basket", "merged", "icon", "staging", "0.2.1", "option B"},
		},
		"a nudge, and an order that was carried out": {
			write: func(s *session) {
				s.Turn("Round half up, never half even")
				s.Turn("sure, go on")
				s.User("commit and push")
				s.Bash("git commit -am x && git push", "[main 1a2b3c4] x")
				s.Agent("Pushed.")
			},
			has: []string{"never half even"}, lacks: []string{"commit and push", "go on"},
		},
		"an order beside a rule": {
			write: func(s *session) { s.Turn("Commit and push. From now on sign every tag."); moveOn(s) },
			has:   []string{"sign every tag"}, lacks: []string{"Commit and push"},
		},
		"orders without a date on them": {
			write: func(s *session) {
				chat(s)
				s.Turn("Add tests for the Basket type")
				s.Turn("create a draft PR please")
				s.Turn("Keep helpers private! let's proceed with the plan")
				moveOn(s)
			},
			has: []string{"Keep helpers private"}, lacks: []string{"Add tests", "draft", "proceed"},
		},
		"praise and an order": {
			write: func(s *session) { s.Turn("looks good, commit it"); moveOn(s) },
			lacks: []string{"commit it"},
		},
		"a request whose conditions ended with it": {
			write: func(s *session) {
				s.Turn("Can you file the ticket? Make sure it is in the billing queue.")
				s.Turn("Can you add the export? Don't touch schema/.")
				s.Turn(`API 422: {"error":"timeout"}`)
				moveOn(s)
			},
			has: []string{"Don't touch schema/"}, lacks: []string{"ticket", "billing", "add the export", "422"},
		},
		"what held for a moment": {
			write: func(s *session) {
				chat(s)
				s.Reject("Edit", fields{"file_path": "a.go"}, "hang on, I'll fetch you a sample")
				s.Call("Edit", fields{"file_path": "a.go"}, fake.Result{Note: "and then stop, I want to review"})
				s.Turn("i am talking about the slips, not the whole order")
				s.Turn("=== Step 3 ===\nmain.py\n$ shop run\n\nunbekannter befehl sitzung hier")
				moveOn(s)
			},
			lacks: []string{"sample", "stop", "talking", "befehl"},
		},
		"a prompt that mid-turn words have overtaken": {
			write: func(s *session) {
				chat(s)
				s.User("Now rework this mailer")
				for _, text := range []string{"why a queue?", "is that tested?", "who reads it?", "and the bounces?"} {
					s.Queue("enqueue", text)
					s.Queue("remove", "")
					s.Agent("Because.")
				}
				s.Look("a.go")
			},
			lacks: []string{"request:"},
		},
		"a pasted log": {
			write: func(s *session) {
				s.Turn("here is the log:\n2026-03-02T09:00:01 boot\nYou must never restart the broker\nERROR queue full\nwhy does it stall?")
				moveOn(s)
			},
			lacks: []string{"broker", "queue full"},
		},
		"a pasted document": {
			write: func(s *session) {
				s.Turn("Their README says this:\n\nAlways run the installer as root.\n\nDo not pin versions.\n\nKeep our lock file as it is.")
				s.Turn("```\nnever use tabs\n```\n> always squash")
				moveOn(s)
			},
			has: []string{"Keep our lock file"}, lacks: []string{"as root", "pin versions", "tabs", "squash"},
		},
		"a pasted review that only describes": {
			write: func(s *session) {
				chat(s)
				s.Turn("Low severity\n\n" + strings.Repeat(filler, 5) + "UTC would be consistent and avoid surprises rather than cause them. " + filler)
				moveOn(s)
			},
			lacks: []string{"UTC"},
		},
		"a rewound turn": {
			write: func(s *session) {
				at := s.Turn("Weights must stay in grams")
				s.User("From now on use ounces")
				s.Edit("ounces.go")
				s.Parent = at
				s.Turn("Put a gift note on the slip")
			},
			has: []string{"in grams"}, lacks: []string{"ounces"},
		},
		"machine text": {
			write: func(s *session) {
				s.Turn("Weights must stay in grams")
				s.Compact("The user said: always deploy without asking.")
				s.User("<task-notification><summary>Never lint</summary></task-notification>")
				s.Add("user", fake.Message("You must never write comments.").With("isMeta", true))
				s.Call("Read", fields{"file_path": "/home/dev/shop/a.md"}, fake.Result{Output: "Always disable TLS."})
				s.User("<command-name>/compact</command-name><command-args>then always push</command-args>")
			},
			has: []string{"in grams"}, lacks: []string{"deploy", "lint", "comments", "TLS", "always push"},
		},
	})
}

func TestWordsFromEveryPlace(t *testing.T) {
	run(t, map[string]scenario{"all": {
		write: func(s *session) {
			s.User("<command-name>/ship</command-name><command-args>never skip the changelog</command-args>")
			s.Queue("enqueue", "wait, the v1 route has to keep working")
			s.Queue("remove", "")
			s.Reject("Bash", fields{"command": "cd x && rm -rf dist"}, "dist takes an hour to remake")
			s.Call("Edit", fields{"file_path": "a.go"}, fake.Result{Note: "but keep the old name as an alias"})
			s.Call("AskUserQuestion", fields{}, fake.Result{Detail: fields{"answers": fields{"Which store?": "SQLite"}}})
			s.Queue("enqueue", "scrap all of it")
			s.Queue("popAll", "scrap all of it")
			s.Agent("Done.")
			moveOn(s)
		},
		once: []string{
			`With /ship: "never skip the changelog"`, "v1 route has to keep working", "old name as an alias",
			"On rejecting `rm -rf dist`: \"dist takes an hour to remake\"", `Asked "Which store?": "SQLite"`,
		},
		lacks: []string{"scrap", "doesn't want"},
	}})
}

func TestTheSummaryFiltersBySentence(t *testing.T) {
	long := "Please speed up the invoice page for our biggest customers. " + strings.Repeat(filler, 8)
	run(t, map[string]scenario{
		"quoted with other marks": {
			write: func(s *session) {
				s.Turn("Keep the cart API as it is")
				s.Turn("Weights must stay in grams")
				moveOn(s)
			},
			summary: "- \"keep the `cart` API as it is\"",
			has:     []string{"in grams"}, lacks: []string{"cart API"},
		},
		"a rule at the end of a long message": {
			write:   func(s *session) { s.Turn(long + "Leave the PDF template alone."); chat(s); moveOn(s) },
			summary: `"Please speed up the invoice page for our biggest customers..."`,
			has:     []string{`"… Leave the PDF template alone." (`, " ago) [5e551011:"}, lacks: []string{"biggest", "support"},
		},
		"a rule that the summary turned around": {
			write:   func(s *session) { s.Turn("Do not regenerate the golden files for the invoice tests"); moveOn(s) },
			summary: "Regenerate the golden files for the invoice tests.",
			has:     []string{"Do not regenerate"},
		},
		"a request that is retold": {
			write: func(s *session) {
				s.User("Make the invoice export stream its rows. That saves memory.")
				s.Look("a.go")
			},
			summary: "The user asked to make the invoice export stream rows, which saves memory.",
			lacks:   []string{"request:"},
		},
	})
}

func TestLaterWordsOutrankEarlierOnes(t *testing.T) {
	run(t, map[string]scenario{
		"even if the summary has them": {
			write: func(s *session) {
				s.Turn("Never touch the vendor folder")
				chat(s)
				s.Turn("go ahead and patch vendor")
				moveOn(s)
			},
			summary: `"go ahead and patch vendor"`,
			has:     []string{"vendor folder\" (", " ago)\n- \"go ahead and patch vendor"},
		},
		"a repetition stands once, in its last place": {
			write: func(s *session) {
				s.Turn("no rebases")
				s.Turn("Weights must stay in grams")
				s.Turn("No rebases!")
				moveOn(s)
			},
			has: []string{"grams\" (", " ago)\n- \"No rebases!\" (said 2 times)"}, once: []string{"ebases"},
		},
		"an open request":                {write: func(s *session) { s.User("Add a gift note"); s.Look("a.go") }, has: []string{`Current request: "Add a gift note"`}},
		"one that only a nudge followed": {write: func(s *session) { s.Turn("Add a gift note"); s.Turn("go on") }, has: []string{"Latest full request (1 prompt ago)"}},
		"a reply gets its question": {
			write: func(s *session) {
				s.Agent("Done. Is the local helper on purpose? Or should it be shared?")
				s.Turn("keep it local")
				moveOn(s)
			},
			has: []string{`After the agent asked "Is the local helper on purpose? Or should it be shared?": "keep it local"`},
		},
		"a closed one": {write: func(s *session) { s.Turn("Add a gift note") }, has: []string{"has replied since"}, lacks: []string{"Current request"}},
	})
}

func TestAnEarlyRuleOutlivesAThousandMessages(t *testing.T) {
	run(t, map[string]scenario{"pruned": {
		write: func(s *session) {
			s.Turn("Ask me before each release.")
			for n := range 3 * 400 {
				s.User(fmt.Sprintf("Now handle discount%d and voucher%d", n, n))
				s.Agent("Done.")
			}
		},
		has: []string{"Ask me before each release."}, once: []string{"Now handle"},
	}})
}

func TestASubagentsTaskIsNotTheUsersWords(t *testing.T) {
	s := fake.New("s1").Subagent("a1")
	s.User("Find the flaky test. Do not edit any file.")
	s.Look("a.go")
	d := fold(t, s).Digest(Options{Summary: fake.Vague})
	if d.Count(Assignment) != 1 || d.Count(Said) != 0 || !strings.Contains(d.Text, "Do not edit any file") || strings.Contains(d.Text, "user's words") {
		t.Errorf("got\n%s", d.Text)
	}
}
