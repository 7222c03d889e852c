package transcript

import "time"

// clock reads timestamps, most of which differ from the last only in seconds.
type clock struct {
	minute string // as in "2026-03-02T09:00:", and in UTC
	start  time.Time
}

// read returns the zero time for what is no timestamp.
func (c *clock) read(stamp string) time.Time {
	const minute, whole = len("2006-01-02T15:04:"), len("2006-01-02T15:04:05.000Z")
	usual := len(stamp) == whole && stamp[minute+2] == '.' && stamp[whole-1] == 'Z'
	if usual && stamp[:minute] == c.minute {
		ms := 0
		for _, i := range [...]int{0, 1, 3, 4, 5} {
			digit := stamp[minute+i] - '0'
			ms, usual = ms*10+int(digit), usual && digit <= 9
		}
		if usual && ms < 60_000 {
			return c.start.Add(time.Duration(ms) * time.Millisecond)
		}
	}
	t := plausibleTime(stamp)
	if usual && !t.IsZero() {
		c.minute, c.start = stamp[:minute], t.Truncate(time.Minute)
	}
	return t
}

// plausibleTime is in UTC, and zero for a time that JSON cannot hold.
func plausibleTime(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if year := t.UTC().Year(); err != nil || year < 0 || year > 9999 {
		return time.Time{}
	}
	return t.UTC()
}
