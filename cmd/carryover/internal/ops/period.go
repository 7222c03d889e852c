package ops

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// period returns the start and the end of the time that a person names: a day,
// a minute or an instant. All but the last form are in the zone of now.
func period(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.ToLower(strings.TrimSpace(text))
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch text {
	case "":
		return start, end, nil
	case "today":
		return today, today.AddDate(0, 0, 1), nil
	case "yesterday":
		return today.AddDate(0, 0, -1), today, nil
	}
	if t, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return t, t.AddDate(0, 0, 1), nil
	}
	for layout, length := range map[string]time.Duration{"2006-01-02 15:04": time.Minute, time.DateTime: time.Second} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, "t", " ", 1), now.Location()); err == nil {
			return t, t.Add(length), nil
		}
	}
	if t, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return t, t, nil
	}
	if t, ok := ago(text, now); ok {
		return t, t, nil
	}
	return start, end, fmt.Errorf("%q is not a time; give a date such as 2026-03-02, an age such as 90min, 12h, 3d or 2w, today or yesterday", text)
}

// ago reads "3d" and "3 days ago". There is no "m", which could be minutes or months.
func ago(text string, now time.Time) (time.Time, bool) {
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 16)
	n := int(count)
	switch strings.TrimSuffix(strings.TrimSpace(strings.TrimSuffix(unit, "ago")), "s") {
	case "min", "minute":
		now = now.Add(-time.Duration(n) * time.Minute)
	case "h", "hour":
		now = now.Add(-time.Duration(n) * time.Hour)
	case "d", "day":
		now = now.AddDate(0, 0, -n)
	case "w", "week":
		now = now.AddDate(0, 0, -7*n)
	case "month":
		now = now.AddDate(0, -n, 0)
	case "y", "year":
		now = now.AddDate(-n, 0, 0)
	default:
		return now, false
	}
	return now, err == nil
}
