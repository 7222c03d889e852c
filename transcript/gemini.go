package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/internal/split"
)

// Gemini CLI's file is a log of edits: a header, then messages, each of which is
// written again whenever it grows, and lines that set metadata, patch messages
// or go back. Every part of a message becomes a record with an id of its own, so
// that a Cursor passes on only what is new.

// geminiMark says what a record means to a Cursor.
type geminiMark uint8

const (
	geminiHeader     geminiMark = iota + 1
	geminiEdit                  // a line that is no message
	geminiBare                  // a message in the user's role that does not say what was typed
	geminiCopy                  // a reply or result as the history has it, and not as it first came
	geminiThanks                // the fixed reply to a summary
	geminiBackground            // the client's account of the workspace
)

const geminiThanksText = "Got it. Thanks for the additional context!"

// geminiAside is the part of an aside that is Gemini CLI's.
type geminiAside struct {
	mark    geminiMark
	text    string // all of a bare message, in case it is a summary
	own     string // the message less what was attached to it
	typed   id     // the sum of the prompt that began the turn, if the message says
	wrapped bool   // a hook added to the message
	target  id     // the first message that a rewind drops
}

// geminiLine is a line being decoded.
type geminiLine struct {
	records *[]Record
	keep    keep
	id      string // of the current message
	time    time.Time
}

func decodeGemini(line string, k keep, records *[]Record) verdict {
	l := geminiLine{records: records, keep: k}
	members := map[string]string{}
	if !split.Members(line, func(key, raw string) { members[key] = raw }) {
		return broken
	}
	switch set := members["$set"]; {
	case set != "":
		l.metadata(set, geminiEdit)
	case members["$rewindTo"] != "":
		target := bare(members["$rewindTo"])
		l.add(Other, "rewind"+target).aside.gemini = geminiAside{mark: geminiEdit, target: idOf(target)}
	case members["$patch"] != "":
		l.add(Other, "").aside.gemini.mark = geminiEdit
	case members["projectHash"] != "":
		l.metadata(line, geminiHeader)
	case members["id"] != "" && members["type"] != "" && members["content"] != "" && members["uuid"] == "":
		return l.message(line)
	case members["type"] == "" && isDocumentEdge(line, members):
		l.metadata(line, geminiEdit)
	default:
		return foreign
	}
	return known
}

// add appends a record. Two with the same key are the same thing, told twice.
func (l *geminiLine) add(kind Kind, key string) *Record {
	r := grow(l.records)
	r.Kind, r.Host, r.UUID, r.Time, r.id, r.aside = kind, Gemini, l.id, l.time, idOf(key), &aside{}
	if key != l.id && key != "" {
		r.UUID = r.id.String()
	}
	return r
}

func (l *geminiLine) metadata(object string, mark geminiMark) {
	l.time, _ = time.Parse(time.RFC3339, bare(at(object, "startTime"))) // only a header has one
	r := l.add(Other, "")
	r.aside.gemini.mark, r.Title = mark, strings.TrimSpace(field(at(object, "summary")))
	r.Session, r.sidechain = field(at(object, "sessionId")), bare(at(object, "kind")) == "subagent"
	split.Elements(at(object, "directories"), func(dir string) {
		if r.sidechain { // a session lists here only the folders that were added
			r.Cwd = cmp.Or(r.Cwd, field(dir))
		}
	})
	if messages := at(object, "messages"); strings.HasPrefix(messages, "[") {
		split.Elements(messages, func(message string) { l.message(message) })
		l.id = ""
		l.add(Other, "").aside.gemini.mark = geminiEdit
	}
}

func (l *geminiLine) message(object string) verdict {
	var kind, content, typed, calls, tokens, model string
	l.id, l.time = "", time.Time{}
	split.Members(object, func(key, raw string) {
		switch key {
		case "id":
			l.id = field(raw)
		case "timestamp":
			l.time, _ = time.Parse(time.RFC3339, bare(raw)) // zero for what is no time
		case "type":
			kind = bare(raw)
		case "content":
			content = raw
		case "displayContent":
			typed = raw
		case "toolCalls":
			calls = raw
		case "tokens":
			tokens = raw
		case "model":
			model = raw
		}
	})
	parts := l.texts(content)
	switch text := strings.Join(parts, ""); kind {
	case "user":
		l.userMessage(parts, strings.Join(l.texts(typed), ""), strings.Contains(content, `"functionResponse"`))
	case "gemini":
		r := l.add(Agent, l.id+text)
		r.Text, r.Tokens = text, number(at(tokens, "input"))
		if text == geminiThanksText && model == "" {
			r.Kind, r.Text, r.aside.gemini.mark = Other, "", geminiThanks
		} else if content != "" && content[0] == '[' && model == "" {
			r.aside.gemini.mark = geminiCopy
		}
		split.Elements(calls, l.call)
	case "info", "error", "warning":
		l.add(Other, l.id).Interrupted = kind == "info" && text == "Request cancelled."
	default:
		l.add(Other, l.id)
		return unknown
	}
	return known
}

