package hooks

import (
	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
)

// protocol is how one host talks to its hooks. The hooks themselves know events
// by Claude Code's names, and nothing else of any host.
type protocol interface {
	// parse reads a payload, and the variables that the host sets for a hook.
	parse(fields gjson.Result, getenv func(string) string) payload
	// encode returns what is printed for a reply.
	encode(p payload, r reply) ([]byte, error)
	// fits reports whether the model would be given all of a text.
	fits(context string) bool
	// instructions returns the texts of the files that the host loads by itself.
	instructions(hostDir string, p payload) []string
}

func protocolOf(transcript.Host) protocol { return claudeProtocol{} }
