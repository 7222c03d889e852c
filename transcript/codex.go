package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/internal/split"
)

// A line of Codex's is {timestamp, type, payload}. Most things stand in a file
// twice: as an event for the screen, and as the item that the model saw. Words
// come from the events, since only those tell typed text from injected. Calls
// come from either, and have the same id in both. In the paginated form, whose
// lines have an ordinal, every command has an event; in the legacy form few do.

// codexAside is the part of an aside that is Codex's.
type codexAside struct {
	ordinal  int64
	header   *codexHeader
	rollback int    // how many turns were taken back
	tokens   int64  // the size of the last request
	running  string // the handle by which the model polls the call that gave this result
	waited   int64  // for how many milliseconds the script that gave it had run
	ran      bool   // the result has the header of a command or patch that was started
}

// codexLine is a line being decoded.
type codexLine struct {
	records   *[]Record
	keep      keep
	stamp     string
	time      time.Time
	ordinal   int64
	paginated bool
}

func decodeCodex(line string, k keep, records *[]Record) verdict {
	l, first := codexLine{records: records, keep: k}, len(*records)
	var kind, payload string
	whole := split.Members(line, func(key, raw string) {
		switch key {
		case "timestamp":
			l.stamp = bare(raw)
		case "ordinal":
			l.ordinal, l.paginated = number(raw), true
		case "type":
			kind = bare(raw)
		case "payload":
			payload = raw
		}
	})
	if !whole {
		return broken
	}
	if kind == "" || !strings.HasPrefix(payload, "{") {
		return foreign
	}
	l.time, _ = time.Parse(time.RFC3339, l.stamp) // zero for what is no time
	v := known
	switch kind {
	case "session_meta":
		header := readCodexHeader(payload)
		r := l.add(Other, "")
		r.aside.codex.header, r.Session, r.Cwd, r.Version = &header, header.session(), header.cwd, header.version
	case "turn_context":
		l.add(Other, "").Cwd = field(at(payload, "cwd"))
	case "event_msg":
		l.event(payload)
	case "response_item":
		l.modelItem(payload)
	case "compacted":
		l.compaction(payload)
	case "world_state", "token_usage_record", "inter_agent_communication_metadata":
	default:
		v = unknown
	}
	if len(*records) == first {
		l.add(Other, "")
	}
	return v
}

// add appends a record. Two with the same key are the same thing, told twice.
func (l *codexLine) add(kind Kind, key string) *Record {
	r := grow(l.records)
	r.Kind, r.Host, r.Time, r.aside = kind, Codex, l.time, &aside{codex: codexAside{ordinal: l.ordinal}}
	if r.id = idOf(key); key != "" {
		r.UUID = r.id.String()
	}
	return r
}

// message appends a record that has only its time and its text to be known by.
func (l *codexLine) message(kind Kind, text string) *Record {
	return l.add(kind, strconv.Itoa(int(kind))+l.stamp+strconv.FormatInt(l.ordinal, 10)+text)
}

func (l *codexLine) event(payload string) {
	switch bare(at(payload, "type")) {
	case "item_completed":
		l.screenItem(at(payload, "item"))
	case "user_message":
		l.prompt([]string{l.keep.text(at(payload, "message"))})
	case "agent_message":
		l.say(Agent, l.keep.text(at(payload, "message")))
	case "exec_command_end":
		l.command(field(at(payload, "call_id")), payload)
	case "patch_apply_end":
		l.changes(field(at(payload, "call_id")), payload)
	case "mcp_tool_call_end":
		result := at(payload, "result")
		l.serverCall(field(at(payload, "call_id")), at(payload, "invocation"), at(result, "Ok"), at(result, "Err"))
	case "turn_aborted":
		l.add(Other, "").Interrupted = bare(at(payload, "reason")) == "interrupted"
	case "thread_rolled_back":
		l.message(Other, "rollback").aside.codex.rollback = int(number(at(payload, "num_turns")))
	case "thread_name_updated":
		l.add(Other, "").Title = field(at(payload, "thread_name"))
	case "token_count":
		l.add(Other, "").aside.codex.tokens = number(at(payload, "info", "last_token_usage", "input_tokens"))
	}
}

