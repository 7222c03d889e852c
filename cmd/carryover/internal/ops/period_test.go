package ops

import (
	"testing"
	"time"
)

func TestPeriod(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"2026-03-02":           "03-02 00:00 to 03-03 00:00",
		" Yesterday":           "03-09 00:00 to 03-10 00:00",
		"2026-03-02T09:30":     "03-02 09:30 to 03-02 09:31",
		"2026-03-02T09:30:00Z": "03-02 10:30 to 03-02 10:30",
		"90min":                "03-10 10:30 to 03-10 10:30",
		"2 weeks ago":          "02-24 12:00 to 02-24 12:00",
		"3m":                   "",
		"d":                    "",
		"-3d":                  "",
		"2026-02-30":           "",
		"02/03/2026":           "",
	} {
		start, end, err := period(text, now)
		got := start.In(now.Location()).Format("01-02 15:04") + " to " + end.In(now.Location()).Format("01-02 15:04")
		if err != nil {
			got = ""
		}
		if got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}
