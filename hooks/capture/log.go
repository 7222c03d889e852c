package capture

import (
	"errors"
	"strings"
	"sync"
	"syscall"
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
	key := hash(essence(err))
	if l.seen[key] || len(l.seen) >= maxRemembered {
		return
	}
	l.seen[key] = true
	l.capturer.Store.Log(l.capturer.Now(), "error", "sweep: "+err.Error())
	if l.show != nil {
		l.show(err)
	}
}

// essence drops what would make one failure look new each time: the file, if
// the whole disk is at fault, and otherwise a temporary name's random digits.
func essence(err error) string {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS} {
		if errors.Is(err, cause) {
			return cause.Error()
		}
	}
	parts := strings.Split(err.Error(), ".tmp-")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789")
	}
	return strings.Join(parts, "")
}
