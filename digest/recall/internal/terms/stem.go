package terms

// stem reduces a lower-case English word in place, by Porter's algorithm. As in
// its later form, only a y after a consonant becomes i, which joins "deploy"
// with "deployment" and "try" with "tries".
func stem(w []byte) []byte {
	if len(w) < 3 {
		return w
	}
	w = withoutTense(withoutPlural(w))
	if n := len(w); n > 2 && w[n-1] == 'y' && isConsonant(w, n-2) {
		w[n-1] = 'i'
	}
	w = replaceEnding(w, 0, doubleEndings[:])
	w = replaceEnding(w, 0, derivedEndings[:])
	w = replaceEnding(w, 1, lastEndings[:])
	if rest := w[:len(w)-1]; ends(w, "e") && (measure(rest) > 1 || measure(rest) == 1 && !endsShort(rest)) {
		w = rest
	}
	if ends(w, "ll") && measure(w) > 1 {
		w = w[:len(w)-1]
	}
	return w
}

func withoutPlural(w []byte) []byte {
	switch {
	case ends(w, "sses"), ends(w, "ies"):
		return w[:len(w)-2]
	case ends(w, "s") && !ends(w, "ss") && !ends(w, "us"):
		return w[:len(w)-1]
	}
	return w
}

func withoutTense(w []byte) []byte {
	var rest []byte
	switch {
	case ends(w, "eed"):
		return replaceEnding(w, 0, []ending{{"eed", "ee"}})
	case ends(w, "ed"):
		rest = w[:len(w)-2]
	case ends(w, "ing"):
		rest = w[:len(w)-3]
	}
	n := len(rest)
	switch {
	case n == 0 || measure(rest) == 0 && isConsonant(rest, n-1): // no vowel
		return w
	case n > 3 && rest[n-1] == rest[n-2] && isConsonant(rest, n-1) && !ends(rest, "l") && !ends(rest, "s") && !ends(rest, "z"):
		return rest[:n-1]
	case ends(rest, "at"), ends(rest, "bl"), ends(rest, "iz"), measure(rest) == 1 && endsShort(rest):
		return append(rest, 'e')
	}
	return rest
}

type ending struct{ old, new string }

// Porter's steps 2, 3 and 4. The linker lays these out, so they cost nothing at start-up.
var (
	doubleEndings = [...]ending{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"bli", "ble"}, {"alli", "al"},
		{"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"},
		{"logi", "log"}, {"ization", "ize"}, {"ation", "ate"}, {"izer", "ize"}, {"ator", "ate"},
		{"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"}, {"alism", "al"},
	}
	derivedEndings = [...]ending{
		{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful", ""}, {"ness", ""},
	}
	lastEndings = [...]ending{
		{"ance", ""}, {"ence", ""}, {"able", ""}, {"ible", ""}, {"ate", ""}, {"ive", ""}, {"ize", ""},
		{"ant", ""}, {"ement", ""}, {"ment", ""}, {"ent", ""}, {"sion", "s"}, {"tion", "t"},
		{"al", ""}, {"er", ""}, {"ic", ""}, {"ism", ""}, {"iti", ""}, {"ous", ""},
	}
)

// replaceEnding applies the first ending that w has, if what comes before the
// change measures more than least.
func replaceEnding(w []byte, least int, endings []ending) []byte {
	for _, e := range endings {
		if !ends(w, e.old) {
			continue
		}
		rest := w[:len(w)-len(e.old)]
		if measure(w[:len(rest)+least*len(e.new)]) > least {
			return append(rest, e.new...)
		}
		break
	}
	return w
}

func ends(w []byte, suffix string) bool {
	return len(w) >= len(suffix) && w[len(w)-1] == suffix[len(suffix)-1] && string(w[len(w)-len(suffix):]) == suffix
}

// measure counts the places where a consonant follows a vowel.
func measure(w []byte) (n int) {
	for i := 1; i < len(w); i++ {
		if isConsonant(w, i) && !isConsonant(w, i-1) {
			n++
		}
	}
	return n
}

// endsShort finds the closed syllable of "hop", which "hoping" turns into "hope".
func endsShort(w []byte) bool {
	n := len(w)
	return n > 2 && isConsonant(w, n-3) && !isConsonant(w, n-2) && isConsonant(w, n-1) && w[n-1] != 'w' && w[n-1] != 'x' && w[n-1] != 'y'
}

func isConsonant(w []byte, i int) bool {
	switch w[i] {
	case 'a', 'e', 'i', 'o', 'u':
		return false
	case 'y':
		return i == 0 || !isConsonant(w, i-1)
	}
	return true
}
