package findings

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

type session = fake.Transcript

// surveyOf reads a session for each function, in that order.
func surveyOf(t *testing.T, writers ...func(*session)) Report {
	t.Helper()
	var survey Survey
	for i, write := range writers {
		s := fake.New(strings.Repeat(string(rune('a'+i)), 8))
		write(s)
		read(t, &survey, "", s)
	}
	return survey.Report(1)
}

func read(t *testing.T, survey *Survey, id string, s *session) {
	t.Helper()
	if err := survey.Read(t.Context(), id, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(s.Bytes())), nil }); err != nil {
		t.Fatal(err)
	}
}

const noModule = "ModuleNotFoundError: No module named 'psycopg'"

func failing(more func(*session)) func(*session) {
	return func(s *session) {
		s.Fail("pytest tests/", "collecting, in "+s.Session+"\n"+noModule)
		more(s)
	}
}

func nothing(*session) {}

func TestAnErrorThatCameBackHasItsNote(t *testing.T) {
	r := surveyOf(t, failing(func(s *session) { s.Bash("ls", ""); s.Bash("uv run pytest tests/", "ok") }), failing(nothing))
	f := r.Errors.Examples[0]
	if r.Sessions != 2 || r.Errors.Count != 1 || f.Text != noModule || f.Sessions != 2 {
		t.Fatalf("%+v %+v", r, f)
	}
	if !strings.HasPrefix(f.First.Address, "aaaaaaaa:") || !strings.HasPrefix(f.Again.Address, "bbbbbbbb:") {
		t.Errorf("at %s and %s", f.First.Address, f.Again.Address)
	}
	if want := []string{"note", "--error", noModule, "After this error, this worked: uv run pytest tests/"}; !slices.Equal(f.Note, want) {
		t.Errorf("%q", f.Note)
	}
}

func TestWhichErrorsCount(t *testing.T) {
	cured := failing(func(s *session) { s.Bash("uv run pytest tests/", "ok") })
	same := func(s *session) { s.Fail("make docs", "make: no rule to make target docs") }
	for name, c := range map[string]struct {
		first, second func(*session)
		count         int
	}{
		"the whole output":  {same, same, 1},
		"cured by an edit":  {failing(func(s *session) { s.Edit("a.py"); s.Bash("uv run pytest tests/", "ok") }), failing(nothing), 0},
		"another command":   {failing(func(s *session) { s.Bash("git commit", "") }), failing(nothing), 0},
		"hidden by a pipe":  {failing(func(s *session) { s.Bash("pytest tests/ | tail", noModule) }), failing(nothing), 0},
		"in one session":    {func(s *session) { cured(s); cured(s) }, nothing, 0},
		"in other projects": {cured, func(s *session) { s.Cwd = "/home/dev/blog"; cured(s) }, 0},
	} {
		if r := surveyOf(t, c.first, c.second); r.Errors.Count != c.count {
			t.Errorf("%s: %+v", name, r.Errors.Examples)
		}
	}
}

func TestWordsTypedAgain(t *testing.T) {
	typing := func(text string) func(*session) { return func(s *session) { s.Turn(text) } }
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	for _, c := range []struct{ first, second, text, note string }{
		{"Add the cart. Use pnpm here, and not npm.", "use pnpm here, not npm! Now the tax.", "Use pnpm here, and not npm.", "Use pnpm here, and not npm."},
		{"请不要修改数据库迁移文件。", "请不要修改数据库迁移文件", "请不要修改数据库迁移文件。", "请不要修改数据库迁移文件。"},
		{"Log in with the token " + secret, "Log in with the token " + secret, "Log in with the token [redacted", ""},
		{"I think we should be able to round each line", "I think we should be able to ship the gift cards on Monday", "", ""},
		{"yes, go on", "yes, go on", "", ""},
	} {
		f := surveyOf(t, typing(c.first), typing(c.second)).Words.Examples
		if (len(f) > 0) != (c.text != "") || len(f) > 0 && (!strings.HasPrefix(f[0].Text, c.text) || strings.TrimPrefix(strings.Join(f[0].Note, " "), "note ") != c.note) {
			t.Errorf("%q: %+v", c.second, f)
		}
	}
}

func TestAnAnswerToAQuestionForASecretIsMasked(t *testing.T) {
	secret := "x7Kq" + "9mZ2" + "vB4n"
	answer := "try " + secret + " for the staging database"
	for question, want := range map[string]string{
		"What is the password?":  "try [redacted secret] for the staging database",
		"Which one shall I use?": answer,
	} {
		answering := func(s *session) {
			s.Agent(question)
			s.Turn(answer)
			s.Compact("Nothing much.")
		}
		r := surveyOf(t, answering, answering)
		if r.Words.Count != 1 || r.Dropped.Count != 2 {
			t.Fatalf("%s %+v", question, r)
		}
		if typed := r.Words.Examples[0]; typed.Text != want || r.Dropped.Examples[0].Text != want || (typed.Note != nil) != (want == answer) {
			t.Errorf("%s %+v", question, r)
		}
	}
}

func TestAForkRepeatsNothing(t *testing.T) {
	s := fake.New("aaaaaaaa")
	s.Turn("Use pnpm here, and not npm.")
	s.Fail("make docs", "make: no rule to make target docs")
	s.Compact("Nothing much.")
	var survey Survey
	read(t, &survey, "parent", s)
	read(t, &survey, "fork", s)
	if r := survey.Report(1); r.Sessions != 2 || r.Compactions != 1 || r.Words.Count+r.Errors.Count != 0 || r.Dropped.Count != 1 {
		t.Errorf("%+v", r)
	}
}

func TestWhatASummaryDropped(t *testing.T) {
	r := surveyOf(t, func(s *session) {
		s.Turn("Would a ledger table make refunds simpler?")
		s.Turn("Leave the migrations folder to the database team")
		s.Turn("Prices must stay in whole cents")
		s.Turn("Add a coupon field to the checkout form")
		s.Compact("Prices must stay in whole cents. The checkout form is to get a coupon field.")
	})
	if r.Compactions != 1 || r.Dropped.Count != 2 || r.Dropped.Examples[0].Text != "Leave the migrations folder to the database team" {
		t.Errorf("%+v", r)
	}
}
