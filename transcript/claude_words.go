package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// fromPerson reads a record's origin. Older clients write none, and a program
// that drives the client stands in for the person.
func fromPerson(origin string) bool {
	kind := gjson.Get(origin, "kind").Str
	return kind == "" || kind == "human" || kind == "sdk"
}

// isTyped reports whether a record's origin says outright that a person wrote it.
func isTyped(origin string) bool { return gjson.Get(origin, "kind").Str == "human" }

// behindBanner returns a text from its first tag on, if at most one line stands before that.
func behindBanner(text string) string {
	text = strings.TrimSpace(text)
	if leadingTag(text) == "" {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}

// isRelayed reports whether a text is another agent's message, which the client
// puts between a banner and some advice of its own.
func isRelayed(text string) bool {
	text = behindBanner(withoutElement(text, "system-reminder"))
	name := leadingTag(text)
	return name == "teammate-message" || name == "agent-message" || strings.HasSuffix(name, "-message") && attribute(text, "from") != ""
}

// isChannel reports whether a text came from a chat channel. A person's prompt
// can start with the same tag, out of a news feed, but then it names no source.
func isChannel(text string, meta bool) bool {
	text = behindBanner(text)
	return leadingTag(text) == "channel" && (meta || attribute(text, "source") != "")
}

func channelWords(text string) (list []Words) {
	for message := range strings.SplitSeq(behindBanner(text), "</channel>") {
		message = strings.TrimSpace(message)
		if _, body, _ := strings.Cut(message, ">"); leadingTag(message) == "channel" && strings.TrimSpace(body) != "" {
			list = append(list, Words{Place: Channel, About: attribute(message, "source"), Text: strings.TrimSpace(body)})
		}
	}
	return list
}

// isMachineText reports whether the client or another agent wrote all of a
// text, along with whatever trails it.
func isMachineText(text string) bool {
	text = strings.TrimSpace(withoutElement(text, "system-reminder"))
	if name := leadingTag(text); name != "" {
		return strings.HasSuffix(name, "-notification") || strings.HasSuffix(name, "-hook") ||
			strings.HasSuffix(name, "-message") && name != "command-message" ||
			strings.HasPrefix(name, "bash-") || strings.HasPrefix(name, "local-command-std") ||
			name == "tick" || name == "channel" && attribute(text, "source") != ""
	}
	return strings.HasPrefix(text, `{"`) && gjson.Get(text, "task_id").Exists() || hasAnyPrefix(text,
		"[Request interrupted", "This session is being continued from a previous conversation",
		"Caveat: The messages below were generated", "Stop hook feedback:", "Unknown skill: ", "Unknown slash command: ")
}

// isClientNote reports whether a text after a tool result is the client's own.
func isClientNote(text string) bool {
	return hasAnyPrefix(text, "Tool loaded.", "Base directory for this skill:")
}

// appendWords adds what the person wrote of a text, if anything.
func appendWords(list []Words, place Place, text string) []Words {
	if isMachineText(text) {
		return list
	}
	text, pastes := cutPastes(text)
	w := Words{Place: place, Text: unwrapped(text)}
	switch {
	case strings.HasPrefix(leadingTag(w.Text), "command-"):
		w = Words{Place: Command, About: "/" + strings.TrimPrefix(element(w.Text, "command-name"), "/"), Text: element(w.Text, "command-args")}
	case isSlashCommand(w.Text) && place == MidTurn:
		return list // it is recorded again when it runs
	case strings.HasPrefix(w.Text, "Implement the following plan:"):
		w = Words{Place: Plan, Text: strings.TrimSpace(strings.TrimPrefix(w.Text, "Implement the following plan:"))}
	}
	if w.Text == "" && len(pastes) > 0 {
		w.Text, w.Pasted, pastes = strings.Join(pastes, "\n\n"), true, nil
	}
	if w.Text == "" || addressesClient(w.About) || w.Text == "/compact" || strings.HasPrefix(w.Text, "/compact ") {
		return list
	}
	list = append(list, w)
	for _, paste := range pastes {
		list = append(list, Words{Place: Paste, Text: paste, Pasted: true})
	}
	return list
}

// cutPastes takes the pastes out of a text, and leaves a line break for each.
// The closing tag repeats the opening one's id, so a paste may quote another.
func cutPastes(text string) (typed string, pastes []string) {
	const opening, closing = "<pasted_content", "</pasted_content"
	var pieces []string
	take := func(before, paste string) {
		pieces = append(pieces, strings.TrimSpace(before))
		if paste = strings.TrimSpace(paste); paste != "" {
			pastes = append(pastes, paste)
		}
	}
	// Where a very long text lost its middle, one of a paste's tags can be gone.
	_, afterCut, isCut := strings.Cut(text, cutMark)
	for range maxBlocks {
		before, rest, opened := strings.Cut(text, opening)
		id, rest, _ := strings.Cut(rest, ">")
		if end := strings.Index(before, closing); end >= 0 && isCut && len(text)-end <= len(afterCut) {
			start := max(len(text)-len(afterCut), 0)
			take(text[:start], text[start:end])
			_, text, _ = strings.Cut(text[end:], ">")
			continue
		}
		paste, after, closed := strings.Cut(rest, closing+id+">")
		if !closed && id != "" {
			paste, after, closed = strings.Cut(rest, closing+">")
		}
		if !closed && isCut && len(rest) > len(afterCut) {
			paste, after, closed = strings.Cut(rest, cutMark)
		}
		if !opened || !closed {
			break
		}
		take(before, paste)
		text = after
	}
	if pieces == nil {
		return text, nil
	}
	pieces = append(pieces, strings.TrimSpace(text))
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), "\n"), pastes
}

