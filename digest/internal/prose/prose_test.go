package prose

import (
	"slices"
	"testing"
)

func TestWeigh(t *testing.T) {
	for _, c := range []struct {
		text   string
		form   Form
		weight int
	}{
		{"yep, go ahead", Nudge, 0},
		{"B.", Nudge, 0},
		{"From now on:", Statement, General},
		{"続けてください", Nudge, 0},
		{"why is the cart slow", Question, 0},
		{"これは何のためですか", Question, 0},
		{"can you look at the mailer?", Question, 0},
		{"could you always show the diff first?", Statement, General},
		{"ok, now fix this", Errand, 0},
		{"Put fixtures beside their tests", Order, 0},
		{"Run the linter before committing", Order, Restricting},
		{"no rebases", Statement, Restricting + 1},
		{"no, the other mailer", Statement, 1},
		{"please don't reformat", Statement, Restricting},
		{"the upload always hangs", Statement, Leaning},
		{"and never on Fridays", Statement, General},
		{"keep the flag for now", Statement, Restricting - 1},
		{"Kommentare nur auf Deutsch", Statement, Restricting},
		{"今後はタブを使う", Statement, General},
	} {
		if form, weight := weigh(c.text, wordsOf(c.text)); form != c.form || weight != c.weight {
			t.Errorf("%q: form %d and weight %d, want %d and %d", c.text, form, weight, c.form, c.weight)
		}
	}
}

func TestSentences(t *testing.T) {
	got := Sentences("1. Use `a. B` e.g. in v1.2! Why?  はい。いいえ")
	if want := []string{"1. Use `a. B` e.g. in v1.2!", "Why?", "はい。", "いいえ"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInvalidTextIsOneSentence(t *testing.T) {
	if got := Sentences("\xe9"); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestPastesAreLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"Two rules:\n- no rebases\n- small commits":                    "Two rules: - no rebases - small commits",
		"it hangs\n$ make\nbuilding the shop\nERROR no disk\nwhy?":     "it hangs … why?",
		"see this:\n\nAlways use root.\n\nAnd pin nothing.\n\nAgreed?": "see this: … Agreed?",
		"before\n```\nnever mind\n```":                                 "before …",
		"use https://forge.example/o/r/pull/112#r27 as the model":      "use https://forge.example/o/r/pull/112#r27 as the model",
		"panic: nil map": "…",
	} {
		if got := Read(text).String(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestForeign(t *testing.T) {
	for text, want := range map[string]bool{
		"Los commits van en rama aparte": true, "只用英文": true, "Tabs for indentation": false, "tests tests tests tests": false, "git log --oneline --graph --all": false,
	} {
		if Read(text).Foreign != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestTopics(t *testing.T) {
	if share := TopicsOf("Streaming the exported rows").Share(TopicsOf("export streams each row")); share != 1 {
		t.Errorf("share %v", share)
	}
	if n := TopicsOf("請求書を修正").Shared(TopicsOf("請求書の印刷")); n != 2 {
		t.Errorf("%d shared", n)
	}
}
