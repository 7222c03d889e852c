package hooks

// Event is one hook that carryover registers with Claude Code. Its command is
// `carryover hook ARG`. Two of them can share a Name.
type Event struct {
	Name    string // Claude Code's name for it
	Matcher string // empty for every occurrence
	Timeout int    // seconds that the client is asked to allow
	Cues    bool   // registered only by `init --cues`
	Remind  bool   // it tells reminders, and nothing else
}

// Arg returns the word after `carryover hook`. Reminders have one of their own,
// since `hook PostToolUse` means folder cues.
func (e Event) Arg() string {
	if e.Remind {
		return remindArg
	}
	return e.Name
}

// Events returns the table that init, the plugin and doctor all work from.
func Events() []Event {
	return []Event{
		{Name: "PreCompact", Timeout: 30},
		// No matcher picks out the summariser: under --agent NAME it has that type.
		{Name: "SubagentStop", Timeout: 10},
		{Name: "SessionStart", Timeout: 15},
		{Name: "Stop", Timeout: 10},
		{Name: "SessionEnd", Timeout: 5},
		{Name: "UserPromptSubmit", Timeout: 5},
		{Name: "PreToolUse", Timeout: 5, Remind: true},
		{Name: "PostToolUse", Timeout: 5, Remind: true},
		{Name: "PostToolUseFailure", Timeout: 5, Remind: true},
		{Name: "PostToolUse", Matcher: "Read|Edit|MultiEdit|Write|NotebookEdit", Timeout: 5, Cues: true},
	}
}
