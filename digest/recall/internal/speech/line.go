package speech

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// cutMark stands where package transcript took the middle out of a text.
const cutMark = "\n…\n"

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
	head, tail, wasCut := strings.Cut(text, cutMark)
	if !wasCut || l.end-l.start > l.limit {
		return text
	}
	for wasCut {
		for _, s := range l.strings() {
			if from, to := strings.Index(s, head), strings.LastIndex(s, tail); from >= 0 && to >= from+len(head) {
				return s[from : to+len(tail)]
			}
		}
		// That mark may be the writer's own, and ours a later one.
		var more string
		more, tail, wasCut = strings.Cut(tail, cutMark)
		head = text[:len(head)+len(cutMark)+len(more)]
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
		if len(value) > 256 {
			l.long = append(l.long, value)
		}
	})
	return l.long
}
