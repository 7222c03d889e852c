package gate

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/testdata/fake"
)

func situations() *rapid.Generator[Situation] {
	return rapid.Custom(func(t *rapid.T) Situation {
		// Mostly false, or hardly any situation would allow a nudge.
		flag := func(name string) bool { return rapid.IntRange(0, 4).Draw(t, name) == 4 }
		return Situation{
			Mode: rapid.SampledFrom([]Mode{"", Attended, Always, Off, "sometimes"}).Draw(t, "mode"), Owed: rapid.IntRange(0, 9).Draw(t, "owed"),
			Nudged: flag("nudged"), Continuing: flag("continuing"), Background: flag("background"), Asking: flag("asking"), Headless: flag("headless"),
		}
	})
}

func TestEachBoundSilencesAndNothingElseDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := situations().Draw(t, "situation")
		bound := s.Mode == Off || s.Owed == 0 || s.Nudged || s.Continuing || s.Background || s.Asking || s.Headless && s.Mode != Always
		if nudge, reason := Decide(s); nudge == bound || nudge != (reason == "") {
			t.Fatalf("%v, %q", nudge, reason)
		}
	})
}

func TestAlwaysLiftsOnlyHeadless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		always := situations().Draw(t, "situation")
		always.Mode = Always
		attended := always
		attended.Mode, attended.Headless = Attended, false
		got, _ := Decide(always)
		if want, _ := Decide(attended); got != want {
			t.Fatal(got)
		}
	})
}

func TestAnySessionHasAtMostOneNudge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nudges := 0
		for _, s := range rapid.SliceOfN(situations(), 1, 50).Draw(t, "stops") {
			s.Nudged = nudges > 0
			if nudge, _ := Decide(s); nudge {
				nudges++
			}
		}
		if nudges > 1 {
			t.Fatal(nudges)
		}
	})
}

func TestAsks(t *testing.T) {
	for reply, want := range map[string]bool{
		"Done. Shall I push?":                              true,
		"**Which one?**\n\n1. Redis\n2. Postgres\n3. Both": true,
		"Should I go on?\n\nI would say yes.":              true,
		"続けますか？":                                           true,
		"Two ways are open. Let me know which you want.":   true,
		"Done. Let me know if anything else comes up.":     false,
		"Why did it fail?\n\nA race.\n\nIt is fixed.":      false,
		"See https://example.com/a?b=1 and `ok? x : y`.":   false,
		"Added:\n```\nfoo = bar?\n```":                     false,
		"":                                                 false,
	} {
		if Asks(reply) != want {
			t.Errorf("%q: want %v", reply, want)
		}
	}
}

func TestFacts(t *testing.T) {
	for reply, want := range map[string][]string{
		"Remember: Use pnpm.": {"Use pnpm."},
		"Sure.\r\n- **Remember:** one\r\n2. `Remember: two`\r\n":      {"one", "two"},
		"**Remember**: one\nremember: run `make`":                     {"one", "run `make`"},
		"Remember: a\nRemember: a\nRemember: b\nRemember: c":          {"a", "b"},
		"Remember: None of the tests may use the network":             {"None of the tests may use the network"},
		"Remember: none\nRemember: <fact>\nRemember:":                 nil,
		"Remember: nothing (it was a one-off)":                        nil,
		"I will remember: that\n> Remember: x\n```\nRemember: y\n```": nil,
	} {
		if got := Facts(reply, 2); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", reply, got)
		}
	}
}

// follow folds a transcript, with a Stop at each of the sizes.
func follow(t rapid.TB, data []byte, sizes ...int) Debts {
	var p Position
	var d Debts
	for _, size := range append(sizes, len(data)) {
		news, err := p.Advance(context.Background(), bytes.NewReader(data[:size]), int64(size))
		if err != nil {
			t.Fatal(err)
		}
		d.Fold(news, filepath.FromSlash("/c/projects/p/memory"))
		p = ParsePosition(p.Bytes())
	}
	return d
}

