package transcript

// Host is an agent's client. The zero value is Claude Code.
type Host uint8

// The hosts.
const (
	ClaudeCode Host = iota
)

// Call describes a use of one of the host's tools, as a hook's payload gives
// it. input is a JSON object.
func (h Host) Call(tool, input string) Call { return claudeCall("", tool, shortInput(input)) }