// texts returns the text of a content's parts, less the model's thoughts.
func (l *geminiLine) texts(content string) (list []string) {
	add := func(part string) {
		if strings.HasPrefix(part, "{") && at(part, "thought") != "true" {
			part = at(part, "text")
		}
		if text := l.keep.text(part); text != "" && len(list) < maxBlocks {
			list = append(list, text)
		}
	}
	if !split.Elements(content, add) {
		add(content)
	}
	return list
}

// userMessage sorts out all that stands in the user's role. typed is the prompt
// that began the turn, which the client records only if the content differs.
func (l *geminiLine) userMessage(parts []string, typed string, isResult bool) {
	r := l.add(Other, l.id)
	a := &r.aside.gemini
	whole := strings.Join(parts, "")
	switch {
	case strings.HasPrefix(whole, "User steering update:"):
		r.Kind, r.Words = User, []Words{{Place: MidTurn, Text: element(whole, "user_input")}}
		return
	case isResult: // its call's message has it too
		a.mark = geminiCopy
		return
	case leadingTag(whole) == "session_context":
		a.mark, r.Cwd = geminiBackground, geminiWorkspace(whole)
		return
	}
	if r.aside.sum = sumOf(whole); typed == "" {
		a.mark, a.text = geminiBare, whole
	}
	own, added := ownParts(parts)
	a.own, a.typed, a.wrapped = own, sumOf(typed), added != ""
	switch text := strings.TrimSpace(cmp.Or(typed, own)); {
	case strings.HasPrefix(own, hookFeedback):
		r.Kind, r.Text = Injected, strings.TrimSpace(strings.TrimPrefix(own, hookFeedback))
	case own == "" && added != "" || isGeminiNote(own):
	case isSlashCommand(text) && typed != "":
		command, arguments, _ := strings.Cut(text, " ")
		r.Kind, r.Prompt = User, true
		r.Words = []Words{{Place: Command, About: command, Text: strings.TrimSpace(arguments)}}
	default:
		r.Kind, r.Prompt, r.Words = User, true, []Words{{Text: text}}
	}
	if len(r.Words) > 0 && r.Words[0].Text == "" {
		r.Words = nil
	}
	l.inject(l.id, added)
}

// hookFeedback is how a hook must start its reason for blocking a stop, since
// the client records that as it does a prompt.
const hookFeedback = "Stop hook feedback:"

// ownParts takes from a message the files that it refers to, the editor's
// state, and what hooks added, which it returns apart.
func ownParts(parts []string) (own, added string) {
	inFiles := false
	for _, part := range parts {
		if inside, rest, closed := strings.Cut(part, hookClosing); closed && strings.HasPrefix(inside, hookOpening) {
			added, part = joinLines(added, inside[len(hookOpening):]), rest
		}
		inFiles = inFiles || strings.HasPrefix(strings.TrimSpace(part), "--- Content from referenced ")
		if !inFiles && !hasAnyPrefix(part, "Here is the user's editor context", "Here is a summary of changes in the user's editor context") {
			own += part
		}
	}
	return strings.TrimSpace(own), added
}

const hookOpening, hookClosing = "<hook_context>", "</hook_context>"

func (l *geminiLine) inject(key, text string) {
	if text != "" {
		l.add(Injected, "hook"+key).Text = strings.ReplaceAll(strings.ReplaceAll(text, "&lt;", "<"), "&gt;", ">")
	}
}

// isGeminiNote reports whether the client wrote a text in the user's role.
func isGeminiNote(text string) bool {
	return hasAnyPrefix(text, "System: Potential loop detected", "System: Please continue", "I ran the following shell command:\n", "This is the Gemini CLI. We are setting up")
}

// isSnapshot reports whether a text ends as the client asks its summaries to.
func isSnapshot(text string) bool {
	return strings.Contains(text, "<state_snapshot>") && strings.HasSuffix(strings.TrimRight(text, "` \r\n"), "</state_snapshot>")
}

// geminiWorkspace returns the first folder that the client tells the model of.
func geminiWorkspace(context string) string {
	for _, lead := range []string{"**Workspace Directories:**\n  - ", "working in the directory: ", "working in the following directories:\n  - "} {
		if _, rest, ok := strings.Cut(context, lead); ok {
			dir, _, _ := strings.Cut(rest, "\n")
			return strings.Clone(dir)
		}
	}
	return ""
}

func (gemini) unframed(summary string) string {
	if _, rest, ok := strings.Cut(summary, "<state_snapshot>"); ok {
		summary, _, _ = strings.Cut(rest, "</state_snapshot>")
	}
	return summary
}
