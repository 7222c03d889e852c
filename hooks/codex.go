package hooks

// codexEvents may only grow at its end: Codex stops running a hook that was
// edited or moved, until the user has approved it again.
func codexEvents() []Event {
	return []Event{
		{Name: "PreCompact", Timeout: 30},
		{Name: "SessionStart", Timeout: 15},
		{Name: "UserPromptSubmit", Timeout: 15},
		{Name: "PreToolUse", Timeout: 5, Remind: true},
		{Name: "PostToolUse", Timeout: 15, Remind: true},
		{Name: "Stop", Timeout: 10},
		{Name: "SessionEnd", Timeout: 3}, // Codex allows no more
		{Name: "PostToolUse", Matcher: "apply_patch", Timeout: 5, Cues: true},
	}
}
