package prose

import "slices"

// Bearing is what a message may do to earlier rules and habits.
type Bearing struct {
	Retracts bool // it takes something back, perhaps without naming it
	Retools  bool // it changes to another tool
	Lifts    bool // it permits something
	Uses     bool // it says what to use
	// Against has the words that it rules out, as "make" in "use just instead of make".
	Against []string
}

// BearingOf reads a short message.
func BearingOf(text string) Bearing {
	w := wordsOf(text)
	b := Bearing{
		Retracts: w.has("scratch that|take that back|take it back|forget that|forget what i|changed my mind|actually make it|actually use|on second thought"),
		Retools:  w.has("switch to|switched to|moved to|move over to|migrated to"),
		Lifts: w.has("fine now|ok now|okay now|allowed|you can|you may|feel free|forget|ignore|no longer|anymore|any more|" +
			"change of plan|after all|never mind|nevermind|go ahead and"),
		Uses: w.has("use|using"),
	}
	ruling := setOf("not|no|instead of|rather than|than use|dont use|never use|stop using")
	for i := w.find(ruling, 0); i >= 0; i = w.find(ruling, i+1) {
		next := i + 2
		if isIn(w.word(i), "not|no") {
			next--
		}
		if next < len(w.marks) && w.word(next) != "," {
			b.Against = append(b.Against, w.word(next))
		}
	}
	b.Against = slices.DeleteFunc(b.Against, func(word string) bool { return isIn(word, functionWords) })
	return b
}
