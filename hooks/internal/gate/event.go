package gate

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

const quoteLength = 300

type eventKind uint8

const (
	instructed eventKind = iota // by the person
	recorded                    // a file of instructions was edited
	wrote                       // the Markdown file in text, which may be a memory file
	ran                         // the command in text, which names a memory file
	compacted                   // at the boundary whose uuid is in text
	delivered                   // a digest arrived
	skipped                     // some of the transcript was not read
)

// event is a record that bears on what a session owes. Most turns have none.
type event struct {
	kind     eventKind
	offset   int64
	seq      int64
	parent   string // of an instruction's record
	time     time.Time
	text     string
	explicit bool
	answered bool // the agent has replied since
}

func (n *News) add(r *transcript.Record) {
	if r.Version != "" {
		n.Version = r.Version
	}
	if r.Abandons != 0 { // the person went back, and took those words back
		n.events = slices.DeleteFunc(n.events, func(e event) bool { return e.kind == instructed && e.seq >= r.Abandons })
	}
	add := func(kind eventKind, text string) *event {
		n.events = append(n.events, event{kind: kind, offset: r.Offset, parent: r.Parent, seq: r.Seq, time: r.Time, text: text})
		return &n.events[len(n.events)-1]
	}
	switch {
	case r.Kind == transcript.Boundary:
		add(compacted, r.UUID)
	case r.Kind == transcript.Injected && journal.HasMark(r.Text):
		add(delivered, "")
	case r.Kind == transcript.Agent:
		n.Reply = r.Text
		for i := len(n.events) - 1; i >= 0 && !n.events[i].answered; i-- {
			e := &n.events[i]
			e.answered = r.Text != ""
			e.explicit = e.explicit || e.kind == instructed && promises(r.Text)
		}
	case r.Kind == transcript.User:
		n.Reply = ""
	}
	for _, result := range r.Results {
		if !result.IsError {
			readCall(r.Host, result.Call, func(kind eventKind, text string) { add(kind, text) })
		}
	}
	for _, w := range r.Words {
		// An answer is usually an option that the agent wrote.
		if w.Personal() && !w.Pasted && w.Place != transcript.Answer {
			for _, i := range digest.Lasting(redact.Clean(w.Text)) {
				add(instructed, notes.Fit(i.Text, quoteLength)).explicit = i.Explicit
			}
		}
	}
}

// readCall finds the writes that put something on record.
func readCall(host transcript.Host, call transcript.Call, add func(eventKind, string)) {
	switch call.Does {
	case transcript.Edit:
		path := filepath.FromSlash(call.Path)
		if host.IsInstructions(path) {
			add(recorded, "")
		} else if filepath.Ext(path) == ".md" {
			add(wrote, path)
		}
	case transcript.Shell:
		if !strings.Contains(call.Command, ".md") {
			return
		}
		command := call.Command
		if strings.Contains(command, capture.MemoryFolder) {
			add(ran, command)
		}
		if redirectsToInstructions(host, command) {
			add(recorded, "")
		}
	}
}

// redirectsToInstructions knows `>> CLAUDE.md` and `tee -a CLAUDE.md`. A miss
// costs one needless question.
func redirectsToInstructions(host transcript.Host, command string) bool {
	words := strings.Fields(strings.NewReplacer(">", " > ", `"`, "", "'", "", ";", " ", "tee -a ", "> ", "tee ", "> ").Replace(command))
	for i := 1; i < len(words); i++ {
		if words[i-1] == ">" && (host.IsInstructions(words[i]) || strings.Contains(words[i], "/"+capture.MemoryFolder+"/") && strings.HasSuffix(words[i], ".md")) {
			return true
		}
	}
	return false
}
