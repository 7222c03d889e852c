package fake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
)

// Codex is a made-up file of Codex's.
type Codex struct {
	file
	Thread string
	Part   string // for the file that a rollback starts
	Legacy bool   // write the older form, which has no ordinals and few events
	lines  int
}

// NewCodex starts a thread in /home/dev/shop. header adds to, or replaces, the
// fields of its first line. Threads' ids must sort in the order in which they begin.
func NewCodex(thread string, header Fields) *Codex {
	c := &Codex{file: newFile(), Thread: thread, Legacy: header["history_mode"] == "legacy"}
	meta := Fields{"id": thread, "session_id": thread, "cwd": "/home/dev/shop", "cli_version": "0.177.3", "source": "cli", "git": Fields{"branch": "main"}}
	for key, value := range header {
		meta[key] = value
	}
	c.Line("session_meta", meta)
	return c
}

// Fork starts a thread that carries on from where c is now.
func (c *Codex) Fork(thread string) *Codex {
	next := NewCodex(thread, Fields{"history_base": Fields{"thread_id": cmp.Or(c.Part, c.Thread), "end_byte_offset": c.Len()}})
	next.Now, next.lines = c.Now, c.lines+1
	return next
}

// Rollback starts the file in which the thread would go on after going back to where c is now.
func (c *Codex) Rollback(part string) *Codex {
	next := c.Fork(c.Thread)
	next.Part = part
	return next
}

// Subagent starts a subagent's thread, with a copy of a compaction of its parent's.
func (c *Codex) Subagent(thread string) *Codex {
	source := Fields{"subagent": Fields{"thread_spawn": Fields{"parent_thread_id": c.Thread}}}
	sub := NewCodex(thread, Fields{"session_id": c.Thread, "parent_thread_id": c.Thread, "source": source, "subagent_history_start_ordinal": 3})
	sub.Line("session_meta", Fields{"id": c.Thread, "cwd": "/home/dev/shop", "source": "cli"})
	sub.Compact("")
	return sub
}

// Line appends a line of that type.
func (c *Codex) Line(kind string, payload Fields) {
	line := Fields{"timestamp": c.tick(), "type": kind, "payload": payload}
	if !c.Legacy {
		line["ordinal"] = c.lines
	}
	c.lines++
	c.Raw(line)
}

// Item appends the event of something that was completed.
func (c *Codex) Item(kind string, item Fields) {
	c.Line("event_msg", Fields{"type": "item_completed", "item": item.With("type", kind)})
}

func modelMessage(role, text string) Fields {
	return Fields{"type": "message", "role": role, "content": []Fields{{"type": "input_text", "text": text}}}
}

// Context appends a message in the user's role that nobody typed.
func (c *Codex) Context(text string) { c.Line("response_item", modelMessage("user", text)) }

// User appends a prompt.
func (c *Codex) User(text string) {
	c.Context(text)
	c.say("user_message", "UserMessage", text)
}

// Agent appends a reply.
func (c *Codex) Agent(text string) {
	c.say("agent_message", "AgentMessage", text)
	c.Line("response_item", modelMessage("assistant", text))
}

func (c *Codex) say(event, item, text string) {
	if c.Legacy {
		c.Line("event_msg", Fields{"type": event, "message": text})
	} else {
		c.Item(item, Fields{"content": []Fields{{"type": "text", "text": text}}})
	}
}

func (c *Codex) callID() string { return fmt.Sprint("call_", c.Thread, c.Part, c.lines) }

// Function appends a call as the model made it and the output that it saw.
func (c *Codex) Function(name string, arguments Fields, output string) {
	id := c.callID()
	c.Line("response_item", Fields{"type": "function_call", "call_id": id, "name": name, "arguments": jsonOf(arguments)})
	c.Line("response_item", Fields{"type": "function_call_output", "call_id": id, "output": output})
}

// Custom is Function for a tool whose input is free text.
func (c *Codex) Custom(name, input, output string) {
	id := c.callID()
	c.Line("response_item", Fields{"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
	c.Line("response_item", Fields{"type": "custom_tool_call_output", "call_id": id, "output": output})
}

// Shell appends a command that ran to its end.
func (c *Codex) Shell(command, output string, status int) {
	id := c.callID()
	c.Line("response_item", Fields{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": jsonOf(Fields{"cmd": command})})
	if !c.Legacy {
		c.Item("CommandExecution", Fields{"id": id, "command": []string{"/bin/bash", "-lc", command}, "cwd": "file:///home/dev/shop", "aggregated_output": output, "exit_code": status})
	}
	output = fmt.Sprintf("Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code %d\nOutput:\n%s", status, output)
	c.Line("response_item", Fields{"type": "function_call_output", "call_id": id, "output": output})
}

// Edit appends an applied patch of files in the working folder.
func (c *Codex) Edit(names ...string) {
	patch, changes := "*** Begin Patch", Fields{}
	for _, name := range names {
		patch += "\n*** Update File: " + name + "\n@@\n-a\n+b"
		changes["/home/dev/shop/"+name] = Fields{"type": "update", "unified_diff": "@@\n-a\n+b"}
	}
	if c.Legacy {
		c.Custom("apply_patch", patch+"\n*** End Patch", "Exit code: 0\nWall time: 0 seconds\nOutput:\n")
		return
	}
	c.Custom("exec", "text(await tools.apply_patch("+jsonOf(patch)+"))", "Script completed\nOutput:\n")
	c.Item("FileChange", Fields{"id": c.callID(), "changes": changes, "status": "completed"})
}

// Compact appends a compaction that kept those prompts. An empty summary is an encrypted one.
func (c *Codex) Compact(summary string, kept ...string) {
	history := []Fields{modelMessage("user", "<environment_context></environment_context>")}
	for _, text := range kept {
		history = append(history, modelMessage("user", text))
	}
	if summary != "" {
		summary = "Another language model wrote this summary:\n" + summary
	}
	c.Line("compacted", Fields{"message": summary, "replacement_history": history, "window_id": c.callID()})
}

// Inject appends what a hook added to the context.
func (c *Codex) Inject(text string) {
	kinds := Fields{"content_item_kinds": []string{"hooks.additional_context"}}
	c.Line("response_item", modelMessage("developer", text).With("internal_chat_message_metadata_passthrough", kinds))
}

// Save writes the file to its place under Codex's folder, and returns the path.
func (c *Codex) Save(tb testing.TB, codexDir string) string {
	tb.Helper()
	name := "rollout-2026-03-02T09-00-00-" + c.Thread
	if c.Part != "" {
		name += "_" + c.Part
	}
	return save(tb, filepath.Join(codexDir, "sessions", "2026", "03", "02", name+".jsonl"), c.Bytes())
}
