package answer

import (
	"strings"
	"testing"

	"github.com/carryover/carryover/digest/recall/internal/index"
)

func TestSubjects(t *testing.T) {
	spell := strings.NewReplacer(`"`, "", "(", "", ")", "", " AND ", " ", " OR ", " | ")
	for _, c := range []struct{ question, about, setting, want string }{
		{"Why are totals kept in cents?", "", "cart", "total cent"},
		{"Which refund bugs have come back?", "", "", "refund"},
		{"How is error handling done?", "", "", "error handl"},
		{"Why was the token refresh architecture chosen, and what was rejected?", "", "", "token refresh"},
		{"What production failures involved token rotation, or session expiry?", "", "", "token rotat | session expiri"},
		{"How are gift cards rounded?", "", "", "gift card"},
		{"How are prices rounded?", "", "", "price round"},
		{"What broke in total.go?", "", "", "totalgo"},
		{"Why cents?", "Till", "cart", "cent | till"},
		{"Which approaches were rejected, and why?", "", "cart", "cart"},
		{"Which approaches were rejected, and why?", "", "", ""},
		{`"?* NEAR(x`, "", "", "near x"},
	} {
		q := Parse(c.question, strings.Fields(c.about), strings.Fields(c.setting))
		if got := spell.Replace(string(q.Condition())); got != c.want || q.HasSubject() != (c.want != "") {
			t.Errorf("%s: got %q, want %q", c.question, got, c.want)
		}
	}
}

func TestSentences(t *testing.T) {
	const (
		cents   = "Why are totals kept in cents?"
		refunds = "Which refund bugs have come back?"
		whole   = "="
	)
	user, agent := (*Question).InMessage, (*Question).InReply
	for _, c := range []struct {
		question string
		in       func(*Question, string) Found
		rare     bool
		text     string
		want     string
	}{
		{cents, user, false, "Hello. We keep totals in cents because floats lost a penny. Can you look?", "We keep totals in cents because floats lost a penny."},
		{cents, user, false, "Always keep totals in cents. Yen are the exception.", whole},
		{cents, user, true, "Should the totals be in cents or in euros?", ""},
		{cents, user, true, "Now convert these totals to cents for me", ""},
		{cents, user, true, "Here is the log:\ntotals must always be in cents\nsays the linter", ""},
		{cents, user, true, "The totals look fine today. It costs fifty cents.", ""},
		{"What are the rules for migrations?", user, false, "Leave migrations/ alone and ask me first.", whole},
		{"What are the rules for migrations?", user, false, "The migrations ran, but no commit was made.", ""},
		{"What is the scope rule?", user, true, "Never put that into scope_helpers.rs again.", ""},
		{"What is the limit on max retries?", user, true, "The limit for maxRetries is always three.", whole},
		{"Warum Beträge in Cent?", user, true, "Beträge werden immer in Cent gespeichert.", whole},
		{"为什么金额用分存储？", user, true, "金额一律用分存储，浮点数会丢失精度。", whole},
		{"Why is the café closed?", user, true, "The cafe is closed because nobody came.", whole},

		{cents, agent, false, "Done.\n- Totals are held in cents because floats drift.", "Totals are held in cents because floats drift."},
		{cents, agent, false, "The totals are shown in cents on the receipt.", ""},
		{cents, agent, true, "The totals are shown in cents on the receipt.", whole},
		{cents, agent, true, "**Checked**: totals and cents look fine to me.", ""},
		{cents, agent, true, "Let me move the totals to cents because floats drift.", ""},
		{cents, agent, true, "The totals are in cents because of three things:\n1. Tax", ""},
		{cents, agent, true, "```\nTotals are held in cents because floats drift.\n```", ""},
		{cents, agent, true, "| Totals are held in cents because floats drift. |", ""},
		{cents, agent, true, "Totals failed because " + strings.Repeat("very ", 20) + "long lines cost cents.", ""},
		{refunds, agent, false, "The root cause of the double refund was a retried webhook.", whole},
		{refunds, agent, true, "The refund form has a new title now.", ""},
		{"What are the testing conventions?", agent, false, "These tests never touch the second branch.", ""},
	} {
		q := Parse(c.question, nil, nil)
		q.Rare = c.rare
		if c.want == whole {
			c.want = c.text
		}
		if got := c.in(q, c.text); got.Text != c.want || (got.Strength > 0) != (c.want != "") {
			t.Errorf("%s of %q: got %+v, want %q", c.question, c.text, got, c.want)
		}
	}
}

func TestALongSentenceIsNotCut(t *testing.T) {
	for middle, want := range map[int]bool{1: true, 40: false} {
		text := "We always keep totals in cents, " + strings.Repeat("and so on ", middle) + "unless it rains."
		if got := Parse("Why are totals kept in cents?", nil, nil).InMessage(text); (got.Text == text) != want || !want && got.Text != "" {
			t.Errorf("got %q", got.Text)
		}
	}
}

func TestAllBut(t *testing.T) {
	spell := strings.NewReplacer(" AND ", "", " OR ", "|")
	words := []index.Condition{"a", "b", "c", "d", "e", "f"}
	for _, c := range []struct {
		spare, of int
		want      string
	}{{0, 3, "(abc)"}, {1, 4, "((ab(c|d))|((a|b)cd))"}, {1, 5, "((ab)|(cde))"}, {2, 6, "((ab)|(cd)|(ef))"}} {
		if got := spell.Replace(string(allBut(c.spare, words[:c.of]))); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add("Why are totals kept in cents, or in total.go?", "- We keep totals in cents because floats drift.")
	f.Add("How are tries and possibilities dying?", "Try the possibility of dying, always.")
	f.Add("为什么金额用分存储？", "金额一律用分存储")
	f.Fuzz(func(t *testing.T, question, text string) {
		text = strings.ToValidUTF8(text, "") // as all that the index holds is
		q := Parse(question, []string{question}, nil)
		q.Rare = true
		if q.HasSubject() && strings.Contains(string(q.Condition()), "()") {
			t.Errorf("an empty condition in %s", q.Condition())
		}
		for _, found := range []Found{q.InMessage(text), q.InReply(text)} {
			for word := range strings.FieldsSeq(found.Text) {
				if word != "…" && !strings.Contains(text, word) {
					t.Errorf("%q is not in the text", word)
				}
			}
		}
	})
}
