package transcript

import (
	"bufio"
	"io"
	"strings"
)

// geminiDocument reads any transcript. If that is one indented JSON document,
// as older versions of Gemini CLI keep it, it is given as lines: the header,
// each message, and what follows them. Only punctuation and white space are
// exchanged, so every offset holds. It can start at the top or at a message.
type geminiDocument struct {
	r                    io.Reader
	sniffed, isDocument  bool
	depth                int
	inString, escaped    bool
	inMessages, dropNext bool
	key                  []byte // the start of the last string at the top level
	owed                 string // takes the place of the next white space
}

func (d *geminiDocument) Read(p []byte) (int, error) {
	if !d.sniffed {
		d.sniff()
	}
	n, err := d.r.Read(p)
	for i := 0; d.isDocument && i < n; i++ {
		p[i] = d.exchange(p[i])
	}
	return n, err
}

func (d *geminiDocument) sniff() {
	const enough = 64
	buffered := bufio.NewReaderSize(d.r, enough)
	head, _ := buffered.Peek(enough) // the next read meets the error again
	d.r, d.sniffed = buffered, true
	first, _, _ := strings.Cut(strings.TrimPrefix(string(head), "\ufeff"), "\n")
	d.isDocument = strings.TrimSpace(first) == "{"
	if d.isDocument && first[0] != '{' { // indented, and so a message
		d.depth, d.inMessages = 2, true
	}
}

func (d *geminiDocument) exchange(b byte) byte {
	if d.inString {
		d.inString, d.escaped = b != '"' || d.escaped, b == '\\' && !d.escaped
		if d.inString && d.depth == 1 && len(d.key) < maxField {
			d.key = append(d.key, b)
		}
		return b
	}
	if d.owed != "" && b <= ' ' {
		b, d.owed = d.owed[0], d.owed[1:]
		return b
	}
	between := d.inMessages && d.depth == 2
	switch b {
	case '"':
		d.inString, d.key = true, d.key[:0]
	case '{', '[':
		if d.depth++; b == '[' && d.depth == 2 && string(d.key) == "messages" {
			d.inMessages, d.owed = true, "}\n"
			return '0'
		}
	case '}', ']':
		if d.depth--; between && d.owed != "" { // no message, so the header goes on
			d.inMessages, d.owed = false, ""
			return ' '
		} else if between {
			d.inMessages, d.dropNext = false, true
			return '{'
		}
	case ',':
		if between || d.dropNext {
			d.dropNext = false
			return ' '
		}
	case '\n':
		if !between && d.depth > 0 {
			return ' '
		}
	}
	return b
}

// isDocumentEdge reports whether a line is what geminiDocument makes of the members before or after the messages.
func isDocumentEdge(line string, members map[string]string) bool {
	return line[1] <= ' ' && (len(members) == 0 || members["messages"] != "" || members["summary"] != "" || members["kind"] != "" || members["directories"] != "")
}
