//go:build unix

package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

type report struct {
	Schema  int      `json:"schema"`
	Machine string   `json:"machine"`
	Scale   float64  `json:"scale"`
	Rows    []result `json:"rows"`
}

type result struct {
	Name    string    `json:"name"`
	Work    string    `json:"work"`
	Timings []*timing `json:"timings"`
	Targets []target  `json:"targets"`
	Error   string    `json:"error,omitempty"`
}

// timing is what the runs of one program came to. Times are in milliseconds.
type timing struct {
	Name   string  `json:"name"`
	Runs   int     `json:"runs"`
	P50    float64 `json:"p50_ms"`
	P99    float64 `json:"p99_ms"`
	CPU    float64 `json:"cpu_ms"` // the median, with that of its children
	PeakMB float64 `json:"peak_mb"`
	Error  string  `json:"error,omitempty"` // only a peer may fail
}

type target struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	Limit float64 `json:"limit"`
	Met   bool    `json:"met"`
}

func (r *result) atMost(limit, value float64, unit string) {
	r.Targets = append(r.Targets, target{value, unit, limit, value <= limit})
}

// ratio holds one median against another.
func (r *result) ratio(limit float64, of, to *program) {
	r.atMost(limit, of.P50/to.P50, "× "+to.Name+", for "+of.Name)
}

func (r *result) memory(limit float64, of *program) {
	r.atMost(limit, of.PeakMB, " MB at the peak, for "+of.Name)
}

func (r *result) print(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", r.Name, r.Work)
	if len(r.Timings) > 0 {
		fmt.Fprintf(w, "  %-26s %5s %10s %10s %10s %9s\n", "", "runs", "p50 ms", "p99 ms", "CPU ms", "peak MB")
	}
	for _, t := range r.Timings {
		if t.Error != "" {
			fmt.Fprintf(w, "  %-26s %s\n", t.Name, t.Error)
			continue
		}
		fmt.Fprintf(w, "  %-26s %5d %10s %10s %10s %9.0f\n", t.Name, t.Runs, rounded(t.P50), rounded(t.P99), rounded(t.CPU), t.PeakMB)
	}
	for _, t := range r.Targets {
		verdict := "MISSED"
		if t.Met {
			verdict = "met"
		}
		fmt.Fprintf(w, "  %-6s %s%s (at most %g)\n", verdict, rounded(t.Value), t.Unit, t.Limit)
	}
	if r.Error != "" {
		fmt.Fprintf(w, "  FAILED %s\n", r.Error)
	}
	fmt.Fprintln(w)
}

// rounded keeps three digits, and all those before the point.
func rounded(v float64) string {
	if v >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

func (r report) printSummary(w io.Writer) {
	var missed []string
	total := 0
	for _, row := range r.Rows {
		for _, t := range row.Targets {
			if total++; !t.Met {
				missed = append(missed, row.Name)
			}
		}
	}
	fmt.Fprintf(w, "%d of %d targets met on %s.\n", total-len(missed), total, r.Machine)
	if len(missed) > 0 {
		fmt.Fprintf(w, "Missed: %s.\n", strings.Join(missed, ", "))
	}
	if r.Scale != 1 {
		fmt.Fprintf(w, "Sizes were scaled by %g, and the targets were not.\n", r.Scale)
	}
}
