package gate

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/notes"
)

// maxItems is the most that one nudge lists.
const maxItems = 5

// Item is one thing that a session owes: the user's words, or a pending item.
type Item struct {
	Quote    string      `json:"quote,omitempty"` // masked
	Repeated bool        `json:"repeated,omitempty"`
	Time     time.Time   `json:"time,omitzero"`
	Parent   string      `json:"parent,omitempty"` // the uuid of the record above the words
	Pending  *notes.Item `json:"pending,omitempty"`
}

// String returns the item as a nudge lists it.
func (i Item) String() string {
	switch {
	case i.Pending != nil:
		return redact.Inert("You wrote the memory file " + notes.Fit(filepath.Base(i.Pending.File), 80) + `, which has no description. It begins: "` + i.Pending.Text + `"`)
	case i.Repeated:
		return redact.Inert(`The user made this correction twice: "` + i.Quote + `"`)
	}
	return redact.Inert(`The user said: "` + i.Quote + `"`)
}

// Nudge words the question, for lessons or for plain facts. It asks for nothing that needs a tool.
func Nudge(items []Item, lessons bool) string {
	var b strings.Builder
	b.WriteString("carryover keeps notes for later sessions in this project. No note covers these yet:\n")
	for n, item := range items {
		b.WriteString(strconv.Itoa(n+1) + ". " + item.String() + "\n")
	}
	if lessons {
		b.WriteString("Reply with one line for each that will still matter in a new session. A program checks its quote, " +
			"and shows it to a future agent at the moment that you name:\n" + digest.LessonForm + "\nWhere there is nothing to quote, write `Remember: <fact>`. ")
	} else {
		b.WriteString("Reply with one line `Remember: <fact>` for each that will still matter in a new session, worded to stand on its own. ")
	}
	b.WriteString("If none will, reply `Nothing to keep.` Use no tools and do not repeat your answer. This is asked once in a session.")
	return b.String()
}
