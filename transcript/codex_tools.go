package transcript

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript/internal/split"
)

func (codex) calls(tool, input string) []Call { return keep(0).codexCalls("", tool, input) }

// codexCalls says what a use of one of Codex's tools does. It copies from input.
func (k keep) codexCalls(id, tool, input string) []Call {
	c := Call{ID: id, Tool: tool, Input: k.input(input)}
	switch tool {
	case "Bash", "exec_command", "shell_command", "shell", "local_shell", "container.exec":
		c.Does, c.Command = Shell, k.shellLine(cmp.Or(at(input, "cmd"), at(input, "command")))
		if patch, ok := strings.CutPrefix(c.Command, "apply_patch '"); ok {
			return k.patchCalls(c, patch)
		}
	case "apply_patch":
		return k.patchCalls(c, unquote(cmp.Or(at(input, "input"), at(input, "command"))))
	case "view_image", "read_file":
		c.Does, c.Path = Read, cmp.Or(c.Arg("path"), c.Arg("file_path"))
	case "list_dir", "grep_files", "web_search", "tool_search", "read_mcp_resource":
		c.Does = Read
	case "spawn_agent":
		c.Does = Delegate
	case "request_user_input":
		c.Does = Ask
	}
	return []Call{c}
}

// shellLine reads a command, which is a line or a program's arguments.
func (k keep) shellLine(raw string) string {
	if !strings.HasPrefix(raw, "[") {
		return k.text(raw)
	}
	var words []string
	split.Elements(raw, func(word string) { words = append(words, k.text(word)) })
	if n := len(words); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command", "/c"}, words[n-2]) {
		switch strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe") {
		case "sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd":
			return words[n-1]
		}
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"'\\$`|&;<>()*?[]{}#~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// patchCalls makes an edit of each file that a patch names, or returns whole if it names none.
func (k keep) patchCalls(whole Call, patch string) (list []Call) {
	for section := range strings.SplitSeq(patch, "\n*** ") {
		head, change, _ := strings.Cut(section, "\n")
		switch verb, file, _ := strings.Cut(head, ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			list = append(list, k.codexEdit(whole.ID, strings.Clone(strings.TrimSpace(file)), quote(change)))
		}
	}
	if list == nil {
		return []Call{whole}
	}
	return list
}

func (k keep) codexEdit(id, file, rawChange string) Call {
	input := `{"path":` + quote(file) + `,"change":` + split.Clip(cmp.Or(rawChange, `""`), k.of(maxArgument)) + `}`
	return Call{ID: id, Tool: "apply_patch", Input: input, Does: Edit, Path: file}
}

// use appends the record of some calls that share an id.
func (l *codexLine) use(calls []Call) {
	kind := Agent
	if calls[0].ByUser {
		kind = User
	}
	l.add(kind, "call"+cmp.Or(calls[0].ID, l.stamp)).Calls = calls
}

// finish appends the records of an event, which tells of calls and of how they ended.
func (l *codexLine) finish(calls []Call, status string, result Result) {
	l.use(calls)
	result.plain, result.Rejected = true, status == "declined"
	result.IsError = result.IsError || result.Rejected || status == "failed"
	r := l.add(User, "result"+cmp.Or(calls[0].ID, l.stamp))
	for _, result.Call = range calls {
		r.Results = append(r.Results, result)
	}
}

func (l *codexLine) output(raw string) string {
	return unquote(split.Clip(raw, l.keep.of(maxOutput)))
}

