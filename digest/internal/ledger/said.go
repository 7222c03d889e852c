package ledger

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	maxSaid  = 192
	maxAbout = 160
	// longMessage is the size from which a message is rarely about one thing.
	longMessage = 400
	// TerseTopics is how many topics a message has that may lean on the reply before it.
	TerseTopics = 8
)

// Said is one message, with what the conversation shows about it.
type Said struct {
	Origin
	prose.Message
	Place  transcript.Place
	About  string // the question, the slash command or the refused call
	Asked  string // the agent's question that a prompt followed
	Told   string // failing that, how the reply before a short prompt began
	Topics prose.Topics
	Long   bool
	prose.Bearing

	Times        int  // how often it was said, the earlier times being dropped
	AfterStop    bool // the person stopped the agent to say it
	Replied      bool
	Acknowledged bool // the reply took it as a rule or a correction
	Recorded     bool // a commit, a push or an outside action followed in its turn
}

// Weight returns the weight of the message's weightiest sentence.
func (s Said) Weight() (weight int) {
	for _, sentence := range s.Sentences {
		weight = max(weight, sentence.Weight)
	}
	return weight
}

// Only reports whether each sentence has one of these forms, or is a nudge.
func (s Said) Only(forms ...prose.Form) bool {
	return !slices.ContainsFunc(s.Sentences, func(x prose.Sentence) bool { return x.Form != prose.Nudge && !slices.Contains(forms, x.Form) })
}

// reading is what a masked message says by itself.
type reading struct {
	text string
	said Said
}

func readWords(text string) reading {
	s := Said{Message: prose.Read(text), Times: 1}
	own := s.String()
	s.Long, s.Topics = utf8.RuneCountInString(own) > longMessage, prose.TopicsOf(own)
	if !s.Long {
		s.Bearing = prose.BearingOf(own)
	}
	return reading{text, s}
}

// foldWords takes the reading of a prompt if there is one already.
func (l *Ledger) foldWords(r *transcript.Record, prompt *reading) {
	asked, resting := "", l.Resting
	if r.Prompt {
		if l.Resting && strings.ContainsAny(l.Reply.Text, "?？") {
			asked = Cut(prose.Asked(masked(l.Reply.Text)), maxAbout)
		}
		l.Now.Turn++
		l.Resting = false
	}
	for _, w := range r.Words {
		if w.Place == transcript.Plan {
			l.addPlan(w.Text, "")
			continue
		}
		read := prompt
		if read == nil {
			read = new(readWords(masked(w.Text)))
		}
		text := read.text
		if w.Place == transcript.Answer {
			text = redact.MaskAnswer(w.About, text)
		} else if r.Prompt {
			text = redact.MaskAnswer(asked, text)
		}
		l.foldNews(text)
		s := read.said
		if text != read.text {
			s = readWords(text).said
		}
		s.Origin, s.Place, s.About, s.Asked, s.AfterStop = l.Now, w.Place, Line(w.About, maxAbout), asked, l.Stopped
		if l.Stopped && s.About == "" {
			s.About = l.Refused
		}
		if len(s.Sentences) == 0 && !r.Prompt || len(s.Sentences) > 0 && s.Only() && w.Place != transcript.Answer && w.Place != transcript.Command &&
			(w.Place != transcript.MidTurn || !prose.Mentions(text, "stop|wait|no|nope")) {
			continue // a nudge
		}
		if r.Prompt && resting && asked == "" && len(s.Topics) <= TerseTopics && s.Weight() > 0 {
			s.Told = Cut(prose.Subject(masked(l.Opening)), maxAbout)
		}
		l.addSaid(s)
		if r.Prompt {
			l.Intents, l.Reply = nil, Intent{}
		}
	}
	if r.Prompt || len(r.Words) > 0 {
		l.Stopped, l.Refused = false, ""
	}
}

// addSaid keeps only the newest of a message that was said again.
func (l *Ledger) addSaid(s Said) {
	for i := len(l.Said) - 1; i >= 0; i-- {
		old := &l.Said[i]
		if !slices.Equal(old.Topics, s.Topics) || old.About != s.About || prose.Flat(old.String()) != prose.Flat(s.String()) {
			continue
		}
		if s.Times, s.Acknowledged = old.Times, old.Acknowledged; old.Replied { // else it was only sent twice
			s.Times++
		}
		l.Said = slices.Delete(l.Said, i, i+1)
		break
	}
	if len(l.Said) >= maxSaid {
		l.pruneSaid()
	}
	l.Said = append(l.Said, s)
}

// pruneSaid forgets the lighter half of the older messages, and among equals the older.
func (l *Ledger) pruneSaid() {
	var worths [maxSaid * 3 / 4]int
	for i := range worths {
		worths[i] = l.Said[i].worth()*maxSaid + i
	}
	sorted := worths
	slices.Sort(sorted[:])
	i := -1
	drop(&l.Said, func(*Said) bool { i++; return i < len(worths) && worths[i] < sorted[len(sorted)/2] })
}

// worth ranks a message for pruning. A subagent's task is never forgotten.
func (s Said) worth() int {
	switch {
	case s.Place == transcript.Task && s.Turn <= 1:
		return 100
	case s.Place == transcript.Rejection || s.Retracts || s.Retools || s.Lifts || s.Place == transcript.Answer || s.Acknowledged || s.Foreign:
		return s.Weight() + 2
	case s.Weight() == 0 && !slices.ContainsFunc(s.Sentences, func(x prose.Sentence) bool { return !x.Passing && x.Form != prose.Question && x.Form != prose.Errand }):
		return -1 // finished business
	}
	return s.Weight()
}

func (l *Ledger) noteReply(text string) {
	for i := len(l.Said) - 1; i >= 0 && !l.Said[i].Replied; i-- {
		s := &l.Said[i]
		s.Replied = true
		s.Acknowledged = s.Acknowledged || i == len(l.Said)-1 && s.Turn == l.Now.Turn && prose.Acknowledges(text)
	}
}

func (l *Ledger) noteRecorded() {
	for i := len(l.Said) - 1; i >= 0 && i >= len(l.Said)-3; i-- {
		l.Said[i].Recorded = true
	}
}
