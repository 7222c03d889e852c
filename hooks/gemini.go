package hooks

// geminiEvents leaves out PreCompress, which fires before every request whether
// or not a compaction follows.
func geminiEvents() []Event {
	return []Event{
		{Name: "SessionStart", Timeout: 15},
		{Name: "BeforeAgent", Timeout: 15},
		{Name: "BeforeTool", Timeout: 5, Remind: true},
		{Name: "AfterTool", Timeout: 15, Remind: true},
		{Name: "AfterAgent", Timeout: 10},
		{Name: "SessionEnd", Timeout: 5},
		{Name: "AfterTool", Matcher: "^(read_file|write_file|replace)$", Timeout: 5, Cues: true},
	}
}
