package digest

import (
	"strings"
	"testing"
)

func TestLasting(t *testing.T) {
	const explicit, correction, none = "explicit", "correction", "none"
	brief := strings.Repeat("The importer reads one row at a time. ", 9)
	for _, c := range []struct{ message, want, quote string }{
		{"From now on, use pnpm in this repo.", explicit, ""},
		{"Looks good. Going forward please squash before merging.", explicit, "Going forward please squash before merging."},
		{"Always run the linter before you commit", explicit, ""},
		{"Why npm? Always use pnpm.", explicit, "Always use pnpm."},
		{"never push to main", explicit, ""},
		{"Remember to use uv for every script.", explicit, ""},
		{"You keep adding comments that restate the code.", explicit, ""},
		{"Could you always ask before deleting a branch?", explicit, ""},
		{"From now on:\n- tabs in Makefiles only", explicit, "From now on: - tabs in Makefiles only"},
		{"Sort the imports by length. Always do that.", explicit, ""},
		{"Ab jetzt bitte nur noch deutsche Kommentare.", explicit, ""},
		{"今後はコミットの前にテストを実行してください。", explicit, ""},
		{brief + "From now on sign each commit.", explicit, "From now on sign each commit."},

		{"No, don't mock the database.", correction, ""},
		{"Use pnpm, not npm.", correction, ""},

		{"Add the coupon field.", none, ""},
		{"Never mind, carry on.", none, ""},
		{"Does it always run the tests?", none, ""},
		{"The worker starts but never finishes.", none, ""},
		{"The field is computed, never shown.", none, ""},
		{"For the rest of this session, always ask first.", none, ""},
		{"Don't commit yet.", none, ""},
		{"I don't know why that fails.", none, ""},
		{"Let's print a blank line before each commit.", none, ""},
		{"Maybe we should always cache it.", none, ""},
		{"If the file exists, do not overwrite it.", none, ""},
		{brief + "Always show the row's number.", none, ""},
		{"Here is the log:\nERROR from now on all writes fail\nERROR never retry this", none, ""},
		{"Why?\n```\nAlways run make first.\n```", none, ""},
		{"To hide this going forward, run:\n    tool config --quiet", none, ""},
		{"always", none, ""},
		{"", none, ""},
	} {
		got, list := none, Lasting(c.message)
		if len(list) > 0 {
			if got = correction; list[0].Explicit {
				got = explicit
			}
		}
		if c.quote == "" {
			c.quote = c.message
		}
		if got != c.want || len(list) > 1 || got != none && list[0].Text != c.quote {
			t.Errorf("%q gives %+v, want %s", c.message, list, c.want)
		}
	}
}

func TestInstructionSaidIn(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          bool
	}{
		{"No, don't mock the database.", "Stop mocking the database!", true},
		{"Use pnpm, not npm.", "I said pnpm instead of npm", true},
		{"Don't mock the database.", "Don't drop the database.", false},
		{"Don't touch that.", "Don't touch the cart's rounding, refunds or invoices.", false},
	} {
		if got := (Instruction{Text: c.first}).SaidIn(c.second); got != c.want {
			t.Errorf("%q in %q: %v", c.first, c.second, got)
		}
	}
}