func (l *codexLine) screenItem(item string) {
	id := field(at(item, "id"))
	switch bare(at(item, "type")) {
	case "UserMessage":
		l.prompt(l.texts(at(item, "content")))
	case "AgentMessage":
		l.say(Agent, strings.Join(l.texts(at(item, "content")), "\n"))
	case "Plan":
		l.say(Agent, l.keep.text(at(item, "text")))
	case "CommandExecution":
		l.command(id, item)
	case "FileChange":
		l.changes(id, item)
	case "McpToolCall":
		l.serverCall(id, item, at(item, "result"), at(item, "error", "message"))
	}
}

func (l *codexLine) modelItem(item string) {
	switch bare(at(item, "type")) {
	case "message":
		l.injected(item)
	case "agent_message":
		l.task(item)
	case "function_call", "custom_tool_call", "local_shell_call":
		l.modelCall(item)
	case "function_call_output":
		l.modelOutput(item)
	case "custom_tool_call_output":
		if !l.paginated { // or it is a script's, whose steps have their own events
			l.modelOutput(item)
		}
	}
}

// texts returns the text of each part of a message's content that has one.
func (l *codexLine) texts(content string) (list []string) {
	split.Elements(content, func(part string) {
		if text := l.keep.text(at(part, "text")); text != "" && len(list) < maxBlocks {
			list = append(list, text)
		}
	})
	return list
}

func (l *codexLine) say(kind Kind, text string) {
	if text != "" {
		l.message(kind, text).Text = text
	}
}

func (l *codexLine) prompt(parts []string) {
	text := strings.TrimSpace(strings.Join(parts, "\n"))
	switch leadingTag(text) {
	case "hook_prompt", "heartbeat", "subagent_notification", "codex_delegation", "environment_context", "user_instructions", "turn_aborted":
		return
	}
	r := l.message(User, text)
	if r.Prompt = true; len(parts) > 0 {
		r.aside.sum = sumOf(parts[0])
	}
	w := Words{Text: text}
	if plan, ok := strings.CutPrefix(text, "PLEASE IMPLEMENT THIS PLAN:"); ok {
		w = Words{Place: Plan, Text: plan}
	} else if context, request, ok := strings.Cut(text, "\n## My request for Codex:"); ok && strings.HasPrefix(context, "# ") {
		w.Text = request // the editor or the app wrote what stands above
	}
	if w.Text = strings.TrimSpace(without(w.Text, "[Image #", "]")); w.Text != "" {
		r.Words = []Words{w}
	}
}

// injected finds what hooks added among the messages that the model saw.
func (l *codexLine) injected(item string) {
	switch bare(at(item, "role")) {
	case "developer":
		if strings.Contains(at(item, "internal_chat_message_metadata_passthrough", "content_item_kinds"), `"hooks.additional_context"`) {
			l.say(Injected, strings.Join(l.texts(at(item, "content")), "\n"))
		}
	case "user":
		for _, text := range l.texts(at(item, "content")) {
			if _, reason, _ := strings.Cut(text, ">"); leadingTag(text) == "hook_prompt" {
				l.say(Injected, strings.TrimSuffix(reason, "</hook_prompt>"))
			}
		}
	}
}

// task reads what a parent asked of a subagent, which is mostly encrypted.
func (l *codexLine) task(item string) {
	text := strings.Join(l.texts(at(item, "content")), "\n")
	if _, task, _ := strings.Cut(text, "\nPayload:"); strings.HasPrefix(text, "Message Type: NEW_TASK") {
		r := l.message(User, text)
		if r.Prompt = true; strings.TrimSpace(task) != "" {
			r.Words = []Words{{Place: Task, Text: strings.TrimSpace(task)}}
		}
	}
}

func (l *codexLine) compaction(payload string) {
	key := cmp.Or(field(at(payload, "window_id")), l.stamp)
	r := l.add(Boundary, "boundary"+key)
	split.Elements(at(payload, "replacement_history"), func(item string) {
		if bare(at(item, "role")) != "user" {
			return
		}
		for _, text := range l.texts(at(item, "content")) {
			r.aside.sums = newest(append(r.aside.sums, sumOf(text)), maxPrompts)
		}
	})
	l.add(Summary, "summary"+key).Text = l.keep.text(at(payload, "message"))
}

func (codex) unframed(summary string) string {
	if _, rest, ok := strings.Cut(summary, "\n"); ok && strings.HasPrefix(summary, "Another language model") {
		return rest
	}
	return summary
}
