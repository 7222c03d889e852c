package settings

import (
	"bytes"
	"regexp"
	"slices"
)

// uncommented returns text with spaces in place of its comments, which Gemini CLI
// allows. Offsets and lines stay as they are.
func uncommented(text []byte) []byte {
	stringOrComment := regexp.MustCompile(`"(\\.|[^"\\\n])*"|//[^\n]*|/\*(?s:.*?)\*/`)
	return stringOrComment.ReplaceAllFunc(text, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		blank := bytes.Repeat([]byte(" "), len(found))
		for i, b := range found {
			if b == '\n' || b == '\r' {
				blank[i] = b
			}
		}
		return blank
	})
}

// splitComments divides what lies between two tokens into the comments, to the end
// of their last line, and the white space after them.
func splitComments(between []byte) (comments, space []byte) {
	end := len(bytes.TrimRight(between, whitespace))
	if lineEnd := bytes.IndexAny(between[end:], "\r\n"); end > 0 && lineEnd > 0 {
		end += lineEnd
	}
	return between[:end:end], between[end:]
}

// afterComments joins comments and what is to follow, which they must not swallow.
func afterComments(comments, rest []byte) []byte {
	lastLine := comments[bytes.LastIndexByte(comments, '\n')+1:]
	if bytes.Contains(lastLine, []byte("//")) && !startsLine(rest) {
		return slices.Concat(comments, []byte("\n"), rest)
	}
	return slices.Concat(comments, rest)
}

func startsLine(space []byte) bool { return bytes.IndexAny(bytes.TrimLeft(space, " \t"), "\r\n") == 0 }

func hasComments(between []byte) bool { return len(bytes.Trim(between, whitespace)) > 0 }
