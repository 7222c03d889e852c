package demo

import (
	"strings"
	"testing"
)

func TestDigestIsWhatTheSummaryDropped(t *testing.T) {
	r, err := Run(t.Context())
	if err != nil || r.Compactions != 2 {
		t.Fatalf("%d compactions, error %v", r.Compactions, err)
	}
	for _, c := range []struct {
		what, text string
		dropped    bool
	}{
		{"an early rule", "Don't ever touch migrations/", true},
		{"a rejection's reason", "our only copy of the seed data", true},
		{"a failing test", "test_race", true},
		{"an edit in flight", "billing/payments.py", true},
		{"a rule that the summary kept", "integer cents", false},
		{"the current request", "Idempotency-Key", false},
	} {
		inSummary, inDigest := strings.Contains(r.Summary, c.text), strings.Contains(r.Digest, c.text)
		if inSummary == c.dropped || inDigest != c.dropped {
			t.Errorf("%s, %q: in the summary %v, in the digest %v", c.what, c.text, inSummary, inDigest)
		}
	}
	if !strings.Contains(r.Lesson, r.Said) || !strings.Contains(r.Kept, "kept 1 lesson") || !strings.Contains(r.Reminder, r.Said) {
		t.Errorf("the lesson did not reach the next session: %+v", r)
	}
	if t.Failed() {
		t.Log(r.Digest)
	}
}
