package transcript

import (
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

// walk reads the message at line[start], and returns its end or -1.
func (m *message) walk(line string, start int) int {
	*m = message{blocks: m.blocks[:0]}
	return split.Object(line, start, func(key string, start int) int {
		if key == "content" && strings.HasPrefix(line[start:], "[") {
			return m.walkBlocks(line, start)
		}
		if key == "usage" && strings.HasPrefix(line[start:], "{") {
			return walkMembers(line, start, m.count)
		}
		end := split.End(line, start)
		switch {
		case end < 0:
		case key == "content" && line[start] == '"':
			m.blocks, m.listed = append(m.blocks[:0], block{kind: "text", text: line[start:end]}), true
		case key == "model":
			m.synthetic = line[start:end] == `"<synthetic>"`
		}
		return end
	})
}

func (m *message) walkBlocks(line string, start int) int {
	m.blocks = m.blocks[:0]
	end := split.Array(line, start, func(start int) int {
		var b block
		end := walkMembers(line, start, b.set)
		if len(m.blocks) < maxBlocks {
			m.blocks = append(m.blocks, b)
		}
		return end
	})
	m.listed = end >= 0
	return end
}

func (m *message) count(key, raw string) {
	if strings.HasSuffix(key, "input_tokens") {
		m.tokens += gjson.Parse(raw).Int()
	}
}

// walkMembers visits what it can of the value at line[start], and returns its end.
func walkMembers(line string, start int, visit func(key, raw string)) int {
	end := split.Object(line, start, func(key string, start int) int {
		end := split.End(line, start)
		if end >= 0 {
			visit(key, line[start:end])
		}
		return end
	})
	if end < 0 {
		return split.End(line, start)
	}
	return end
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
		switch b.kind {
		case "text":
			r.Text = joinLines(r.Text, unquote(split.Clip(b.text, maxText)))
		case "tool_use":
			r.Calls = append(r.Calls, Call{ID: field(b.id), Tool: field(b.tool), Input: shortInput(b.input)})
		}
	})
}

func decodeUser(e *envelope, r *Record) bool {
	var text string
	known := eachBlock(&e.message, r, func(b block) {
		switch {
		case b.kind == "text" && len(text) < 2*maxText:
			text = joinLines(text, unquote(split.Clip(b.text, maxText)))
		case b.kind == "tool_result":
			r.Results = append(r.Results, Result{Call: Call{ID: field(b.id)}, IsError: b.isError, output: joinedText(b.content, maxOutput)})
		}
	})
	r.Interrupted = strings.HasPrefix(text, "[Request interrupted")
	switch {
	case e.summary:
		r.Kind, r.Text = Summary, text
	case len(r.Results) > 0:
		r.Kind = User
		decodeResults(e, r, text)
	case e.meta || !fromPerson(e.origin) || isMachineText(text):
		r.Notices = noticesIn(text)
		decodeUserShell(r, text)
	case known:
		r.Kind, r.Prompt = User, true
		if plan := unquote(split.Clip(e.plan, maxText)); plan != "" {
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
		if result.IsError && isRejection(bare(result.output)) {
			result.Rejected = true
			reason := unquote(split.Clip(e.feedback, maxText))
			if reason == "" {
				reason = rejectionReason(result.Output())
			}
			r.Words = appendWords(r.Words, Rejection, withoutBoilerplate(reason))
		}
	}
	var answers, annotations string
	r.Results[0].detail = shortObject(e.toolResult, func(key, raw string) string {
		switch {
		case key == "answers":
			answers = raw
		case key == "annotations":
			annotations = raw
		case key == "plan" && raw[0] == '"':
			return split.Clip(raw, maxOutput)
		case len(raw) <= maxField/2:
			return raw
		}
		return ""
	})
	if gjson.Get(r.Results[0].detail, "afkTimeoutMs").Int() == 0 && len(answers)+len(annotations) < maxText {
		r.Words = append(r.Words, answersIn(strings.Clone(answers), strings.Clone(annotations))...)
	}
	if !e.meta && !isClientNote(trailing) {
		r.Words = appendWords(r.Words, Approval, trailing)
	}
}

// decodeUserShell turns a command that the person ran with "!" into a call and
// its output into a result: it commits and tests as well as the agent's would.
func decodeUserShell(r *Record, text string) {
	quote := func(s string) string { return string(gjson.AppendJSONString(nil, s)) }
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		r.Kind = User
		r.Calls = []Call{{ID: userCall, Tool: "Bash", ByUser: true, Input: `{"command":` + quote(element(text, "bash-input")) + `}`}}
	case strings.HasPrefix(text, "<bash-stdout>"):
		r.Kind = User
		r.Results = []Result{{Call: Call{ID: userCall}, output: quote(joinLines(element(text, "bash-stdout"), element(text, "bash-stderr")))}}
	}
}

// shortInput copies a call's arguments, less the bulk of file contents.
func shortInput(input string) string {
	return shortObject(input, func(key, raw string) string {
		limit := maxArgument
		if key == "command" || key == "plan" || raw[0] != '"' {
			limit = maxOutput
		}
		switch {
		case len(raw) <= limit:
			return raw
		case raw[0] == '"':
			return split.Clip(raw, limit)
		}
		return ""
	})
}

// shortObject copies an object with each value replaced by what keep returns,
// and without those for which that is "".
func shortObject(object string, keep func(key, raw string) string) string {
	var b strings.Builder
	b.Grow(min(len(object), 256))
	b.WriteByte('{')
	split.Members(object, func(key, raw string) {
		if raw = keep(key, raw); raw == "" || len(key) > maxField || b.Len() > 2*maxOutput {
			return
		}
		if b.Len() > 1 {
			b.WriteByte(',')
		}
		b.Grow(len(key) + len(raw) + 4)
		for _, part := range [...]string{`"`, key, `":`, raw} {
			b.WriteString(part)
		}
	})
	b.WriteByte('}')
	return b.String()
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}
