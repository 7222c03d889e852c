package claudeconfig

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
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
		units := make([]uint16, len(data)/2)
		_, _ = binary.Decode(data, binary.LittleEndian, units) // they fit
		if text := []byte(string(utf16.Decode(units[1:]))); bytes.Equal(Encode(utf16Mark, text), data) {
			return utf16Mark, text
		}
	}
	return "", data
}

// Encode undoes Decode.
func Encode(mark string, text []byte) []byte {
	if mark == utf16Mark {
		text, _ = binary.Append(nil, binary.LittleEndian, utf16.Encode(bytes.Runes(text))) // their size is fixed
	}
	return append([]byte(mark), text...)
}
