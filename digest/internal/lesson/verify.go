package lesson

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// Verifier looks for the quotes of some proposals in the records of their conversation.
type Verifier struct {
	claims   []claim
	question string
}

// claim is a proposal with the places in which its quote was met.
type claim struct {
	*Proposal
	// readings are the ways to divide the line, the longest quote first: a " | "
	// may belong to the quote or to the lesson.
	readings  []reading
	proofs    []proof
	secondary bool
}

type reading struct{ quote, bare, text string }

type proof struct {
	seq int64
	Proposal
}

// NewVerifier returns one for those of list that are unchecked. Finish changes them.
func NewVerifier(list []*Proposal) *Verifier {
	v := new(Verifier)
	for _, p := range list {
		c := claim{Proposal: p}
		for quote, text := p.Quote, p.Text; !isShort(quote); {
			// A model often ends a quote with a full stop of its own.
			c.readings = append(c.readings, reading{quote, strings.TrimRight(Bare(quote), ".。"), text})
			bar := strings.LastIndex(quote, " | ")
			if bar < 0 {
				break
			}
			quote, text = undress(quote[:bar]), quote[bar+len(" | "):]+" | "+text
		}
		v.claims = append(v.claims, c)
	}
	return v
}

// Visit takes the conversation's next record.
func (v *Verifier) Visit(r *transcript.Record) {
	if r.Abandons != 0 { // the user went back, and took those words back
		for i := range v.claims {
			c := &v.claims[i]
			if r.Offset < c.Before {
				c.proofs = slices.DeleteFunc(c.proofs, func(p proof) bool { return p.seq >= r.Abandons && c.Kind != Trap })
			}
		}
	}
	for _, w := range r.Words {
		if w.Personal() {
			v.search(r, ledger.Masked(w, v.question), false, w.Pasted)
		} else if w.Place == transcript.Task {
			v.noteSecondary(w.Text)
		}
	}
	for _, result := range r.Results {
		if v.wants(Trap) && isWitness(result) {
			v.search(r, redact.Clean(result.Text()), true, false)
		}
	}
	switch {
	case r.Kind == transcript.Injected:
		v.noteSecondary(r.Text)
	case r.Kind == transcript.Agent:
		v.question = ledger.Question(r.Text)
	case r.Prompt:
		v.question = ""
	}
}

func (v *Verifier) wants(kind Kind) bool {
	return slices.ContainsFunc(v.claims, func(c claim) bool { return c.Kind == kind })
}

// isWitness reports whether a result can prove a trap. What a command showed of
// a file or a server may be a stranger's, even if a later step failed.
func isWitness(r transcript.Result) bool {
	if r.Rejected || r.Call.Does != transcript.Shell {
		return r.IsError && !r.Rejected
	}
	script := shell.Parse(r.Call.Command)
	if script.Has(shell.Shows) {
		return r.IsError && !r.Benign() && len(script.Steps) == 1
	}
	return r.IsError || script.Has(shell.Works)
}

func (v *Verifier) search(r *transcript.Record, text string, printed, pasted bool) {
	bare := Bare(text)
	for i := range v.claims {
		c := &v.claims[i]
		if r.Offset >= c.Before || (c.Kind == Trap) != printed {
			continue
		}
		at := slices.IndexFunc(c.readings, func(x reading) bool { return strings.Contains(bare, x.bare) })
		if at < 0 {
			continue
		}
		read, p := c.readings[at], *c.Proposal
		p.Record, p.Offset, p.Time, p.Pasted = ledger.Origin{UUID: r.UUID, Offset: r.Offset}.Record(), r.Offset, r.Time, pasted
		p.Quote, p.Text, p.Verdict = read.quote, read.text, Proven
		if printed {
			if !strings.Contains(bare, Bare(p.Quote)) {
				p.Quote = strings.TrimRight(p.Quote, ".。")
			}
		} else if whole, quoted := widen(text, read.bare); utf8.RuneCountInString(whole) > maxQuote {
			p.Verdict = TooLong
		} else {
			p.Quote, p.Pasted = whole, pasted || quoted
		}
		const enough = 8
		c.proofs = append(c.proofs[max(0, len(c.proofs)-enough):], proof{r.Seq, p})
	}
}

func (v *Verifier) noteSecondary(text string) {
	bare := Bare(text)
	for i := range v.claims {
		c := &v.claims[i]
		c.secondary = c.secondary || slices.ContainsFunc(c.readings, func(x reading) bool { return strings.Contains(bare, x.bare) })
	}
}

// widen returns the whole sentences of a message that a quote touches, so that
// no "never" is cut off. An item of a list or a block comes with the line that
// leads up to it. quoted says that they all lie in a block, as a paste would.
func widen(message, bare string) (text string, quoted bool) {
	sentences := prose.Sentences(message)
	var all strings.Builder
	ends := make([]int, len(sentences))
	for i, s := range sentences {
		all.WriteString(Bare(s.Text))
		ends[i] = all.Len()
	}
	start := strings.Index(all.String(), bare)
	first, _ := slices.BinarySearch(ends, start+1)
	last, _ := slices.BinarySearch(ends, start+len(bare))
	touched, top := sentences[first:last+1], first
	for top > 0 && sentences[top].Lead < 0 && sentences[top].Quoted && sentences[top-1].Quoted {
		top--
	}
	if lead := sentences[top].Lead; lead >= 0 {
		if text = sentences[lead].Text; lead < first-1 {
			text += " …"
		}
	}
	for _, s := range touched {
		if end, _ := utf8.DecodeLastRuneInString(text); text != "" && !strings.ContainsRune("。！？", end) {
			text += " "
		}
		text += s.Text
	}
	return text, !slices.ContainsFunc(touched, func(s prose.Sentence) bool { return !s.Quoted })
}

// Finish gives each proposal its verdict, by the newest proof. whole says that
// every earlier record of the conversation was visited.
func (v *Verifier) Finish(whole bool) {
	for _, c := range v.claims {
		switch {
		case len(c.proofs) > 0:
			*c.Proposal = c.proofs[len(c.proofs)-1].Proposal
		case c.Kind == Trap:
			c.Verdict = NotPrinted
		case c.secondary:
			c.Verdict = Secondary
		case whole:
			c.Verdict = NotSaid
		default:
			c.Verdict = NotFound
		}
	}
}
