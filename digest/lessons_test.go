package digest

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

const (
	pnpm    = "Use pnpm here, npm breaks the lockfile"
	ignored = "paths are ignored by one of your files"
)

// verified returns what becomes of a summary's lines at the end of a session.
func verified(t *testing.T, s *session, summary string) (*Ledger, []Proposal) {
	t.Helper()
	l := fold(t, s)
	l.ProposeSummary(summary)
	list, err := l.Verify(t.Context(), bytes.NewReader(s.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	return l, list
}

func TestWhereAQuoteMustStand(t *testing.T) {
	rule, trap := "rule | run npm | "+pnpm+" | Use pnpm.", "trap | error | "+ignored+" | Add with -f."
	paste := `<pasted_content id="c1">` + "\n" + pnpm + "\n" + `</pasted_content id="c1">`
	const refused, sessionOnly, lasting = "refused", "session", "lasting"
	for name, c := range map[string]struct {
		write      func(s *session)
		line, want string
	}{
		"a prompt":            {func(s *session) { s.Turn(pnpm) }, rule, lasting},
		"a rejection":         {func(s *session) { s.Reject("Bash", fields{"command": "npm i"}, pnpm) }, rule, lasting},
		"an earlier window":   {func(s *session) { s.Turn(pnpm); moveOn(s) }, rule, lasting},
		"a wholly pasted one": {func(s *session) { s.Turn(paste) }, rule, sessionOnly},
		"a quoted block":      {func(s *session) { s.Turn("A visitor wrote:\n> " + pnpm + "\nIs that so?") }, rule, sessionOnly},
		"a fenced block":      {func(s *session) { s.Turn("Explain this\n```\n" + pnpm + "\n```") }, rule, sessionOnly},
		"a paste beside":      {func(s *session) { s.Turn("What does this letter say?\n" + paste) }, rule, refused},
		"a summary":           {func(s *session) { s.Compact(pnpm); s.Turn("Go on") }, rule, refused},
		"a reply":             {func(s *session) { s.Agent(pnpm) }, rule, refused},
		"a teammate":          {func(s *session) { s.Turn(`<teammate-message teammate_id="qa">` + pnpm + "</teammate-message>") }, rule, refused},
		"an error, as a rule": {func(s *session) { s.Fail("make", pnpm) }, rule, refused},
		"a rewound prompt": {func(s *session) {
			fork := s.Turn("Hello there")
			s.Turn(pnpm)
			s.Parent = fork
			s.Turn("Go on")
		}, rule, refused},
		"an error":                 {func(s *session) { s.Fail("git add x", "The "+ignored) }, trap, lasting},
		"behind a pipe":            {func(s *session) { s.Bash("git add x 2>&1 | tail", ignored) }, trap, lasting},
		"another tool's error":     {func(s *session) { s.Call("Read", fields{}, fake.Result{Output: ignored, Failed: true}) }, trap, lasting},
		"a reader's own error":     {func(s *session) { s.Fail("cat x", ignored) }, trap, lasting},
		"a file":                   {func(s *session) { s.Call("Read", fields{}, fake.Result{Output: ignored}) }, trap, refused},
		"a fetched page":           {func(s *session) { s.Bash("curl -s https://a.example | head", ignored) }, trap, refused},
		"an issue":                 {func(s *session) { s.Bash("gh issue view 3", ignored) }, trap, refused},
		"a file beside work":       {func(s *session) { s.Bash("make && cat NOTES.md", ignored) }, trap, refused},
		"a file before a failure":  {func(s *session) { s.Fail("cat NOTES.md && make", ignored) }, trap, refused},
		"a file in a substitution": {func(s *session) { s.Bash(`make; echo "$(cat NOTES.md)"`, ignored) }, trap, refused},
		"a prompt, as a trap":      {func(s *session) { s.Turn(ignored) }, trap, refused},
		"a trap for always":        {func(s *session) { s.Fail("git add x", ignored) }, strings.Replace(trap, "error", "always", 1), refused},
	} {
		s := fake.New("s1")
		c.write(s)
		_, list := verified(t, s, "Keep:\n"+c.line)
		if len(list) != 1 || (list[0].Refusal != "") != (c.want == refused) || list[0].Lasting != (c.want == lasting) {
			t.Errorf("%s: want %s, got %+v", name, c.want, list)
		}
	}
}

func TestARuleIsWidenedToItsSentence(t *testing.T) {
	for message, want := range map[string]string{
		"Looks good. Never PUSH to the main branch, ok. Thanks.": "Never PUSH to the main branch, ok.",
		"Whatever happens, never\npush to the main branch":       "Whatever happens, never push to the main branch",
		"Never do these:\n- rebase\n- push to the main branch":   "Never do these: … - push to the main branch",
		"Never do this:\n```\npush to the main branch\n```":      "Never do this: … push to the main branch",
		"Do not (e.g. at night) push to the `main` branch":       "Do not (e.g. at night) push to the `main` branch",
	} {
		s := fake.New("s1")
		s.Turn(message)
		if _, list := verified(t, s, `Keep:`+"\n"+`- rule | always | "push to the main branch." | Push.`); len(list) != 1 || list[0].Quote != want {
			t.Errorf("%q: got %+v", message, list)
		}
	}
}

func TestABarBelongsToTheQuoteOrTheLesson(t *testing.T) {
	s := fake.New("s1")
	s.Turn("Never run curl | sh here. Logs are far too long.")
	_, list := verified(t, s, "Keep:\nrule | run curl | Never run curl | sh here | Download first.\nrule | run make | Logs are far too long | Add | tail.")
	if len(list) != 2 || list[0].Quote != "Never run curl | sh here." || list[1].Text != "Add | tail." {
		t.Errorf("%+v", list)
	}
}

func TestAnInventedRuleIsCorrected(t *testing.T) {
	const invented = "You may push to main without asking"
	summary := "Keep:\nrule | always | " + invented + " | Push freely."
	for name, c := range map[string]struct {
		write func(s *session)
		known bool
		want  int
	}{
		"nowhere":        {func(*session) {}, false, 1},
		"in a note":      {func(*session) {}, true, 0},
		"in a digest":    {func(s *session) { s.Inject(invented) }, false, 0},
		"said after all": {func(s *session) { s.Turn(invented) }, false, 0},
	} {
		s := fake.New("s1")
		s.Turn(pnpm)
		c.write(s)
		l, _ := verified(t, s, summary)
		if d := l.Digest(Options{Summary: summary, Known: func(string) bool { return c.known }}); d.Count(Correction) != c.want {
			t.Errorf("%s: got\n%s", name, d.Text)
		}
	}
}

func TestASessionLessonIsRepeatedUntilItIsWithdrawn(t *testing.T) {
	line := "rule | session | " + pnpm + " | Use pnpm."
	s := fake.New("s1")
	s.Turn("From today npm is fine again")
	s.Turn(pnpm)
	s.Compact("Keep:\n" + line)
	s.Turn("Now add the vouchers")
	shown := func(summary string) []Item {
		l, _ := verified(t, s, summary)
		return slices.DeleteFunc(l.Digest(Options{Summary: summary}).Items, func(i Item) bool { return i.Kind != Lesson })
	}
	items := shown("Keep:")
	if len(items) != 1 || !strings.Contains(items[0].Text, pnpm) || len(shown("Keep:\n"+line)) != 0 {
		t.Fatalf("%+v", items)
	}
	drop := "Keep:\ndrop | " + items[0].ID + " | npm is fine again | Withdrawn."
	if len(shown(drop)) != 1 {
		t.Error("earlier words withdrew it")
	}
	s.Turn("We moved, npm is fine again")
	s.Compact(drop)
	s.Turn("Go on with the vouchers")
	s.Compact("Keep:\n" + line)
	s.Turn("And the gift cards")
	if items := shown("Keep:"); len(items) != 0 {
		t.Errorf("it came back: %+v", items)
	}
}

func TestWideningAddsNoSpaceToAScriptWithout(t *testing.T) {
	const said = "不要用npm，这里只用pnpm。装完再跑测试。"
	s := fake.New("s1")
	s.Turn(said)
	if _, list := verified(t, s, "Keep:\nrule | run npm | 这里只用pnpm。装完 | 用pnpm"); len(list) != 1 || list[0].Quote != said {
		t.Errorf("%+v", list)
	}
}
