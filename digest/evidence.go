package digest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/transcript"
)

// binding is the score from which a message is taken for a standing agreement.
const binding = prose.Restricting

// evidence is the case for a message still binding. No one sign is required.
type evidence struct {
	score int
	signs []string
}

func (e *evidence) add(applies bool, points int, sign string) {
	if applies {
		e.score += points
		e.signs = append(e.signs, sign)
	}
}

func (e evidence) String() string {
	if len(e.signs) == 0 {
		return "nothing shows that it is finished"
	}
	return strings.Join(e.signs, ", ")
}

func (b *builder) evidenceFor(i int) (e evidence) {
	s := b.Said[i]
	weight := s.Weight()
	e.add(weight >= prose.General, weight, "general wording")
	e.add(weight >= prose.Restricting && weight < prose.General, weight, "restricting wording")
	e.add(weight > 0 && weight < prose.Restricting, weight, "a wish or a correction")
	e.add(s.Place == transcript.Rejection, 3, "the reason for a rejection")
	e.add(s.Place == transcript.Answer, 3, "an answer to the agent's question")
	e.add(s.Place == transcript.MidTurn || s.Place == transcript.Approval, 1, "said while the agent worked")
	e.add(s.AfterStop && s.Place != transcript.Rejection, 1, "said on stopping the agent")
	e.add(s.AfterStop && s.Place == transcript.Prompt && s.About != "" && !s.Long, 1, "just after a rejection")
	e.add(s.Acknowledged, 2, "the agent took it as a rule")
	e.add(s.Times > 1 || weight > 0 && b.echoed(i), 2, "said more than once")
	atEdge := func(i int) bool { return i >= 0 && s.Sentences[i].Weight == weight }
	e.add(s.Long && !atEdge(0) && !atEdge(len(s.Sentences)-1) && !atEdge(len(s.Sentences)-2), -1, "but amid a long message")
	timeless := func(x prose.Sentence) bool { return x.Weight == weight && !x.Passing }
	e.add(s.Long && weight < prose.General && !slices.ContainsFunc(s.Sentences, timeless), -1, "but tied to its moment")
	e.add(s.Place != transcript.Answer && s.Only(prose.Order, prose.Errand, prose.Question) && weight < prose.Restricting, -1, "but it asks for work")
	return e
}

// echoed reports whether an earlier turn made much the same point.
func (b *builder) echoed(i int) bool {
	topics := b.Said[i].Topics
	for j := range i {
		old := &b.Said[j]
		needed := max(3, (max(len(old.Topics), len(topics))+1)/2) // half of each
		if old.Replied && old.Topics.Shares(topics, needed) && old.Weight() > 0 {
			return true
		}
	}
	return false
}

// finished says why a message is done with, if it is.
func (b *builder) finished(s ledger.Said) string {
	switch {
	case len(s.Sentences) == 0:
		return "it is only a paste"
	case s.Place == transcript.Answer || s.Place == transcript.Rejection && !s.Only(prose.Question):
		return ""
	case s.Only(prose.Question) || s.Replied && s.Only(prose.Question, prose.Statement) && s.Weight() == 0 && s.Sentences[0].Form == prose.Question:
		working := s.Place == transcript.Prompt && s.Turn == b.Now.Turn && !b.Resting
		return when(s.Replied && !working, "a question that the agent answered")
	case s.Recorded && s.Weight() < prose.Restricting && isPublishing(s.String()):
		return "an order that was carried out"
	case s.Turn == b.Now.Turn && s.Window == b.Now.Window && (!b.Resting || s.Place != transcript.Prompt):
		return ""
	case !s.Acknowledged && (s.Recorded && isAboutOneThing(s) || b.LastChange(ledger.Commit) > s.Seq && isFaultReport(s)):
		return "it was dealt with, and the work committed"
	}
	return when(s.Only(prose.Errand, prose.Question) && s.Replied && !s.Acknowledged, "an order for one occasion")
}

// isAboutOneThing reports whether a message only points at a page or a piece of code.
func isAboutOneThing(s ledger.Said) bool {
	text := s.String()
	return s.Weight() == 0 && (strings.Contains(text, "://") || strings.ContainsAny(text, "[_") && !strings.Contains(text, "[redacted"))
}

// isFaultReport reports whether a message only tells of something that went wrong.
func isFaultReport(s ledger.Said) bool {
	return s.Weight() < prose.Restricting && !slices.ContainsFunc(s.Sentences, func(x prose.Sentence) bool {
		return !prose.Mentions(x.Text, "looks like|seems|seem to|fails|failed|failing|broken|missing|doesnt work|isnt working")
	})
}

// isPublishing reports whether an order is one that does harm when it is
// carried out twice.
func isPublishing(text string) bool {
	wide := func(word string) bool { return strings.Contains(text, word) }
	return prose.Mentions(text, "commit|push|merge|pr|publish|deploy|tag|ship|committen|pushen|закоммить|запушь") && len(prose.TopicsOf(text)) <= 6 ||
		utf8.RuneCountInString(text) <= 16 && slices.ContainsFunc([]string{"コミット", "プッシュ", "提交", "推送", "커밋", "푸시"}, wide)
}
