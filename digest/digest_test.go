package digest

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/carryover/carryover/testdata/fake"
)

type (
	session = fake.Transcript
	fields  = fake.Fields
)

// scenario is a made-up conversation, with what its digest must and must not say.
type scenario struct {
	write            func(s *session)
	summary          string // fake.Vague if empty
	has, lacks, once []string
}

const goFailure = "--- FAIL: TestRefundTwice (0.00s)\n    refund_test.go:31: refunded 200, want 100\nFAIL"

func fold(t testing.TB, s *session) *Ledger {
	t.Helper()
	var l Ledger
	if err := l.Advance(t.Context(), bytes.NewReader(s.Bytes())); err != nil {
		t.Fatal(err)
	}
	return &l
}

func run(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, c := range scenarios {
		t.Run(name, func(t *testing.T) {
			s := fake.New("5e551011")
			c.write(s)
			if c.summary == "" {
				c.summary = fake.Vague
			}
			text := fold(t, s).Digest(Options{Summary: c.summary}).Text
			if units(text) > maxUnits || !utf8.ValidString(text) {
				t.Errorf("%d units; valid: %v", units(text), utf8.ValidString(text))
			}
			for _, words := range c.has {
				if !strings.Contains(text, words) {
					t.Errorf("missing %q", words)
				}
			}
			for _, words := range c.lacks {
				if strings.Contains(text, words) {
					t.Errorf("holds %q", words)
				}
			}
			for _, words := range c.once {
				if n := strings.Count(text, words); n != 1 {
					t.Errorf("%q appears %d times", words, n)
				}
			}
			if t.Failed() {
				t.Log("\n" + text)
			}
		})
	}
}

// moveOn compacts and starts other work, so that what came before is old.
func moveOn(s *session) {
	s.Compact(fake.Vague)
	s.Turn("Next, put a gift note on the packing slip")
}
