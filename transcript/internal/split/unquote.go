package split

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Unquote returns the text of a raw JSON string, and "" for any other value. It
// copies from escape to escape, and leaves the rare \u to gjson.
func Unquote(raw string) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	rest := raw[1 : len(raw)-1]
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		text.WriteString(rest[:i])
		var c byte
		if i+1 < len(rest) {
			c = rest[i+1]
		}
		switch c {
		case 'n':
			c = '\n'
		case 't':
			c = '\t'
		case 'r':
			c = '\r'
		case '"', '\\', '/':
		default:
			text.WriteString(gjson.Parse(`"` + rest[i:] + `"`).Str)
			return text.String()
		}
		text.WriteByte(c)
		rest = rest[i+2:]
	}
	text.WriteString(rest)
	return text.String()
}
