//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/sandbox"
)

// TestMain lets the test binary stand in for the program where that runs itself.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == peakMode {
		if dispatch(context.Background(), os.Args[1:]) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func measured(t *testing.T, o options) (report, error) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	var out bytes.Buffer
	o.scale, o.json = 0.002, true
	failure := run(t.Context(), o, &out)
	var r report
	if err := json.Unmarshal(out.Bytes(), &r); err != nil {
		t.Fatal(err, failure)
	}
	return r, failure
}

// The rows that wait, or need zstd, are left to `make bench`.
func TestRowsStillFitTheProduct(t *testing.T) {
	binary, err := sandbox.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r, err := measured(t, options{binary: binary, rows: "cold|warm|long|failures|^idle|recall|notes", peer: "echo no such file >&2; exit 3"})
	if err != nil || len(r.Rows) != 11 {
		t.Errorf("%d rows, %v", len(r.Rows), err)
	}
	for _, row := range r.Rows {
		if row.Error != "" || len(row.Targets) == 0 || row.Timings[0].P50 <= 0 || row.Timings[0].PeakMB < 1 {
			t.Errorf("%+v", row)
		}
	}
	if peer := r.Rows[0].Timings[2]; !strings.Contains(peer.Error, "no such file") {
		t.Errorf("the failing peer gives %+v", peer)
	}
}

func TestAHookThatDoesNothingIsNotFast(t *testing.T) {
	r, err := measured(t, options{binary: "/usr/bin/true", rows: "cold-100mb"})
	if err == nil || len(r.Rows[0].Targets) > 0 || !strings.Contains(r.Rows[0].Error, "additionalContext") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestPercentile(t *testing.T) {
	for p, want := range map[float64]float64{50: 2, 99: 9} {
		if got := percentile([]float64{9, 1, 3, 2}, p); got != want {
			t.Errorf("p%v is %v, want %v", p, got, want)
		}
	}
}
