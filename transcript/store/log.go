package store

import (
	"os"
	"strings"
	"time"
)

const (
	maxLogSize = 256 << 10
	maxLogLine = 2000
)

// LogPath returns the path of the log. Each line is an RFC 3339 time, a level
// ("error" or "debug") and a message, divided by spaces.
func (s Store) LogPath() string { return s.Path("log") }

// Log adds a line to the log, for work that has nobody to report to. A full
// log replaces the one before it. Failing to log is not an error.
func (s Store) Log(now time.Time, level, message string) {
	if s.Create() != nil {
		return
	}
	path := s.LogPath()
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		_ = rename(path, path+".1")
	}
	message = strings.ToValidUTF8(message[:min(len(message), maxLogLine)], "")
	message = strings.Map(func(r rune) rune { return max(r, ' ') }, message)
	_ = s.AppendLine(path, []byte(now.UTC().Format(time.RFC3339)+" "+level+" "+message), false)
}
