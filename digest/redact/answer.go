package redact

import "strings"

// MaskAnswer masks an answer that is nothing but the secret which a question
// asked for.
func MaskAnswer(question, answer string) string {
	if !couldBePassword(strings.Trim(strings.TrimSpace(answer), "\"'`")) {
		return answer
	}
	index := tableIndex()
	for i := 0; i < len(question); i++ {
		if end := wordEnd(question, i); end > i {
			if t := index.tellOf(question[i:end]); t.kind != "" && t.syntax == anywhere && (t.weight > faint || t.kind == "key") {
				return marker + "secret]"
			}
			i = end
		}
	}
	lower := strings.ToLower(question)
	for _, row := range leads {
		if row.sequel == soonAfter && strings.Contains(lower, row.text) {
			return marker + "secret]"
		}
	}
	return answer
}
