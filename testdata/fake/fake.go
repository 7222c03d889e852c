// Package fake writes made-up transcripts in each host's format. It is test
// support, and no part of carryover's API.
package fake

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"testing"
	"time"
)

// Vague is a summary that keeps nothing.
const Vague = "The user and the agent worked on the code."

const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected."

// Fields is a JSON object. Records are open-ended, so a test can write any.
type Fields map[string]any

// Transcript is a conversation of Claude Code's being written. Its fields apply to the records
// that follow; setting Parent to an earlier uuid makes a rewind.
type Transcript struct {
	bytes.Buffer
	Session string
	Cwd     string
	Parent  string
	Now     time.Time
	Extra   Fields // added to each record
	count   int
}

// New starts a session in /home/dev/shop.
func New(session string) *Transcript {
	return &Transcript{Session: session, Cwd: "/home/dev/shop", Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
}

// Subagent starts the transcript of one of t's subagents.
func (t *Transcript) Subagent(id string) *Transcript {
	return &Transcript{Session: t.Session, Cwd: t.Cwd, Now: t.Now, Extra: Fields{"isSidechain": true, "agentId": id}}
}

// Raw appends a line with just these fields.
func (t *Transcript) Raw(f Fields) {
	t.WriteString(jsonOf(f) + "\n")
}

// Add appends a record of that type to the conversation, and returns its uuid.
func (t *Transcript) Add(kind string, f Fields) string {
	t.Now = t.Now.Add(time.Second)
	record := Fields{
		"parentUuid": nil, "isSidechain": false, "type": kind, "uuid": t.id(), "timestamp": t.Now.Format("2006-01-02T15:04:05.000Z"),
		"cwd": t.Cwd, "sessionId": t.Session, "version": "2.1.358", "gitBranch": "main",
	}
	if t.Parent != "" {
		record["parentUuid"] = t.Parent
	}
	maps.Copy(record, t.Extra)
	maps.Copy(record, f)
	t.Raw(record)
	t.Parent, _ = record["uuid"].(string)
	return t.Parent
}

func (t *Transcript) id() string {
	t.count++
	h := sha256.Sum256(fmt.Append(nil, t.Session, t.Extra["agentId"], t.count))
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// Message returns the field that holds a record's content.
func Message[T string | []Fields](content T) Fields {
	return Fields{"message": Fields{"content": content}}
}

// With returns f and one more field.
func (f Fields) With(key string, value any) Fields {
	f[key] = value
	return f
}

// User appends a prompt.
func (t *Transcript) User(text string) string { return t.Add("user", Message(text)) }

// Agent appends a reply.
func (t *Transcript) Agent(text string) string {
	return t.Add("assistant", Message([]Fields{{"type": "text", "text": text}}))
}

// Result is the outcome of a call.
type Result struct {
	Output string
	Failed bool
	Detail Fields // toolUseResult
	Note   string // what the person added on approving
}

// Use appends a call without its result, and returns the call's id.
func (t *Transcript) Use(tool string, input Fields) string {
	id := "toolu_" + t.id()[:13]
	t.Add("assistant", Message([]Fields{{"type": "tool_use", "id": id, "name": tool, "input": input}}))
	return id
}

// Finish appends the result of a call.
func (t *Transcript) Finish(id string, r Result) string {
	content := []Fields{{"type": "tool_result", "tool_use_id": id, "content": r.Output, "is_error": r.Failed}}
	if r.Note != "" {
		content = append(content, Fields{"type": "text", "text": r.Note})
	}
	if r.Detail == nil {
		r.Detail = Fields{"stdout": r.Output}
	}
	return t.Add("user", Message(content).With("toolUseResult", r.Detail))
}

// Call appends a call and its result.
func (t *Transcript) Call(tool string, input Fields, r Result) string {
	return t.Finish(t.Use(tool, input), r)
}

// Bash appends a command that exits 0.
func (t *Transcript) Bash(command, output string) string {
	return t.Call("Bash", Fields{"command": command}, Result{Output: output})
}

// Fail appends a command that exits 1.
func (t *Transcript) Fail(command, output string) string {
	return t.Call("Bash", Fields{"command": command}, Result{Output: "Exit code 1\n" + output, Failed: true})
}

// Reject appends a call that the person refused, with their reason if any.
func (t *Transcript) Reject(tool string, input Fields, reason string) string {
	if reason != "" {
		reason = " To tell you how to proceed, the user said:\n" + reason
	}
	return t.Call(tool, input, Result{Output: rejected + reason, Failed: true})
}

// Edit appends an applied edit of a file below Cwd.
func (t *Transcript) Edit(name string) string {
	input := Fields{"file_path": t.Cwd + "/" + name, "old_string": fmt.Sprint("v", t.count), "new_string": fmt.Sprint("w", t.count)}
	return t.Call("Edit", input, Result{Output: "The file has been updated."})
}

// Look appends the reading of a file below Cwd.
func (t *Transcript) Look(name string) string {
	return t.Call("Read", Fields{"file_path": t.Cwd + "/" + name}, Result{Output: "1\tpackage shop"})
}

// Turn appends a prompt, some work and a reply.
func (t *Transcript) Turn(prompt string) string {
	t.User(prompt)
	t.Edit("cart/total.go")
	return t.Agent("Done.")
}

// Queue appends an operation on the queue of words typed mid-turn.
func (t *Transcript) Queue(operation, content string) {
	f := Fields{"type": "queue-operation", "operation": operation, "sessionId": t.Session}
	if content != "" {
		f["content"] = content
	}
	t.Raw(f)
}

// Compact appends a boundary and its summary, and returns the boundary's uuid.
func (t *Transcript) Compact(summary string, preserved ...string) string {
	t.Parent = ""
	meta := Fields{"trigger": "auto", "preservedMessages": Fields{"uuids": preserved}}
	boundary := t.Add("system", Fields{"subtype": "compact_boundary", "compactMetadata": meta})
	t.Add("user", Message("This session is being continued from a previous conversation.\n\nSummary:\n"+summary).With("isCompactSummary", true))
	return boundary
}

// Inject appends the client's record of a hook's output.
func (t *Transcript) Inject(text string) string {
	return t.Add("attachment", Fields{"attachment": Fields{"type": "hook_additional_context", "content": []string{text}}})
}

// Save writes the transcript to its place under Claude Code's folder, and returns the path.
func (t *Transcript) Save(tb testing.TB, claudeDir string) string {
	tb.Helper()
	path := filepath.Join(claudeDir, "projects", "-home-dev-shop", t.Session)
	if id, ok := t.Extra["agentId"].(string); ok {
		path = filepath.Join(path, "subagents", "agent-"+id)
	}
	return save(tb, path+".jsonl", t.Bytes())
}
