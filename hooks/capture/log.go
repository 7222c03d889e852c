package capture

import (
	"strings"
	"sync"
)

// maxRemembered bounds the memory of a watcher that meets endless new faults.
const maxRemembered = 10_000

// Log writes failures to the store's log, each once however often it recurs.
// It is safe for concurrent use.
type Log struct {
	capturer Capturer
	show     func(error)
	mu       sync.Mutex
	seen     map[uint64]bool
}

// NewLog returns a Log that also passes each new failure to show, if that is set.
func (c Capturer) NewLog(show func(error)) *Log {
	return &Log{capturer: c, show: show, seen: map[uint64]bool{}}
}

// Warn logs err unless it has been logged.
func (l *Log) Warn(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := hash(withoutTempNames(err.Error()))
	if l.seen[key] || len(l.seen) >= maxRemembered {
		return
	}
	l.seen[key] = true
	l.capturer.Store.Log(l.capturer.Now(), "error", "sweep: "+err.Error())
	if l.show != nil {
		l.show(err)
	}
}

// withoutTempNames drops the random digits that would make one failure to
// write look new each time.
func withoutTempNames(message string) string {
	parts := strings.Split(message, ".tmp-")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789")
	}
	return strings.Join(parts, "")
}
