package hooks

// Event is one hook that carryover registers with Claude Code. Its command is
// always `carryover hook NAME`.
type Event struct {
	Name    string // Claude Code's name for it
	Matcher string // empty for every occurrence
	Timeout int    // seconds that the client is asked to allow
	Cues    bool   // registered only by `init --cues`
}

// Events returns the table that init, the plugin and doctor all work from.
func Events() []Event {
	return []Event{
		{Name: "PreCompact", Timeout: 30},
		// The summariser is the subagent without a type.
		{Name: "SubagentStop", Matcher: "^$", Timeout: 10},
		{Name: "SessionStart", Timeout: 15},
		{Name: "Stop", Timeout: 10},
		{Name: "SessionEnd", Timeout: 5},
		{Name: "PostToolUse", Matcher: "Read|Edit|MultiEdit|Write|NotebookEdit", Timeout: 5, Cues: true},
	}
}