// unwrapped removes what editors and the client put around a prompt.
func unwrapped(text string) string {
	if strings.Contains(text, "</") {
		for _, name := range [...]string{
			"system-reminder", "system_instruction", "system-instruction", "ide_opened_file", "ide_selection", "ide_diagnostics",
			"local-command-caveat", "local-command-stdout", "task-notification", "teammate-message",
		} {
			text = withoutElement(text, name)
		}
	}
	for {
		text = strings.TrimSpace(withoutImages(text))
		// The client's own tags have a hyphen; those that people write rarely do.
		name := leadingTag(text)
		wrapper := strings.HasPrefix(name, "ide_") || strings.Contains(name, "-") && !strings.HasPrefix(name, "command-")
		if !wrapper || !strings.Contains(text, "</"+name+">") {
			return text
		}
		text = withoutElement(text, name)
	}
}

func withoutImages(text string) string {
	return without(without(text, "[Image #", "]"), "[Image: source:", "]")
}

// addressesClient lists the commands whose arguments the agent is not meant to act on.
func addressesClient(command string) bool {
	switch command {
	case "/compact", "/clear", "/model", "/effort", "/fast", "/config", "/rename", "/resume", "/export", "/copy",
		"/add-dir", "/mcp", "/plugin", "/permissions", "/theme", "/color", "/login", "/feedback", "/bug", "/btw",
		"/context", "/fork", "/branch", "/output-style", "/voice":
		return true
	}
	return false
}

// isRejection looks at the start of an error only, since a command's output
// can quote a rejection.
func isRejection(output string) bool {
	return hasAnyPrefix(output, "The user doesn't want to", `The user doesn\u0027t want to`, "Permission for this tool use was denied", "User rejected")
}

func rejectionReason(output string) string {
	_, reason, _ := strings.Cut(output, "the user said:")
	return reason
}

func withoutBoilerplate(reason string) string {
	reason, _, _ = strings.Cut(reason, "Note: The user's next message")
	if hasAnyPrefix(strings.TrimSpace(reason), "The user wants to clarify", "The user has indicated") {
		return ""
	}
	return reason
}

// answersIn reads two objects that are keyed by the agent's questions.
func answersIn(answers, annotations string) (list []Words) {
	add := func(question string, answer gjson.Result) {
		if text := strings.TrimSpace(answer.Str); text != "" {
			list = append(list, Words{Place: Answer, About: question, Text: text})
		}
	}
	if strings.HasPrefix(answers, "{") {
		for question, answer := range gjson.Parse(answers).ForEach {
			add(question.Str, answer)
		}
	}
	if strings.HasPrefix(annotations, "{") {
		for question, annotation := range gjson.Parse(annotations).ForEach {
			add(question.Str, annotation.Get("notes"))
		}
	}
	return list
}

// noticesIn reads the notifications that a machine text starts with.
func noticesIn(text string) (list []Notice) {
	name := leadingTag(strings.TrimSpace(text))
	if name != "task-notification" && name != "agent-notification" {
		return nil
	}
	for body := range strings.SplitSeq(text, "</"+name+">") {
		if job := element(body, "task-id") + element(body, "agent-id"); job != "" {
			list = append(list, Notice{Job: job, Status: element(body, "status"), Summary: element(body, "summary"), Report: element(body, "result")})
		}
	}
	return list
}