func (l *codexLine) command(id, event string) {
	source := bare(at(event, "source"))
	if source == "unified_exec_interaction" { // a poll, which repeats the command
		return
	}
	line, dir := l.keep.shellLine(at(event, "command")), field(at(event, "cwd"))
	if u, err := url.Parse(dir); err == nil && u.Scheme == "file" {
		if dir = u.Path; len(dir) > 2 && dir[2] == ':' {
			dir = strings.ReplaceAll(dir[1:], "/", `\`)
		}
	}
	call := Call{ID: id, Tool: "exec_command", Input: `{"cmd":` + quote(line) + `,"workdir":` + quote(dir) + `}`, ByUser: source == "user_shell", Does: Shell, Command: line}
	result := Result{output: l.output(at(event, "aggregated_output"))}
	result.exit(at(event, "exit_code"))
	l.finish([]Call{call}, bare(at(event, "status")), result)
}

func (l *codexLine) changes(id, event string) {
	var calls []Call
	split.Members(at(event, "changes"), func(file, change string) {
		calls = append(calls, l.keep.codexEdit(id, field(`"`+file+`"`), cmp.Or(at(change, "unified_diff"), at(change, "content"))))
		if moved := field(at(change, "move_path")); moved != "" {
			calls = append(calls, l.keep.codexEdit(id, moved, ""))
		}
	})
	if calls != nil {
		output := joinLines(l.output(at(event, "stdout")), l.output(at(event, "stderr")))
		l.finish(calls, bare(at(event, "status")), Result{IsError: at(event, "success") == "false", output: output})
	}
}

// serverCall reads the call of an MCP server's tool.
func (l *codexLine) serverCall(id, invocation, result, failure string) {
	tool := "mcp__" + field(at(invocation, "server")) + "__" + field(at(invocation, "tool"))
	output := joinLines(strings.Join(l.texts(at(result, "content")), "\n"), l.output(failure))
	l.finish(l.keep.codexCalls(id, tool, at(invocation, "arguments")), bare(at(invocation, "status")),
		Result{IsError: bare(failure) != "" || at(result, "isError") == "true", output: output})
}

func (l *codexLine) modelCall(item string) {
	id, tool, input := field(at(item, "call_id")), field(at(item, "name")), unquote(at(item, "arguments"))
	if namespace := field(at(item, "namespace")); strings.HasPrefix(namespace, "mcp__") {
		tool = strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(tool, "_")
	}
	switch free := at(item, "input"); {
	case tool == "":
		tool, input = "local_shell", at(item, "action")
	case l.paginated && (free != "" || tool == "write_stdin" || tool == "wait"):
		return // what these bring about has events
	case tool == "exec":
		if tool, input = scriptCall(unquote(free)); tool == "" {
			tool, input = "exec", `{"input":`+cmp.Or(free, `""`)+`}`
		}
	case free != "":
		input = `{"input":` + free + `}`
	}
	l.use(l.keep.codexCalls(id, tool, input))
}

// scriptCall reads a script that does nothing but run or poll one command, with
// literal arguments. Of any other script nobody can say what it ran.
func scriptCall(script string) (tool, input string) {
	before, call, _ := strings.Cut(script, "await tools.")
	tool, call, _ = strings.Cut(call, "({")
	words := strings.Fields(before)
	assigns := len(words) == 3 && words[0] == "const" && words[2] == "="
	if tool != "exec_command" && tool != "write_stdin" || !assigns && strings.TrimSpace(before) != "text(" {
		return "", ""
	}
	var arguments shortObject
	for {
		if call = strings.TrimSpace(call); strings.HasPrefix(call, "}") && !strings.Contains(call, "tools.") {
			return strings.Clone(tool), arguments.String()
		}
		key, rest, _ := strings.Cut(call, ":")
		rest = strings.TrimSpace(rest)
		end := split.End(rest, 0)
		if end < 0 {
			return "", ""
		}
		value := rest[:end]
		call = strings.TrimSpace(rest[end:])
		literal := strings.ContainsAny(value[:1], `"[0123456789`) || value == "true" || value == "false"
		if !literal || !hasAnyPrefix(call, ",", "}") {
			return "", ""
		}
		arguments.add(strings.Trim(key, `" `), value)
		call = strings.TrimPrefix(call, ",")
	}
}

// modelOutput reads a result as the model saw it, behind a header that says how it ended.
func (l *codexLine) modelOutput(item string) {
	id, raw := field(at(item, "call_id")), at(item, "output")
	text := l.output(raw)
	if strings.HasPrefix(raw, "[") {
		text = strings.Join(l.texts(raw), "")
	}
	result, a := Result{Call: Call{ID: id}, output: text, plain: true}, codexAside{ordinal: l.ordinal}
	if header, body, ok := strings.Cut(text, "\nOutput:\n"); ok && hasAnyPrefix(text, "Chunk ID: ", "Wall time: ", "Exit code: ", "Script ") {
		result.output, a.ran = body, true
		for line := range strings.SplitSeq(header, "\n") {
			switch last := line[strings.LastIndexByte(line, ' ')+1:]; {
			case hasAnyPrefix(line, "Exit code: ", "Process exited with code "):
				result.exit(last)
			case strings.HasPrefix(line, "Process running with session ID "):
				a.running = "session " + last
			case strings.HasPrefix(line, "Script running with cell ID "):
				a.running = "cell " + last
			case strings.HasPrefix(line, "Wall time ") && strings.HasPrefix(text, "Script "):
				seconds, _ := strconv.ParseFloat(strings.TrimSuffix(line[len("Wall time "):], " seconds"), 64)
				a.waited = int64(seconds * 1000)
			case hasAnyPrefix(line, "Script failed", "Script terminated"):
				result.IsError = true
			}
		}
	}
	// A script can print the whole of a command's result, and old clients gave it so.
	if body := result.output; hasAnyPrefix(body, `{"chunk_id":`, `{"output":`) {
		status, session := cmp.Or(at(body, "exit_code"), at(body, "metadata", "exit_code")), at(body, "session_id")
		if status != "" {
			result.exit(status)
		} else if session != "" {
			a.running = "session " + session
		}
		if status+session != "" {
			result.output, a.ran = unquote(at(body, "output")), true
		}
	}
	key := "result" + id
	if result.ending.Unfinished = a.running != ""; a.running != "" {
		key = "running" + id // an event can still tell of its end
	}
	r := l.add(User, key)
	r.Results, r.aside.codex = []Result{result}, a
}

// polled returns the handle of the running call that c asks after, if it does.
func polled(c Call) string {
	switch c.Tool {
	case "write_stdin":
		return "session " + c.Arg("session_id")
	case "wait":
		return "cell " + c.Arg("cell_id")
	}
	return ""
}

// codexAnswers reads the result of a call that put questions to the person.
func codexAnswers(r Result) (list []Words) {
	split.Elements(at(r.Call.Input, "questions"), func(question string) {
		split.Elements(at(r.output, "answers", bare(at(question, "id")), "answers"), func(answer string) {
			if text := strings.TrimSpace(strings.TrimPrefix(unquote(answer), "user_note:")); text != "" {
				list = append(list, Words{Place: Answer, About: unquote(at(question, "question")), Text: text})
			}
		})
	})
	return list
}
