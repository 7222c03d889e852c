package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript/internal/split"
)

func (gemini) calls(tool, input string) []Call {
	return []Call{geminiCall("", tool, keep(0).input(input))}
}

// geminiCall says what a use of one of Gemini CLI's tools does.
func geminiCall(id, tool, input string) Call {
	c := Call{ID: id, Tool: tool, Input: input}
	switch tool {
	case "run_shell_command":
		c.Does, c.Command = Shell, c.Arg("command")
	case "read_file":
		c.Does, c.Path = Read, cmp.Or(c.Arg("file_path"), c.Arg("absolute_path"))
	case "read_many_files", "list_directory", "glob", "grep_search", "search_file_content", "web_fetch", "google_web_search", "read_mcp_resource":
		c.Does = Read
	case "write_file", "replace":
		c.Does, c.Path = Edit, c.Arg("file_path")
	case "invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist":
		c.Does = Delegate
	case "ask_user", "exit_plan_mode":
		c.Does = Ask
	}
	return c
}

// call appends the record of one of a message's calls and, once it has ended, that of its result.
func (l *geminiLine) call(object string) {
	call := geminiCall(field(at(object, "id")), field(at(object, "name")), l.keep.input(at(object, "args")))
	key := l.id + call.ID
	l.add(Agent, "call"+key).Calls = []Call{call}
	status := bare(at(object, "status"))
	if status != "success" && status != "error" && status != "cancelled" {
		return
	}
	var text, added string
	split.Elements(at(object, "result"), func(part string) {
		response := at(part, "functionResponse", "response")
		text = joinLines(text, l.keep.text(cmp.Or(at(response, "error"), at(response, "output"), at(part, "text"))))
	})
	for strings.HasSuffix(text, hookClosing) && strings.Contains(text, hookOpening) {
		i := strings.LastIndex(text, hookOpening)
		text, added = strings.TrimRight(text[:i], "\n"), joinLines(strings.TrimSuffix(text[i+len(hookOpening):], hookClosing), added)
	}
	r := l.add(User, "result"+key)
	if ended := bare(at(object, "timestamp")); ended != "" {
		r.Time = new(clock).read(ended)
	}
	r.Results = []Result{geminiResult(call, status, text)}
	if call.Does == Ask {
		r.Words = geminiAnswers(call, text)
	}
	l.inject(key, added)
}

func geminiResult(call Call, status, text string) Result {
	r := Result{Call: call, IsError: status != "success", plain: true}
	r.Rejected = status == "cancelled" && strings.Contains(text, "User denied execution")
	r.ending.Unfinished = status == "cancelled" || status == "error" && call.Does == Edit
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "Output too large.") {
		_, r.spilled, _ = strings.Cut(first, "For full output see: ")
		text = rest
	}
	if inside, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		text = strings.TrimSuffix(inside, "\n</untrusted_context>")
	}
	r.output = text
	if call.Does != Shell {
		return r
	}
	if hasAnyPrefix(text, "Command moved to background", "Command is running in background", "Command was ") {
		r.ending.Unfinished = true
	} else if strings.HasPrefix(text, "Output: ") || strings.HasPrefix(text, "Command: ") {
		readShellEnd(&r)
	}
	return r
}

// readShellEnd takes off the lines in which the client says how a command
// ended. It names the status only if that is not 0.
func readShellEnd(r *Result) {
	text, status := r.output, "0"
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		last := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[last+1:], label)
		if !ok || last < 0 {
			continue
		}
		if text = text[:last]; label == "Exit Code: " {
			status = value
		} else if label == "Signal: " && value != "(none)" && value != "0" {
			status = ""
		}
	}
	r.exit(status)
	if _, output, ok := strings.Cut(text, "Output: "); ok { // old clients repeat the command above it
		text = strings.TrimSuffix(output, "\nError: (none)")
	}
	if r.output = text; text == "(empty)" {
		r.output = ""
	}
}

// geminiAnswers reads the result of a call that put questions to the person.
func geminiAnswers(call Call, output string) (list []Words) {
	n := 0
	split.Elements(at(call.Input, "questions"), func(question string) {
		if text := strings.TrimSpace(unquote(at(output, "answers", strconv.Itoa(n)))); text != "" {
			list = append(list, Words{Place: Answer, About: unquote(at(question, "question")), Text: text})
		}
		n++
	})
	return list
}
