package transcript

// claudeCall says what a use of one of Claude Code's tools does.
func claudeCall(id, tool, input string) Call {
	c := Call{ID: id, Tool: tool, Input: input}
	switch tool {
	case "Bash", "PowerShell":
		c.Does, c.Command = Shell, c.Arg("command")
	case "Read":
		c.Does, c.Path = Read, c.Arg("file_path")
	case "Grep", "Glob", "LS", "WebFetch", "WebSearch", "ToolSearch", "ReadMcpResourceTool":
		c.Does = Read
	case "Edit", "MultiEdit", "Write":
		c.Does, c.Path = Edit, c.Arg("file_path")
	case "NotebookEdit":
		c.Does, c.Path = Edit, c.Arg("notebook_path")
	case "Agent", "Task":
		c.Does = Delegate
	case "AskUserQuestion", "ExitPlanMode":
		c.Does = Ask
	}
	return c
}

func (claude) calls(tool, input string) []Call {
	return []Call{claudeCall("", tool, keep(0).input(input))}
}
