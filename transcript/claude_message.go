package transcript

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/internal/split"
)

// userCall is the id of every command that the person runs with "!". Its
// output is always the next record, so one id is enough.
const userCall = "user-shell"

// maxBlocks bounds the memory for a message. Real ones have a few.
const maxBlocks = 4096

// block is one element of a message's content, raw like an envelope.
type block struct {
	kind, text, id, tool, input, content string
	isError                              bool
}

func (b *block) set(key, raw string) {
	switch key {
	case "type":
		b.kind = bare(raw)
	case "text":
		b.text = raw
	case "id", "tool_use_id":
		b.id = raw
	case "name":
		b.tool = raw
	case "input":
		b.input = raw
	case "content":
		b.content = raw
	case "is_error":
		b.isError = raw == "true"
	}
}

// message is the member of a line that holds most of what is used, and so is
// taken apart in the same pass that finds its end.
type message struct {
	blocks    []block
	listed    bool // it has content, in a known shape
	synthetic bool // the client wrote it in the agent's name
	tokens    int64
}

// walk reads and passes the current value of a line.
func (m *message) walk(line *split.Walk) {
	*m = message{blocks: m.blocks[:0]}
	w := line.Object()
	for w.Next() {
		switch {
		case w.Key == "content" && w.First() == '[':
			m.walkBlocks(&w)
		case w.Key == "content" && w.First() == '"':
			m.blocks, m.listed = append(m.blocks[:0], block{kind: "text", text: w.Value()}), true
		case w.Key == "usage":
			m.walkUsage(&w)
		case w.Key == "model":
			m.synthetic = w.Value() == `"<synthetic>"`
		default:
			w.Value()
		}
	}
	line.Past(&w)
}

func (m *message) walkBlocks(message *split.Walk) {
	m.blocks = m.blocks[:0]
	list := message.Array()
	for list.Next() {
		var b block
		w := list.Object()
		for w.Next() {
			b.set(w.Key, w.Value())
		}
		if list.Past(&w); len(m.blocks) < maxBlocks {
			m.blocks = append(m.blocks, b)
		}
	}
	m.listed = message.Past(&list)
}

func (m *message) walkUsage(message *split.Walk) {
	w := message.Object()
	for w.Next() {
		if raw := w.Value(); strings.HasSuffix(w.Key, "input_tokens") && raw != "null" {
			n, _ := strconv.Atoi(raw) // what is no count adds nothing
			m.tokens += int64(n)
		}
	}
	message.Past(&w)
}

// eachBlock visits a message's blocks, and reports whether it had any content.
// What the client wrote in the agent's name has no blocks.
func eachBlock(m *message, r *Record, visit func(block)) bool {
	if r.Tokens = m.tokens; m.synthetic {
		return true
	}
	for _, b := range m.blocks {
		visit(b)
	}
	return m.listed
}

func decodeAgent(e *envelope, r *Record) bool {
	return e.apiError || eachBlock(&e.message, r, func(b block) {
		r.Kind = Agent
		switch {
		case b.kind == "text" && len(r.Text) < 2*e.keep.of(maxText):
			r.Text = joinLines(r.Text, e.keep.text(b.text))
		case b.kind == "tool_use":
			r.Calls = append(r.Calls, claudeCall(field(b.id), field(b.tool), e.keep.input(b.input)))
		}
	})
}

func decodeUser(e *envelope, r *Record) bool {
	var text string
	known := eachBlock(&e.message, r, func(b block) {
		switch {
		case b.kind == "text" && len(text) < 2*e.keep.of(maxText):
			text = joinLines(text, e.keep.text(b.text))
		case b.kind == "tool_result":
			r.Results = append(r.Results, Result{Call: Call{ID: field(b.id)}, IsError: b.isError, output: joinedText(b.content, e.keep.of(maxOutput))})
		}
	})
	r.Interrupted = strings.HasPrefix(text, "[Request interrupted")
	switch {
	case e.summary:
		r.Kind, r.Text = Summary, text
	case len(r.Results) > 0:
		r.Kind = User
		decodeResults(e, r, text)
	case isChannel(text, e.meta) && !isTyped(e.origin):
		r.Kind, r.Words = User, channelWords(text)
	case e.meta || !fromPerson(e.origin) || isMachineText(text) || isRelayed(text) && !isTyped(e.origin):
		r.Notices = noticesIn(text)
		decodeUserShell(r, text)
	case known:
		r.Kind, r.Prompt, r.Parent = User, true, field(e.parent)
		if plan := e.keep.text(e.plan); plan != "" {
			r.Words = []Words{{Place: Plan, Text: plan}}
		} else {
			r.Words = appendWords(nil, Prompt, text)
		}
	}
	return known
}

// decodeResults finds the words that travel with a tool's result.
func decodeResults(e *envelope, r *Record, trailing string) {
	for i := range r.Results {
		result := &r.Results[i]
		result.ending = claudeEnding(bare(result.output), result.IsError, e)
		if result.IsError && isRejection(bare(result.output)) {
			result.Rejected = true
			reason := e.keep.text(e.feedback)
			if reason == "" {
				reason = rejectionReason(result.Output())
			}
			r.Words = appendWords(r.Words, Rejection, withoutBoilerplate(reason))
		}
	}
	d := &e.detail
	r.Results[0].detail = d.short.String()
	if n := len(d.answers) + len(d.annotations); n > 0 && n < maxText && gjson.Get(r.Results[0].detail, "afkTimeoutMs").Int() == 0 {
		r.Words = append(r.Words, answersIn(strings.Clone(d.answers), strings.Clone(d.annotations))...)
	}
	if !e.meta && !isClientNote(trailing) && !isRelayed(trailing) {
		r.Words = appendWords(r.Words, Approval, trailing)
	}
}

// decodeUserShell turns a command that the person ran with "!" into a call and
// its output into a result: it commits and tests as well as the agent's would.
func decodeUserShell(r *Record, text string) {
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		r.Kind = User
		r.Calls = []Call{claudeCall(userCall, "Bash", `{"command":`+quote(element(text, "bash-input"))+`}`)}
		r.Calls[0].ByUser = true
	case strings.HasPrefix(text, "<bash-stdout>"):
		r.Kind = User
		r.Results = []Result{{Call: Call{ID: userCall}, output: quote(joinLines(element(text, "bash-stdout"), element(text, "bash-stderr")))}}
	}
}
