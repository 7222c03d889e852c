package redact

import "strings"

// MaskAnswer masks the secret in a short answer to a question that asked for one.
// An answer of one word need only be unlike a word; among others it must look random.
func MaskAnswer(question, answer string) string {
	const mostWords, masked = 8, marker + "secret]"
	words := strings.Fields(ahead(answer, 0, 8<<10))
	if len(words) == 0 || len(words) > mostWords || !AsksForSecret(question) {
		return answer
	}
	if len(words) == 1 && couldBePassword(strings.Trim(words[0], "\"'`")) {
		return masked
	}
	for _, w := range words {
		if w = strings.Trim(w, "\"'`.,"); couldBePassword(w) && len(w) >= 8 && mixed(w) && !isWords(w) && !isID(w) {
			answer = strings.ReplaceAll(answer, w, masked)
		}
	}
	return answer
}

// AsksForSecret reports whether MaskAnswer looks for a secret in the answers to a question.
func AsksForSecret(question string) bool {
	index := tableIndex()
	for i := 0; i < len(question); i++ {
		if end := wordEnd(question, i); end > i {
			if t := index.tellOf(question[i:end]); t.kind != "" && t.syntax == anywhere && (t.weight > faint || t.kind == "key") {
				return true
			}
			i = end
		}
	}
	lower := strings.ToLower(question)
	for _, row := range leads {
		if row.sequel == soonAfter && strings.Contains(lower, row.text) {
			return true
		}
	}
	return false
}
