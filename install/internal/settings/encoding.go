package settings

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// The client reads UTF-8, and the UTF-16 that Windows PowerShell's ">" writes.
const (
	utf8Mark  = "\xef\xbb\xbf"
	utf16Mark = "\xff\xfe"
)

// Decode splits a file into its byte-order mark and its text. What could not
// be encoded again byte for byte is left as it is.
func Decode(data []byte) (mark string, text []byte) {
	if text, ok := bytes.CutPrefix(data, []byte(utf8Mark)); ok {
		return utf8Mark, text
	}
	if bytes.HasPrefix(data, []byte(utf16Mark)) {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
		if err == nil && bytes.Equal(encode(utf16Mark, text), data) {
			return utf16Mark, text
		}
	}
	return "", data
}

func encode(mark string, text []byte) []byte {
	if mark == utf16Mark {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(text) // it replaces what it cannot encode
	}
	return append([]byte(mark), text...)
}
