package maintain

// Claude Code's name for the end of a tool call, and the one key of a path that
// it has beyond those that MemHooks knows.
const (
	claudeEvent   = "PostToolUse"
	claudePathKey = "notebook_path"
)
