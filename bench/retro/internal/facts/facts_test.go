package facts

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

// last returns what the transcript says of its last compaction.
func last(t *testing.T, s *fake.Transcript, claims ...Claim) (w Window) {
	t.Helper()
	o, err := transcript.ReadOutline(t.Context(), bytes.NewReader(s.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	wanted := map[int64][]Claim{o.Compactions[len(o.Compactions)-1].Offset: claims}
	if err := Read(t.Context(), bytes.NewReader(s.Bytes()), wanted, func(v Window) { w = v }); err != nil {
		t.Fatal(err)
	}
	return w
}

func expect(t *testing.T, w Window, kind Kind, want ...string) {
	t.Helper()
	var got []string
	for _, f := range w.Facts {
		if f.Kind == kind {
			got = append(got, f.Key)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("facts of kind %d are %q, want %q", kind, got, want)
	}
}

func TestNeededAgain(t *testing.T) {
	s := fake.New("s")
	s.Bash("cd api && go test ./cart/ 2>&1 | tail", "ok")
	s.Look("old.go")
	s.Compact(fake.Vague)
	s.Bash("make only-before", "")
	s.Bash("git status --short", "")
	s.Reject("Bash", fake.Fields{"command": "make never-ran"}, "")
	s.Fail("mix", "Compiling 3 files (.ex)\nerror: no such task \"ecto\"")
	s.Call("Edit", fake.Fields{}, fake.Result{Output: "<tool_use_error>File has not been read yet.</tool_use_error>", Failed: true})
	s.Edit("cart/total.go")
	s.Look("cart/tax.go")
	s.Compact(fake.Vague)
	for range 2 {
		s.Bash("make only-after && go test ./cart/", "ok")
		s.Fail("make", "error: no such file, and a new one")
		s.Look("new.go")
	}
	s.Bash("git status --short", "")
	s.Bash("make never-ran", "")
	s.Fail("mix", "error: no such task \"ecto\"")
	s.Call("Edit", fake.Fields{}, fake.Result{Output: "<tool_use_error>File has not been read yet.</tool_use_error>", Failed: true})
	s.Look("cart/total.go")
	s.Edit("cart/tax.go")
	s.Look("old.go")
	w := last(t, s)
	expect(t, w, Command, "gotest./cart/")
	expect(t, w, File, "total.go")
	expect(t, w, Error, "error:nosuchtaskecto")
	if slices.ContainsFunc(w.Recent, func(f Fact) bool { return strings.Contains(f.Text, "only-after") || f.Text == "new.go" }) {
		t.Errorf("the naive list sees the future: %v", w.Recent)
	}
}

func TestLookaheadEnds(t *testing.T) {
	s := fake.New("s")
	s.Bash("make in-time && make too-late", "")
	s.Compact(fake.Vague)
	for i := range lookahead - 1 {
		s.Look(fmt.Sprint(i))
	}
	s.Bash("make in-time", "")
	s.Bash("make too-late", "")
	expect(t, last(t, s), Command, "makein-time")
}

func TestMessages(t *testing.T) {
	s := fake.New("s")
	s.Turn("Leave the vendor folder as it is")
	s.Compact(fake.Vague)
	point := s.Turn("go on")
	s.Turn("This prompt is taken back later on")
	s.Parent = point
	s.Turn("a long paste " + strings.Repeat("x", 400))
	s.Reject("Bash", fake.Fields{"command": "rm x"}, "We still need that file there")
	s.Compact(fake.Vague)
	s.Turn("This comes after the boundary")
	w := last(t, s)
	expect(t, w, EarlierMessage, "leavethevendorfolderasitis")
	expect(t, w, Message, "westillneedthatfilethere")
}

func TestParseLine(t *testing.T) {
	for line, want := range map[string][]string{
		"cd x && CI=1 npm test 2>&1 | tail -5":  {"CI=1 npm test"},
		"go vet ./... && (time go test ./...)":  {"go vet ./...", "go test ./..."},
		"make a || make b; git -C x diff; ls":   {"make a", "make b"},
		`git commit -m "a | b && c"`:            {`git commit -m "a | b && c"`},
		"python3 - <<EOF\nprint(1)\nEOF":        nil,
		"grep -r x . | xargs wc":                nil,
		`echo "never closed`:                    nil,
		"A=1; time; for f in *; do rm $f; done": nil,
	} {
		if got := parseLine(line).commands; !slices.Equal(got, want) {
			t.Errorf("%q ran %q, want %q", line, got, want)
		}
	}
}

func TestQuotes(t *testing.T) {
	s := fake.New("s")
	s.User("Use the key abc123 for staging. Some filler. Never for production.")
	s.Agent("I will always run the linter.")
	s.Compact("The summary says to deploy.")
	s.User("Said only afterwards.")
	for quote, holds := range map[string]bool{
		"Never for production.":                         true,
		"Use the key [redacted key] for staging.…Never": true,
		"Never for production.…Use the key":             false,
		"Never for staging.":                            false,
		"always run the linter":                         false,
		"says to deploy":                                false,
		"Said only afterwards.":                         false,
	} {
		if untrue := last(t, s, Claim{Quote: quote}).Untrue; (len(untrue) == 0) != holds {
			t.Errorf("%q: %v", quote, untrue)
		}
	}
}

func TestStatuses(t *testing.T) {
	const test = "go test ./..."
	for _, c := range []struct {
		name   string
		then   func(*fake.Transcript) // after one failing run
		belied string
	}{
		{"nothing", func(*fake.Transcript) {}, passed},
		{"a pass", func(s *fake.Transcript) { s.Bash(test+" 2>&1 | tail", "ok") }, failed},
		{"a pass among others", func(s *fake.Transcript) { s.Bash("go vet ./... && "+test, "ok") }, failed},
		{"a piped failure", func(s *fake.Transcript) { s.Bash(test+" | tail", "--- FAIL: TestX") }, passed},
		{"a piped tally", func(s *fake.Transcript) { s.Bash(test+" | tail", "3 passed, 2 failed") }, passed},
		{"a tally of none", func(s *fake.Transcript) { s.Bash(test, "3 passed, 0 failed") }, ""},
		{"a filter without matches", func(s *fake.Transcript) { s.Fail(test+" | grep x", "") }, ""},
		{"a failure among others", func(s *fake.Transcript) { s.Fail(test+" && make lint", "") }, ""},
		{"a pass in another folder", func(s *fake.Transcript) { s.Bash("cd tools && "+test, "ok") }, ""},
		{"a rejection", func(s *fake.Transcript) { s.Reject("Bash", fake.Fields{"command": test}, "") }, passed},
		{"a background start", func(s *fake.Transcript) {
			s.Call("Bash", fake.Fields{"command": test, "run_in_background": true}, fake.Result{Output: "started"})
		}, passed},
	} {
		s := fake.New("s")
		s.Fail(test, "boom")
		c.then(s)
		s.Compact(fake.Vague)
		s.Bash(test, "ok")
		for _, status := range []string{passed, failed} {
			if untrue := last(t, s, Claim{Command: test, Status: status}).Untrue; (len(untrue) > 0) != (status == c.belied) {
				t.Errorf("after %s, the claim %q gives %v", c.name, status, untrue)
			}
		}
	}
}
