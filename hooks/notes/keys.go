package notes

import (
	"encoding/binary"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/notes/internal/table"
)

// The keys of a log's cache. Those that end in a space take an argument.
const (
	keyStamp   = "stamp"
	keyUnread  = "unread"  // the names of files that are no entry, one a line
	keyEntries = "entries" // the whole log
	keyOp      = "op "     // the entries that close or drop an item
	keyGone    = "gone "   // by id
	keyLatest  = "latest"  // the newest notes
	keyFilter  = "filter"  // of the grams

	// These list current notes, in the order of usersFirst.
	keyID       = "id "
	keyStanding = "standing"
	keyFolder   = "folder " // the standing notes on exactly that one
	keyWord     = "word "
	keyCommand  = "run "  // the first words of the moment
	keyGram     = "gram " // a few bytes that every path or output must hold for the note to be due

	commandKeyWords = 4
	maxLatest       = 100
)

// table files the book's notes under the keys that hooks look them up by.
func (b *book) table(stamp []byte) []byte {
	var t table.Builder
	t.Add(stamp, keyStamp)
	if len(b.unread) > 0 {
		t.Add([]byte(strings.Join(b.unread, "\n")), keyUnread)
	}
	var all, latest []byte
	for _, e := range b.entries {
		if all = e.appendTo(all); e.Op == opClose || e.Op == opDropItem {
			t.Add(e.appendTo(nil), keyOp+e.Op)
		}
	}
	t.Add(all, keyEntries)
	current, gone := b.fold()
	for id := range gone {
		t.Add(nil, keyGone+id)
	}
	list := slices.SortedFunc(maps.Values(current), oldestFirst)
	for _, n := range list[max(len(list)-maxLatest, 0):] {
		latest = entry{Note: n}.appendTo(latest)
	}
	t.Add(latest, keyLatest)
	slices.SortFunc(list, usersFirst)
	var grams filter
	for _, n := range list {
		keys := append(wordKeys(n.Text+" "+n.Quote), keyID+n.ID)
		if n.Moment.isAlways() {
			keys = append(keys, keyStanding, keyFolder+n.Path)
		}
		if verb, arg := n.Moment.split(); verb == verbRun {
			keys = append(keys, commandKey(leading(digest.CommandWords(arg))))
		}
		for _, needle := range n.needles() {
			gram := rarestGram(&t, needle)
			grams.add(gram)
			keys = append(keys, keyGram+gram)
		}
		t.Add(entry{Note: n}.appendTo(nil), keys...)
	}
	t.Add(grams, keyFilter)
	return t.Bytes()
}

// keys returns the keys of every note that may be due.
func (m matcher) keys(t table.Table) (keys []string) {
	for _, command := range m.commands {
		for n := 1; n <= min(len(command), commandKeyWords); n++ {
			keys = append(keys, commandKey(command[:n]))
		}
	}
	if len(m.paths) == 0 && m.output == "" {
		return keys
	}
	grams, seen := filter(t.First(keyFilter)), map[string]bool{}
	if len(grams) != filterSize {
		return nil
	}
	for _, text := range append(m.paths, m.output) {
		for _, size := range gramSizes() {
			for gram := range gramsOf(text, size) {
				if grams.mayHold(gram) && !seen[gram] {
					keys, seen[gram] = append(keys, keyGram+gram), true
				}
			}
		}
	}
	return append(keys, keyGram)
}

func commandKey(words []string) string {
	if len(words) == 0 {
		return keyCommand
	}
	return keyCommand + path.Base(words[0]) + " " + strings.Join(words[1:min(len(words), commandKeyWords)], " ")
}

// wordKeys has a key for the start of each word, so that its forms agree, and
// for each letter of the scripts that have no spaces.
func wordKeys(text string) (keys []string) {
	const stem, firstIdeograph = 4, 0x2e80
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		keys = append(keys, keyWord+string(letters[:min(len(letters), stem)]))
		for _, r := range letters {
			if r >= firstIdeograph {
				keys = append(keys, keyWord+string(r))
			}
		}
	}
	return keys
}

// needles returns a text that a path must hold for the note to be due, and one
// that a bare output must, as far as it waits for those.
func (n Note) needles() (list []string) {
	if verb, glob := n.Moment.split(); verb == verbEdit {
		list = append(list, longest(literals(glob)))
	}
	if n.awaitsOutput() {
		list = append(list, longest(unmasked(n.Quote)))
	}
	return list
}

// literals returns the stretches of a glob that stand for themselves.
func literals(glob string) (list []string) {
	depth, start := 0, 0
	for i, c := range glob + "*" {
		if !strings.ContainsRune(`*?\[]{}`, c) {
			continue
		}
		if depth == 0 {
			list = append(list, strings.Trim(glob[start:i], "/")) // a/**/b matches a/b
		}
		if start = i + 1; c == '\\' {
			break
		} else if c == '[' || c == '{' {
			depth++
		} else if c == ']' || c == '}' {
			depth--
		}
	}
	return list
}

func longest(list []string) (text string) {
	for _, s := range list {
		if len(s) > len(text) {
			text = s
		}
	}
	return text
}

func gramSizes() [3]int { return [...]int{8, 4, 2} }

func gramsOf(text string, size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i+size <= len(text); i++ {
			if !yield(text[i : i+size]) {
				return
			}
		}
	}
}

// rarestGram returns that of a needle's longest grams which the fewest notes
// are filed under. It is empty for a needle too short to have one.
func rarestGram(t *table.Builder, needle string) (rarest string) {
	for _, size := range gramSizes() {
		fewest := 0
		for gram := range gramsOf(needle, size) {
			if count := t.Count(keyGram + gram); count == 0 {
				return gram
			} else if rarest == "" || count < fewest {
				rarest, fewest = gram, count
			}
		}
		if rarest != "" {
			break
		}
	}
	return rarest
}

// filter is a Bloom filter, which spares a lookup for nearly every gram of an output.
type filter []byte

const filterSize = 1 << 14

func filterBits(gram string) (a, b uint64) {
	var padded [8]byte
	copy(padded[:], gram)
	h := binary.LittleEndian.Uint64(padded[:]) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h >> 47, h >> 30 % (8 * filterSize)
}

func (f *filter) add(gram string) {
	if *f == nil {
		*f = make(filter, filterSize)
	}
	a, b := filterBits(gram)
	(*f)[a/8] |= 1 << (a % 8)
	(*f)[b/8] |= 1 << (b % 8)
}

func (f filter) mayHold(gram string) bool {
	a, b := filterBits(gram)
	return f[a/8]>>(a%8)&1 == 1 && f[b/8]>>(b%8)&1 == 1
}
