package prose

import (
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Use v1.2, e.g. this. Why? Run `a. b` now!": "Use v1.2, e.g. this.|Why?|Run `a. b` now!",
		"一つ。二つ。":                                    "一つ。|二つ。",
		"never push\nto main\nThanks a lot":         "never push to main|Thanks a lot",
		"Rules:\n1. Ask\n2. Wait\n\nDone":           "Rules:|<1. Ask|<2. Wait|Done",
		"See\n```\nrm it\n```\n> said\nOk":          "See|>```|>rm it|>```|>> said|Ok",
		"bad \xff byte. Next":                       "bad \xff byte.|Next",
	} {
		var got []string
		for _, s := range Sentences(text) {
			if s.Quoted {
				s.Text = ">" + s.Text
			} else if s.Lead >= 0 {
				s.Text = "<" + s.Text
			}
			got = append(got, s.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestMentions(t *testing.T) {
	for phrases, want := range map[string]bool{"dont push": true, ", dont": true, "x|main ,": true, ", push": false, "pus": false} {
		if Mentions("OK. Don’t push to **main**.", phrases) != want {
			t.Errorf("%q: want %v", phrases, want)
		}
	}
}

func TestTopics(t *testing.T) {
	a, b := TopicsOf("Stop mocking the databases"), TopicsOf("Never mock a database")
	if a.Shared(b) != 2 || b.Share(a) != 1 || TopicsOf("金額を保存").Shared(TopicsOf("保存する")) != 1 {
		t.Errorf("%q and %q", a, b)
	}
}
