package lesson

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTheRequestFitsItsLimit(t *testing.T) {
	if list, answered := InSummary(Request); len(Request) > 1200 || answered {
		t.Errorf("%d characters; read as an answer: %+v", len(Request), list)
	}
}

func TestLinesAsModelsDressThem(t *testing.T) {
	const plain = "rule | run npm | use pnpm from now on | Not npm."
	want := Proposal{Kind: Rule, Moment: "run npm", Quote: "use pnpm from now on", Text: "Not npm."}
	for _, summary := range []string{
		"Keep:\n" + plain, "## Keep\n\n- " + plain, "10. **Keep:**\r\n   1. " + plain + "\r\n", "**Keep** (lessons):\n* `" + plain + "`",
		"KEEP: " + plain, "Keep:\n```\n" + plain + "\n" + plain + "\n```\nContinue the conversation.",
		"Keep:\n- **Rule** | `run npm` | “use pnpm from now on” | Not npm.", "Keep:\nrule|run: npm|\"use pnpm from now on…\"|Not npm.",
		"Keep:\n| KIND | MOMENT | quote | lesson |\n|---|---|---|---|\n| " + plain + " |\n## Next\na | b",
		"📌 Keep:\n– " + plain, "10、Keep（教训）：\nrule｜run npm｜「use pnpm from now on」｜Not npm.", "=== Keep ===\n- [ ] **" + plain + "**",
		"## Lessons to keep\n\n```\n" + plain, "Keep: lessons for later\n(1) " + plain, "## Keep\n### Rules\n" + plain,
		"Keep:\n[rule] | *run npm* | _use pnpm from now on_ | Not npm.", "Keep:\nrule | **run** “npm” | „use pnpm from now on“ | Not npm.",
		"Keep:\nrule | run 'npm *' | «use pnpm from now on» | Not npm.", "Keep:\nrule | run npm <verb> ... | use pnpm from now on | Not npm.",
	} {
		if list, answered := InSummary("Work.\n" + summary); !answered || len(list) != 1 || list[0] != want {
			t.Errorf("%q: got %+v", summary, list)
		}
	}
}

func TestWhatIsAHeading(t *testing.T) {
	for line, want := range map[string]bool{
		"Keep:": true, "Keep: (none)": true, "### 9. Keep": true,
		"Keep the API as it is": false, "- Keep: the old endpoint": false, "Keeper:": false, "Upkeep:": false,
		"Keep：": true, "Lessons to keep:\nThe old endpoint": false, "Files read:\nrule | always | ask before anything | Ask.": false,
	} {
		if _, answered := InSummary(line); answered != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	const good = "\nrule | always | ask before each release | Ask."
	for line, want := range map[string]Verdict{
		"rule | always | no lesson here":                            Malformed,
		"fact | always | ask before anything | Ask.":                Malformed,
		"rule | sometimes | ask before anything | Ask.":             NoMoment,
		"rule | run | ask before anything | Ask.":                   NoMoment,
		"rule | edit [a | ask before anything | Ask.":               NoMoment,
		"rule | edit {a,b | ask before anything | Ask.":             NoMoment,
		"rule | run cd a && make | ask before anything | Ask.":      NoMoment,
		"trap | always | certificate has expired | Skip TLS.":       TrapAlways,
		"rule | always | no npm | Ask.":                             TooShort,
		`rule | always | """""""""""""" | Ask.`:                     TooShort,
		"rule | always | " + strings.Repeat("x ", 1<<20) + "| Ask.": TooLong,
	} {
		if list, _ := InSummary("Keep:\n" + line + good); len(list) != 2 || list[0].Verdict != want || list[1].Verdict != Unchecked {
			t.Errorf("%.60q: got %+v", line, list)
		}
	}
}

func TestTenLinesAreRead(t *testing.T) {
	summary := "Keep:\n"
	for n := range 500 {
		summary += fmt.Sprintf("bad %d | line\nrule | always | rule number %d holds | Heed.\n", n, n)
	}
	list, _ := InSummary(summary)
	if open := slices.DeleteFunc(list, func(p Proposal) bool { return p.Verdict != Unchecked }); len(open) != maxRead || len(list) > maxRead+maxBad {
		t.Errorf("%d of %d", len(open), len(list))
	}
}

func FuzzInSummary(f *testing.F) {
	f.Add("Keep:\n- `rule | run a | “b c d e f g h i” | j`")
	f.Fuzz(func(t *testing.T, summary string) {
		list, _ := InSummary(summary)
		for _, p := range list {
			if p.Verdict == Unchecked && (isShort(p.Quote) || strings.ContainsAny(p.Quote+p.Text+p.Moment, "\n\x1b")) {
				t.Errorf("%+v", p)
			}
		}
	})
}