func TestWhatIsOwed(t *testing.T) {
	const rule, objection = "From now on use pnpm here.", "No, don't mock the database."
	write := func(s *fake.Transcript, path string, failed bool) {
		s.Call("Write", fake.Fields{"file_path": path}, fake.Result{Failed: failed})
	}
	for name, c := range map[string]struct {
		talk func(s *fake.Transcript)
		want int
	}{
		"a rule":              {func(s *fake.Transcript) { s.Turn(rule) }, 1},
		"the rule twice":      {func(s *fake.Transcript) { s.Turn(rule); s.Turn(rule) }, 1},
		"on rejecting":        {func(s *fake.Transcript) { s.Reject("Bash", fake.Fields{"command": "npm i"}, rule) }, 1},
		"in a tool's output":  {func(s *fake.Transcript) { s.Bash("cat README", rule) }, 0},
		"from the agent":      {func(s *fake.Transcript) { s.Agent(rule) }, 0},
		"then CLAUDE.md":      {func(s *fake.Transcript) { s.Turn(rule); s.Edit("CLAUDE.md") }, 0},
		"then a redirect":     {func(s *fake.Transcript) { s.Turn(rule); s.Bash("echo pnpm >>CLAUDE.md", "") }, 0},
		"then only reading":   {func(s *fake.Transcript) { s.Turn(rule); s.Bash("cat CLAUDE.md 2>/dev/null", "") }, 1},
		"after CLAUDE.md":     {func(s *fake.Transcript) { s.Edit("CLAUDE.md"); s.Turn(rule) }, 1},
		"then a failed write": {func(s *fake.Transcript) { s.Turn(rule); write(s, "/shop/CLAUDE.md", true) }, 1},
		"then memory":         {func(s *fake.Transcript) { s.Turn(rule); write(s, "/c/projects/p/memory/a.md", false) }, 0},
		"then src/memory":     {func(s *fake.Transcript) { s.Turn(rule); write(s, "/shop/src/memory/a.md", false) }, 1},
		"one correction":      {func(s *fake.Transcript) { s.Turn(objection) }, 0},
		"two corrections":     {func(s *fake.Transcript) { s.Turn(objection); s.Turn("Stop mocking the database.") }, 1},
		"a promise":           {func(s *fake.Transcript) { s.User(objection); s.Agent("I'll use the real one from now on.") }, 1},
		"a message sent again": {func(s *fake.Transcript) {
			above := s.Turn("Add a test.")
			s.Turn(objection)
			s.Parent = above
			s.Turn(objection + " Thanks.")
		}, 0},
	} {
		s := fake.New("s1")
		s.Turn("Hello.")
		c.talk(s)
		var turns []int
		for at := range s.Len() {
			if bytes.HasSuffix(s.Bytes()[:at], []byte("\n")) && bytes.HasPrefix(s.Bytes()[at:], []byte("{")) && isPrompt(s.Bytes()[at:]) {
				turns = append(turns, at)
			}
		}
		for _, stops := range [][]int{nil, turns} {
			if d := follow(t, s.Bytes(), stops...); len(d.Said) != c.want {
				t.Errorf("%s, with %d stops: %+v", name, len(stops), d.Said)
			}
		}
	}
}

func isPrompt(rest []byte) bool {
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.Contains(line, []byte(`"content":"`)) && !bytes.Contains(line, []byte("tool_result"))
}

func TestAHalfWrittenLineIsReadLater(t *testing.T) {
	s := fake.New("s1")
	s.Turn("From now on use pnpm here.")
	s.Compact(fake.Vague)
	s.Turn("Never push to main.")
	whole := follow(t, s.Bytes())
	if len(whole.Said) != 2 || !whole.Undelivered {
		t.Fatalf("%+v", whole)
	}
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOf(rapid.IntRange(0, s.Len())).Draw(t, "sizes")
		slices.Sort(sizes)
		if got := follow(t, s.Bytes(), sizes...); !reflect.DeepEqual(got, whole) {
			t.Fatalf("%+v", got)
		}
	})
}

type countingReader struct {
	io.ReaderAt
	n int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	c.n += n
	return n, err
}

func TestOnlyNewBytesAreRead(t *testing.T) {
	s := fake.New("s1")
	s.Bash("cat big", strings.Repeat("x", 1<<20))
	var p Position
	if _, err := p.Advance(t.Context(), bytes.NewReader(s.Bytes()), int64(s.Len())); err != nil {
		t.Fatal(err)
	}
	old := s.Len()
	s.Turn("Go on.")
	f := &countingReader{ReaderAt: bytes.NewReader(s.Bytes())}
	if news, err := p.Advance(t.Context(), f, int64(s.Len())); err != nil || news.Restarted || f.n > s.Len()-old+2*sealLength {
		t.Errorf("read %d bytes for %d new ones: %+v, %v", f.n, s.Len()-old, news, err)
	}
	rewritten := bytes.ReplaceAll(s.Bytes(), []byte("assistant"), []byte("ASSISTANT"))
	if news, _ := p.Advance(t.Context(), bytes.NewReader(rewritten), int64(s.Len())); !news.Restarted {
		t.Error("a rewritten file was not read again")
	}
}

func TestADamagedPositionStartsAtTheTop(t *testing.T) {
	line := Position{Offset: 4096, Memory: 7, Owing: true}.Bytes()
	for i := range line {
		damaged := slices.Clone(line)
		damaged[i] ^= 1
		if ParsePosition(damaged) != (Position{}) || ParsePosition(line[:i]) != (Position{}) {
			t.Errorf("byte %d", i)
		}
	}
}
