package hooks

import "github.com/carryover/carryover/transcript"

// EventsOf returns a host's table of events, under that host's names for them.
// For any but Claude Code, the command is `carryover hook --host HOST ARG`.
func EventsOf(host transcript.Host) []Event {
	switch host {
	case transcript.Codex:
		return codexEvents()
	case transcript.Gemini:
		return geminiEvents()
	}
	return Events()
}
