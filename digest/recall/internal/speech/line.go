package speech

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// cutMark stands where package transcript took the middle out of a text.
	cutMark = "\n…\n"
	// endSize is how much of each end of a text is enough to know it by.
	endSize = 512
)

// line is a record's place in its file, which is read only for a text that was cut.
type line struct {
	file       io.ReaderAt
	start, end int64
	limit      int64
	long       []string // the line's strings that could have been cut
	read       bool
}

// uncut puts back the middle of a text, from the string that has both its
// ends. Failing that, the text stays as it is, and shows its cut.
func (l *line) uncut(text string) string {
	firstMark := strings.Index(text, cutMark)
	if firstMark < 0 || l.end-l.start > l.limit {
		return text
	}
	// Some marks may be the writer's own, so only what is outside them all is sure.
	head, tail := text[:firstMark], text[strings.LastIndex(text, cutMark)+len(cutMark):]
	head, tail = head[:min(len(head), endSize)], tail[max(len(tail)-endSize, 0):]
	for _, s := range l.strings() {
		from, to := strings.Index(s, head), strings.LastIndex(s, tail)
		if from >= 0 && to >= 0 && to+len(tail)-from >= len(text) {
			return s[from : to+len(tail)]
		}
	}
	return text
}

func (l *line) strings() []string {
	if l.read {
		return l.long
	}
	l.read = true
	var data strings.Builder
	data.Grow(int(l.end - l.start))
	if _, err := io.Copy(&data, io.NewSectionReader(l.file, l.start, l.end-l.start)); err != nil {
		return nil
	}
	eachString(gjson.Parse(data.String()), "", 0, func(_, value string) {
		if len(value) > endSize {
			l.long = append(l.long, value)
		}
	})
	return l.long
}
