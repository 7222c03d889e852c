package transcript

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestClockAgreesWithParse(t *testing.T) {
	stamp := rapid.StringMatching(`2026-03-02T09:0[01]:[056x][09][.,]\d\d[0-9:](Z|\+01:00)?`)
	rapid.Check(t, func(t *rapid.T) {
		var c clock
		for _, s := range rapid.SliceOfN(stamp, 1, 12).Draw(t, "stamps") {
			want, _ := time.Parse(time.RFC3339, s)
			if got := c.read(s); !got.Equal(want) {
				t.Errorf("%s gives %v, want %v", s, got, want)
			}
		}
	})
}

func TestEveryTimeCanBeWrittenAsJSON(t *testing.T) {
	for _, stamp := range []string{"9999-12-31T23:59:59-23:00", "0000-01-01T00:00:00+23:59", "2026-01-01T00:00:00+24:00"} {
		read := new(clock).read(stamp)
		for _, at := range []time.Time{read, read.UTC()} {
			if _, err := at.MarshalJSON(); err != nil {
				t.Errorf("%s: %v", stamp, err)
			}
		}
	}
}
