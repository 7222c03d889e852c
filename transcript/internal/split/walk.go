package split

import "strings"

// Walk steps through the members of an object or the elements of an array.
// After each Next the value must be passed, by Value or by Past, so that a
// nested one can be taken apart in the same pass that finds its end.
type Walk struct {
	Key string // of the current member, raw and without its quotes

	s       string
	at      int // the next byte to read, or -1 after a fault
	keyAt   int
	closing byte
	begun   bool
	closed  bool
}

// Object starts a walk of the object at s[i].
func Object(s string, i int) Walk { return open(s, i, '{', '}') }

// Array starts a walk of the array at s[i].
func Array(s string, i int) Walk { return open(s, i, '[', ']') }

func open(s string, i int, opening, closing byte) Walk {
	if i = skipSpace(s, i); i == len(s) || s[i] != opening {
		return Walk{s: s, at: -1}
	}
	return Walk{s: s, at: i + 1, closing: closing}
}

// Next moves to the next value, and returns false at the end or at a fault.
func (w *Walk) Next() bool {
	s, i := w.s, w.at
	if i < 0 || w.closed {
		return false
	}
	// Nearly every member is `,"key":` with a short key and no space.
	if w.closing == '}' && w.begun && i+20 <= len(s) && s[i:i+2] == `,"` {
		n := quoteIn(s[i+2 : i+10])
		if n == 8 {
			n += quoteIn(s[i+10 : i+18])
		}
		if end := i + 2 + n; n < 16 && s[end-1] != '\\' && s[end+1] == ':' && s[end+2] > ' ' {
			w.Key, w.keyAt, w.at = s[i+2:end], i+1, end+2
			return true
		}
	}
	w.at = -1
	switch i = skipSpace(s, i); {
	case i == len(s):
		return false
	case s[i] == w.closing:
		w.at, w.closed = i+1, true
		return false
	case !w.begun:
		w.begun = true
	case s[i] != ',':
		return false
	default:
		i = skipSpace(s, i+1)
	}
	if w.closing == '}' {
		if i == len(s) || s[i] != '"' {
			return false
		}
		end := stringEnd(s, i)
		if end < 0 {
			return false
		}
		w.Key, w.keyAt = s[i+1:end-1], i
		if i = skipSpace(s, end); i == len(s) || s[i] != ':' {
			return false
		}
		i = skipSpace(s, i+1)
	}
	if i == len(s) {
		return false
	}
	w.at = i
	return true
}

// First returns the first byte of the current value.
func (w *Walk) First() byte { return w.s[w.at] }

// Value passes the current value and returns it raw, or "" if it has no end.
func (w *Walk) Value() string {
	start := w.at
	if w.s[start] == '"' {
		w.at = stringEnd(w.s, start)
	} else {
		w.at = End(w.s, start)
	}
	if w.at < 0 {
		return ""
	}
	return w.s[start:w.at]
}

// Object starts a walk of the current value.
func (w *Walk) Object() Walk { return Object(w.s, w.at) }

// Array starts a walk of the current value.
func (w *Walk) Array() Walk { return Array(w.s, w.at) }

// Past passes the current value, which inner has walked, and reports whether
// inner came to its end. If not, the value only needs its brackets to match.
func (w *Walk) Past(inner *Walk) bool {
	if !inner.closed {
		w.Value()
		return false
	}
	w.at = inner.at
	return true
}

// Whole reports whether the walk came to its end, and that was the text's too.
func (w *Walk) Whole() bool { return w.closed && skipSpace(w.s, w.at) == len(w.s) }

// Mark returns the place of the current member, for Since.
func (w *Walk) Mark() int { return w.keyAt }

// Since returns the text from a marked member to the value that was passed last.
func (w *Walk) Since(mark int) string { return w.s[mark:max(w.at, mark)] }

// Repeats reports whether the members from the current one on are, byte for
// byte, a text from Since that ends in a string. If so it passes them.
func (w *Walk) Repeats(members string) bool {
	if members == "" || !strings.HasPrefix(w.s[w.keyAt:], members) {
		return false
	}
	w.at = w.keyAt + len(members)
	return true
}
