package digest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/testdata/fake"
)

// anySession draws a conversation in which a secret may stand anywhere.
func anySession(t *rapid.T) *session {
	s := fake.New("s1")
	piece := rapid.OneOf(rapid.StringN(0, 40, -1), rapid.SampledFrom([]string{
		fakeToken(), "never", "go test ./...", "git commit -am x", "gh pr create", "error: no", goFailure, "\n", "`", strings.Repeat("long ", 38),
	}))
	text := func() string { return strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "text"), " ") }
	points := []string{""}
	for range rapid.IntRange(1, 40).Draw(t, "steps") {
		rapid.SampledFrom([]func(){
			func() { points = append(points, s.Turn(text())) },
			func() { s.Parent = rapid.SampledFrom(points).Draw(t, "rewind"); s.User(text()) },
			func() { s.Agent("Next I'll " + text()) },
			func() { s.Bash(text(), text()) },
			func() { s.Fail(text(), text()) },
			func() { s.Edit(text()) },
			func() { s.Look(text()) },
			func() { s.Reject("Bash", fields{"command": text()}, text()) },
			func() { s.Queue("enqueue", text()); s.Queue("remove", "") },
			func() {
				s.Call("mcp__x__create_issue", fields{"title": text()}, fake.Result{Output: text(), Failed: len(points)%2 == 0})
			},
			func() { s.Call("ExitPlanMode", fields{"plan": text()}, fake.Result{}) },
			func() { s.Call("Agent", fields{"description": text()}, fake.Result{Output: text()}) },
			func() { s.Compact(text()) },
		}).Draw(t, "step")()
	}
	return s
}

func TestASavedLedgerKnowsWhetherASecretWasAskedFor(t *testing.T) {
	const answer = "Tr0ub4dor-and-3"
	for question, masked := range map[string]bool{"What is the database's password?": true, "I found " + fakeToken() + ". Which branch?": false} {
		s := fake.New("s1")
		s.Agent(question)
		saved, err := fold(t, s).MarshalBinary()
		s.User(answer)
		var l Ledger
		err = errors.Join(err, l.UnmarshalBinary(saved), l.Follow(t.Context(), bytes.NewReader(s.Bytes()), int64(s.Len())))
		if text := l.Digest(Options{Summary: fake.Vague}).Text; err != nil || strings.Contains(text, answer) == masked || strings.Contains(text, "[redacted") != masked {
			t.Errorf("%q: %s, %v", question, text, err)
		}
	}
}

func TestPiecesEqualOneRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := anySession(t).Bytes()
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(data)), 1, 6).Draw(t, "cuts")
		slices.Sort(cuts)
		var once, pieces Ledger
		err := once.Advance(t.Context(), bytes.NewReader(data))
		for _, cut := range append(cuts, len(data)) {
			err = errors.Join(err, pieces.Follow(t.Context(), bytes.NewReader(data), int64(cut)))
			saved, saveErr := pieces.MarshalBinary()
			err = errors.Join(err, saveErr, pieces.UnmarshalBinary(saved))
		}
		o := Options{Summary: fake.Vague, Explain: true}
		if got, want := pieces.Digest(o), once.Digest(o); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\ngot  %+v\nwant %+v", err, got, want)
		}
	})
}

func TestAnyDigestIsSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l Ledger
		err := l.Advance(t.Context(), bytes.NewReader(anySession(t).Bytes()))
		d := l.Digest(Options{Summary: fake.Vague, Explain: true})
		if all := fmt.Sprint(d); err != nil || !utf8.ValidString(d.Text) || units(d.Text) > maxPlain || strings.Contains(all, fakeToken()[:10]) {
			t.Fatalf("%v\n%s", err, all)
		}
	})
}

func TestTheLedgerIsBounded(t *testing.T) {
	size := func(rounds int) int {
		s := fake.New("s1")
		for n := range rounds {
			s.Turn(fmt.Sprintf("Never use library%d here", n))
			s.Fail(fmt.Sprintf("./tool%d --strict", n), "error: no")
			s.Bash(fmt.Sprintf("go test ./p%d", n), "ok")
			s.Edit(fmt.Sprintf("f%d.go", n))
		}
		saved, err := fold(t, s).MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		return len(saved)
	}
	if small, large := size(1200), size(3600); large > small*3/2 {
		t.Errorf("three times the transcript took the ledger from %d to %d bytes", small, large)
	}
}

func TestADamagedLedgerIsRefused(t *testing.T) {
	s := fake.New("s1")
	everyKind(s)
	saved, err := fold(t, s).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	flipped := bytes.Clone(saved)
	flipped[len(flipped)/2] ^= 1
	for _, data := range [][]byte{nil, saved[:len(saved)/2], flipped} {
		var l Ledger
		if err := l.UnmarshalBinary(data); err == nil || l.Offset() != 0 {
			t.Errorf("%d bytes opened at offset %d", len(data), l.Offset())
		}
	}
}

func TestSkippingSaysSoAndClaimsNothingOld(t *testing.T) {
	s := fake.New("s1")
	s.Turn("Ask me before each release.")
	s.Bash("go test ./refund/", goFailure)
	l := fold(t, s)
	s.Bash("go test ./refund/", "ok")
	l.Skip(int64(s.Len() - 9))
	s.Turn("Add a gift note")
	err := l.Follow(t.Context(), bytes.NewReader(s.Bytes()), int64(s.Len()))
	text := l.Digest(Options{}).Text
	if err != nil || !strings.Contains(text, "each release") || !strings.Contains(text, "gift note") || !strings.Contains(text, "newest part") || strings.Contains(text, "refund") {
		t.Errorf("%v\n%s", err, text)
	}
}

func FuzzDigest(f *testing.F) {
	f.Add("Never do that. here is the log:\nERROR x", "cd a && go test ./... | tail", goFailure)
	f.Add("はい", "git checkout -- .", "[main 1a2b3c4] x")
	f.Fuzz(func(t *testing.T, words, command, output string) {
		s := fake.New("s1")
		s.Turn(words)
		s.Fail(command, output)
		s.Reject("Bash", fields{"command": command}, words)
		s.Bash(command+" x", output)
		s.Call("mcp__a__create_issue", fields{words: command}, fake.Result{Output: output, Failed: true})
		s.Agent(words)
		if text := fold(t, s).Digest(Options{Summary: output}).Text; !utf8.ValidString(text) || units(text) > maxUnits || strings.Contains(text, "\x1b") {
			t.Fatalf("%q", text)
		}
	})
}

func TestASavedLedgerIsMasked(t *testing.T) {
	token := "gh" + "p_" + strings.Repeat("Zq8", 12)
	s := fake.New("s1")
	s.Agent("Is the token " + token + " right?")
	s.Compact("The token is " + token)
	if data, err := fold(t, s).MarshalBinary(); err != nil || bytes.Contains(data, []byte(token)) {
		t.Errorf("the token was saved, or %v", err)
	}
}
