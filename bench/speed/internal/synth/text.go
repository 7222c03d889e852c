package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// commonest heads the vocabulary. The rest is made of syllables.
const commonest = "the to and a is in of it that for with not this we test file on now should be but so when run error " +
	"if are from use can check then add change fix all will need let only code first new before after still make keep " +
	"function value type return path name config build commit branch output line case call data field list read write"

// text makes up words, prose, logs and code, all as the inside of a JSON string.
type text struct {
	rand   *rand.Rand
	rank   *rand.Zipf
	common []string
	files  []*file
}

// file is source code, of which a session sees the same parts again and again.
type file struct{ name, content string }

func newText(r *rand.Rand) *text {
	return &text{rand: r, rank: rand.NewZipf(r, 1.25, 2, 200_000), common: strings.Fields(commonest)}
}

func (t *text) spell(rank int) string {
	if rank < len(t.common) {
		return t.common[rank]
	}
	const consonants, vowels = "bcdfglmnprstvwz", "aeiou"
	word := make([]byte, 0, 8)
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word) + "n"
}

// word returns a name: a word that is not one of the commonest.
func (t *text) word() string { return t.spell(len(t.common) + int(t.rank.Uint64())) }

func (t *text) words(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = t.spell(int(t.rank.Uint64()))
	}
	return strings.Join(list, " ")
}

// repeat joins pieces until they have about size bytes.
func repeat(size int, piece func() string) string {
	var b strings.Builder
	for b.Len() == 0 || b.Len() < size-30 {
		b.WriteString(piece())
	}
	return b.String()
}

func (t *text) prose(size int) string {
	ends := [...]string{". ", ". ", ". ", `.\n\n`, "? ", `:\n- `}
	return repeat(size, func() string {
		sentence := t.words(4 + t.rand.IntN(14))
		if t.rand.IntN(4) == 0 {
			sentence += " `" + t.word() + ".go`"
		}
		return strings.ToUpper(sentence[:1]) + sentence[1:] + ends[t.rand.IntN(len(ends))]
	})
}

func (t *text) log(size int) string {
	return repeat(size, func() string {
		return fmt.Sprintf(`09:14:%02d INFO  %s/%s.go: %s id=\"%d\"\n`, t.rand.IntN(60), t.word(), t.word(), t.words(5), t.rand.IntN(100))
	})
}

func (t *text) failure() string {
	return fmt.Sprintf(`--- FAIL: Test%s (0.00s)\n    %s_test.go:%d: got %d, want 100\nFAIL`, t.word(), t.word(), t.rand.IntN(400), t.rand.IntN(99))
}

func (t *text) code(size int) string {
	return repeat(size, func() string {
		return fmt.Sprintf(`// %s.\nfunc (s *Service) %s(ctx context.Context, %s string) error {\n\tresult, err := s.%s(ctx, \"%s\")\n`+
			`\tif err != nil {\n\t\treturn fmt.Errorf(\"%s: %%w\", err)\n\t}\n\treturn s.%s(result)\n}\n\n`,
			t.words(9), t.word(), t.word(), t.word(), t.word(), t.words(3), t.word())
	})
}

// noise returns what does not compress: ids and signatures.
func (t *text) noise(size int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	b := make([]byte, size)
	for i := range b {
		b[i] = alphabet[t.rand.IntN(len(alphabet))]
	}
	return string(b)
}

// file returns one of the files in use, which slowly change.
func (t *text) file() *file {
	const inUse = 16
	if len(t.files) == 0 || t.rand.IntN(150) == 0 {
		t.files = append(t.files[max(0, len(t.files)-inUse):], &file{name: t.word() + "/" + t.word() + ".go"})
	}
	return t.files[t.rand.IntN(len(t.files))]
}

// part returns whole lines from the file's start, about size bytes of them.
func (f *file) part(t *text, size int) string {
	if len(f.content) <= size+2 {
		f.content += t.code(size + 100 - len(f.content))
	}
	return f.content[:size+strings.Index(f.content[size:], `\n`)]
}
