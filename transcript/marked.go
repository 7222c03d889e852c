package transcript

import (
	"bytes"
	"iter"
)

// markedLine is a line that holds a text that was searched for.
type markedLine struct {
	line    []byte
	start   int // of the line
	markEnd int
}

// marked yields the lines of data that hold mark.
func marked(data []byte, mark string) iter.Seq[markedLine] {
	return func(yield func(markedLine) bool) {
		for at := 0; ; {
			i := bytes.Index(data[at:], []byte(mark))
			if i < 0 {
				return
			}
			start := bytes.LastIndexByte(data[:at+i], '\n') + 1
			line, _, _ := bytes.Cut(data[start:], []byte("\n"))
			if !yield(markedLine{bytes.TrimRight(line, " \r"), start, at + i + len(mark)}) {
				return
			}
			at = start + len(line)
		}
	}
}
