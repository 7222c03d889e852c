package main

import "github.com/carryover/carryover/install"

// explain says what the hooks will do that the person will notice, and how to
// turn each thing off. Its lines fit 80 columns in a pipe too.
func (r initRun) explain(plan install.Plan) {
	say := func(lines ...string) {
		prefix := "• "
		for _, line := range lines {
			r.out.Wrapped(prefix, r.out.Code(line))
			prefix = "  "
		}
	}
	r.out.Wrapped("", "With these hooks, carryover will:")
	say("Ask the summariser, at each compaction, to list your rules and the traps",
		"that the agent solved. Those that it quotes truly are kept as lessons, and",
		"outlive the session. To stop that: `lessons: off`")
	say("Remind the agent of a note or lesson at the command, edit or error that it",
		"concerns. To stop that: `reminders: off`")
	say("Ask for lessons when a turn ends with something learned and not recorded.",
		"This gate costs one reply, once a session at most. To stop it: `gate: off`")
	r.out.Wrapped("", "Such lines go in "+r.tilde(r.Store.ConfigPath())+".")
	if plan.Tools && r.flags.Allow {
		r.out.Wrapped("", "The agent may search and resume this project's sessions, and propose lessons,")
		r.out.Wrapped("", r.out.Code("without asking you. `--no-allow` makes it ask; `--no-mcp` leaves the tools out."))
	}
	r.out.Line()
}
