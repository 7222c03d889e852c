package ui

import (
	"fmt"
	"time"
)

// Size spells a number of bytes.
func Size(n int64) string {
	value, units := float64(n), []string{"B", "kB", "MB", "GB", "TB"}
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	if value < 9.95 && units[0] != "B" {
		return fmt.Sprintf("%.1f %s", value, units[0])
	}
	return fmt.Sprintf("%.0f %s", value, units[0])
}

// Count spells a number with its noun, whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Ago spells the time since something happened.
func Ago(since time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return Count(int(since/time.Minute), "minute") + " ago"
	case since < 2*day:
		return Count(int(since/time.Hour), "hour") + " ago"
	}
	return Count(int(since/day), "day") + " ago"
}
