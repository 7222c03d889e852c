//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// digestMark is in the first line of every digest.
const digestMark = "from the transcript by carryover"

// request is what the client sent the model, once.
type request struct{ body gjson.Result }

// blocks returns each piece of text in the messages, in order.
func (r request) blocks() []string {
	var texts []string
	var walk func(gjson.Result)
	walk = func(v gjson.Result) {
		switch {
		case v.Type == gjson.String:
			texts = append(texts, v.Str)
		case v.IsArray():
			for _, element := range v.Array() {
				walk(element)
			}
		case v.IsObject():
			walk(v.Get("text"))
			walk(v.Get("content"))
		}
	}
	walk(r.body.Get("messages"))
	return texts
}

// context returns all the text of the messages.
func (r request) context() string { return strings.Join(r.blocks(), "\n") }

// digests returns each digest in the messages, from its first line to the end
// of the reminder that the client wraps it in.
func (r request) digests() []string {
	var found []string
	for _, block := range r.blocks() {
		for _, rest := range strings.Split(block, digestMark)[1:] {
			digest, _, _ := strings.Cut(rest, "</system-reminder>")
			found = append(found, digestMark+digest)
		}
	}
	return found
}

// digest returns the one digest that the messages must hold.
func (r request) digest(t *testing.T) string {
	t.Helper()
	found := r.digests()
	if len(found) != 1 {
		t.Fatalf("the model was sent %d digests, want 1, in:\n%s", len(found), r.context())
	}
	return found[0]
}

func (r request) wantsSummary() bool {
	messages := r.body.Get("messages").Array()
	for _, message := range messages[max(len(messages)-2, 0):] {
		if strings.Contains(message.Raw, "create a detailed summary") {
			return true
		}
	}
	return false
}

// turn is what came of one prompt.
type turn struct {
	requests    []request // one for each reply, a subagent's included
	compactions int
	result      string         // what `claude -p` would print
	events      []gjson.Result // the client's own stream
}

func (t turn) first() request { return t.requests[0] }
func (t turn) last() request  { return t.requests[len(t.requests)-1] }

// stream returns all that the client printed, which has what hooks told the person.
func (t turn) stream() string { return fmt.Sprint(t.events) }

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q from:\n%s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("found %q in:\n%s", part, text)
		}
	}
}
