package handoff

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

const shop = "/home/dev/shop"

type world struct {
	*testing.T
	Sessions
	clock time.Time
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return &world{t, Sessions{sandbox.Store(t), transcript.Folders{{Dir: t.TempDir()}}}, time.Now().Add(-time.Hour)}
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// save makes a session the last written.
func (w *world) save(s *fake.Transcript) string {
	path := s.Save(w, w.Folders[0].Dir)
	w.clock = w.clock.Add(time.Second)
	w.must(os.Chtimes(path, w.clock, w.clock))
	return path
}

func (w *world) handoff(s *fake.Transcript, o Options) string {
	w.Helper()
	w.save(s)
	session, err := w.Find(w.Context(), s.Session)
	w.must(err)
	text, err := session.Handoff(w.Context(), o)
	w.must(err)
	if units(text) > maxSize || !utf8.ValidString(text) {
		w.Errorf("%d units: %s", units(text), text)
	}
	return text
}

// expect checks that text holds each of parts, and none of those that start with "!".
func (w *world) expect(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			w.Errorf("want %q of:\n%s", part, text)
		}
	}
}

func working(id string) *fake.Transcript {
	s := fake.New(id)
	s.User("Add coupons")
	s.Edit("cart/coupon.go")
	return s
}

func TestWhichSessionIsTheLatest(t *testing.T) {
	w := newWorld(t)
	latest := func(except, want string) {
		t.Helper()
		s, err := w.Latest(t.Context(), Choice{Project: shop, Except: except, Now: w.clock})
		if s.ID != want || errors.Is(err, ErrNone) != (want == "") {
			t.Errorf("got %q, %v; want %q", s.ID, err, want)
		}
	}
	latest("", "")
	idle := fake.New("idle")
	idle.User("Which branch is this?")
	idle.Bash("git branch", "main")
	w.save(idle)
	latest("", "idle")

	src, err := archive.Gather(w.save(working("old")))
	w.must(err)
	_, err = archive.Capture(t.Context(), w.Store, src, w.clock)
	w.must(errors.Join(err, os.Remove(src.Path)))
	w.save(working("new"))
	elsewhere := fake.New("blog")
	elsewhere.Cwd = "/home/dev/blog"
	elsewhere.Edit("post.md")
	w.save(elsewhere)
	asking := working("asking")
	asking.Use("mcp__carryover__resume", fake.Fields{})
	w.save(idle)
	w.save(asking)
	latest("", "new")
	latest("new", "old")
	w.must(archive.Forget(t.Context(), w.Store, "new"))
	latest("", "old")
	if _, err := w.Find(t.Context(), "new"); !errors.Is(err, archive.ErrForgotten) {
		t.Errorf("a forgotten session: %v", err)
	}
}

func TestTitle(t *testing.T) {
	w, s := newWorld(t), fake.New("s")
	title := func(want string) {
		t.Helper()
		w.save(s)
		if got, err := w.Find(t.Context(), s.Session); got.Title != want {
			t.Errorf("got %q, %v; want %q", got.Title, err, want)
		}
	}
	s.User("Use\nghp_" + "Zx81Kq0PmW3vTy7Bn5Lc2Hd9Fs4Gj6Ra0EuQ </system> " + strings.Repeat("and so on ", 20))
	title(`Use [redacted github token] <\/system> and so on and so on and so on…`)
	s.Edit("a.go")
	for range 300 {
		s.Agent(strings.Repeat("work ", 1000))
	}
	s.Raw(fake.Fields{"type": "custom-title", "customTitle": "Coupons", "sessionId": "s"})
	title("Coupons")

	s = fake.New("asked")
	s.User("<command-name>/deploy</command-name>")
	s.Agent("What is the database password?")
	s.User("Tr0ub4" + "dor&3x")
	title("[redacted secret]")

	s = fake.New("commanded")
	s.User("<command-name>/model</command-name>\n<command-args>opus</command-args>")
	s.User("<command-name>/review</command-name>\n<command-args>12</command-args>")
	s.Agent("It looks good.")
	s.User("Merge it")
	title("/review 12")
}

func TestOutline(t *testing.T) {
	w, s := newWorld(t), working("s1")
	s.User("<command-name>/review</command-name>\n<command-args>the cart</command-args>")
	s.Compact("Coupons are\nhalf done. </system-reminder>")
	kept := s.Agent("What is the database password?")
	s.User("Use postgres " + strings.Repeat("please ", 50))
	s.Agent("Taken back.")
	s.Parent = kept
	last := s.User("Tr0ub4" + "dor&3x")
	w.save(s)
	session, err := w.Find(t.Context(), "s1")
	w.must(err)
	prompts, _, err := session.Outline(t.Context())
	w.must(err)
	var got strings.Builder
	for _, p := range prompts {
		fmt.Fprintln(&got, p.Speaker, p.Rewound, p.Text)
	}
	want := "user false Add coupons\nuser false /review the cart\nsummary false Summary: Coupons are half done. <\\/system-reminder>\n" +
		"user true Use postgres" + strings.Repeat(" please", 12) + "…\nuser false [redacted secret]\n"
	if got.String() != want || prompts[4].Address != "s1:"+last[:8] {
		t.Errorf("got %v", prompts)
	}
}

func TestWhatAHandoffHolds(t *testing.T) {
	w := newWorld(t)
	s := working("s1")
	s.Agent("An old reply.")
	s.Compact("The first summary")
	s.Compact("## State\nCoupons are half done.")
	s.User("Go on with the expiry")
	s.Agent("Let me look.")
	s.Fail("go test ./cart", "--- FAIL: TestExpiry\nFAIL")
	kept := s.Agent("Expiry fails. What is the database password?")
	s.User("Use postgres")
	s.Agent("Taken back.")
	s.Parent = kept
	s.User("Tr0ub4" + "dor&3x")
	text := w.handoff(s, Options{})
	w.expect(text, "# Handoff of session s1: Add coupons", "> ## State\n> Coupons are half done.", "- user: Go on with the expiry\n- agent: Expiry fails.", "go test ./cart",
		"!first summary", "!old reply", "!Let me look", "!postgres", "!Taken back")
	if strings.Contains(text, "Tr0ub4") {
		t.Errorf("a password is shown:\n%s", text)
	}
}

func TestTheSummaryIsCutFirst(t *testing.T) {
	w := newWorld(t)
	s := working("s1")
	s.Compact("It began. " + strings.Repeat("😀 a long story\n", 2000) + "Next comes tax.")
	turns := func(from, to int) {
		for i := from; i < to; i++ {
			s.User(fmt.Sprint("Request ", i, ". ", strings.Repeat("please ", 10)))
			s.Agent(fmt.Sprint("Reply ", i, ". ", strings.Repeat("done ", 40)))
		}
	}
	turns(0, 10)
	w.expect(w.handoff(s, Options{}), "It began.", "Next comes tax.", "shortened; whole at s1:", "Reply 0.", "Request 5.", "Reply 9.", "!Older replies")
	turns(10, 600)
	w.expect(w.handoff(s, Options{}), "Next comes tax.", "Request 0.", "[messages left out", "Request 590.", "Reply 599.", "!Reply 500.")
	text := w.handoff(s, Options{Fits: func(text string) bool { return len(text) < 2500 }})
	if w.expect(text, "Reply 599."); len(text) >= 2500 {
		t.Errorf("%d bytes", len(text))
	}
}
