package notes

import (
	"strings"
	"time"

	"github.com/carryover/carryover/digest/redact"
)

// Line returns the note as a model is shown it, with whose words it holds.
func (n Note) Line() string {
	label, text := "from the agent, unverified", n.Text
	// A quotation mark of its own could end a text early, and start another speaker's.
	quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, "'") + `"` }
	switch {
	case n.Kind == Rule:
		label = "rule " + n.ID
		text = "The user said" + onDate(n.Said) + `: "` + n.Quote + `" A model's wording, unverified: ` + quoted(n.Text)
	case n.Kind == Trap:
		label = "trap " + n.ID
		text = "A call gave" + onDate(n.Said) + ": " + quoted(n.Quote) + " A model's advice, unverified: " + quoted(n.Text)
	case n.Source == Person:
		label = "from the user"
	case n.Source == Memory:
		label = "from the agent's memory file, unverified"
	}
	if n.Path != "" {
		label += "; about " + n.Path + "/"
	}
	if !n.Moment.isAlways() {
		if n.Kind == "" {
			label += "; note " + n.ID
		}
		label += "; on " + string(n.Moment)
	}
	return redact.Inert("[" + clean(label) + "] " + clean(text))
}

func onDate(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return " on " + t.UTC().Format(time.DateOnly)
}
