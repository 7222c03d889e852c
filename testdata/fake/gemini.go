package fake

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Gemini is a made-up file of Gemini CLI's.
type Gemini struct {
	file
	Session string
	parent  string
	history []Fields // each message in its last state
	count   int
}

// NewGemini starts a session in /home/dev/shop.
func NewGemini(session string) *Gemini {
	g := &Gemini{file: newFile(), Session: session}
	g.Raw(Fields{"sessionId": session, "projectHash": "5ca1ab1e", "startTime": g.tick(), "kind": "main"})
	g.Message("user", parts("<session_context>\n- **Workspace Directories:**\n  - /home/dev/shop\n</session_context>"))
	return g
}

// Subagent starts the file of one of g's subagents.
func (g *Gemini) Subagent(id string) *Gemini {
	sub := &Gemini{file: newFile(), Session: id, parent: g.Session}
	sub.Raw(Fields{"sessionId": id, "projectHash": "5ca1ab1e", "startTime": sub.tick(), "kind": "subagent", "directories": []string{"/home/dev/shop"}})
	return sub
}

func parts(texts ...string) Fields {
	var list []Fields
	for _, text := range texts {
		list = append(list, Fields{"text": text})
	}
	return Fields{"content": list}
}

func (g *Gemini) write(kind string, f Fields) Fields {
	g.count++
	message := Fields{"id": fmt.Sprint(g.Session, "-", g.count), "timestamp": g.tick(), "type": kind}
	maps.Copy(message, f)
	g.Raw(message)
	g.history = append(g.history, message)
	return message
}

// Message appends a message of that type, and returns its id.
func (g *Gemini) Message(kind string, f Fields) string {
	id, _ := g.write(kind, f)["id"].(string)
	g.Raw(Fields{"$set": Fields{"lastUpdated": g.tick()}})
	return id
}

// User appends a prompt, with what hooks added to it, and returns its id.
func (g *Gemini) User(text string, added ...string) string {
	if len(added) == 0 {
		return g.Message("user", parts(text))
	}
	return g.Message("user", parts(text, "<hook_context>"+strings.Join(added, "\n")+"</hook_context>").With("displayContent", parts(text)["content"]))
}

// Agent appends a reply.
func (g *Gemini) Agent(text string) {
	g.Message("gemini", Fields{"content": text, "model": "m", "tokens": Fields{"input": 900}})
}

// Call appends a call as the client does: its message three times, then its response.
func (g *Gemini) Call(tool string, args Fields, status, output string) {
	g.Agent("")
	message := g.history[len(g.history)-1]
	call := Fields{"id": fmt.Sprint(tool, g.count), "name": tool, "args": args, "status": "scheduled"}
	g.Raw(message.With("toolCalls", []Fields{call}))
	response := []Fields{{"functionResponse": Fields{"id": call["id"], "name": tool, "response": Fields{"output": output}}}}
	call["status"], call["result"] = status, response
	g.Raw(message)
	g.Message("user", Fields{"content": response})
}

// Shell appends a command that ran to its end.
func (g *Gemini) Shell(command, output string, status int) {
	if status != 0 {
		output += fmt.Sprint("\nExit Code: ", status)
	}
	g.Call("run_shell_command", Fields{"command": command}, "success", "<untrusted_context>\nOutput: "+output+"\nProcess Group PGID: 7\n</untrusted_context>")
}

// Edit appends an applied edit of a file in the working folder.
func (g *Gemini) Edit(name string) {
	g.Call("replace", Fields{"file_path": name, "old_string": "a", "new_string": "b"}, "success", "")
}

// Compact appends a compaction that kept the message with that id, and all after it.
func (g *Gemini) Compact(summary, keptFrom string) {
	old := g.history
	g.history = slices.Clone(old[:1])
	g.Raw(Fields{"$set": Fields{"sessionId": g.Session}})
	if summary != "" {
		g.write("user", parts(summary))
		g.write("gemini", parts("Got it. Thanks for the additional context!"))
	}
	var removed []any
	kept := false
	for _, message := range old[1:] {
		removed, kept = append(removed, message["id"]), kept || message["id"] == keptFrom
		if text, isReply := message["content"].(string); kept && isReply {
			g.write("gemini", parts(text))
		} else if kept {
			g.write("user", Fields{"content": message["content"]})
		}
	}
	g.Raw(Fields{"$patch": Fields{"removeIds": removed}})
}

// Document returns the conversation in the older form: one indented JSON document.
func (g *Gemini) Document() []byte {
	var messages []string
	for _, message := range g.history[1:] {
		rest := maps.Clone(message)
		delete(rest, "id")
		messages = append(messages, `{"id":`+jsonOf(message["id"])+","+jsonOf(rest)[1:])
	}
	return indented(`{"sessionId":` + jsonOf(g.Session) + `,"projectHash":"5ca1ab1e","startTime":"2026-03-02T09:00:00.000Z","messages":[` + strings.Join(messages, ",") + `],"summary":"A title"}`)
}

// Save writes the file to its place under Gemini CLI's folder, and returns the path.
func (g *Gemini) Save(tb testing.TB, geminiDir string) string {
	tb.Helper()
	project := filepath.Join(geminiDir, "tmp", "shop")
	save(tb, filepath.Join(project, ".project_root"), []byte("/home/dev/shop"))
	if g.parent != "" {
		return save(tb, filepath.Join(project, "chats", g.parent, g.Session+".jsonl"), g.Bytes())
	}
	return save(tb, filepath.Join(project, "chats", fmt.Sprintf("session-2026-03-02T09-00-%.8s.jsonl", g.Session)), g.Bytes())
}
