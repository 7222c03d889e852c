package main

import (
	"slices"

	"github.com/carryover/carryover/transcript"
)

// explain says what the hooks will do that the person will notice, and how to
// turn each thing off.
func (r initRun) explain(jobs []job) {
	out := r.out.Wrapping()
	say := func(what, off string) {
		out.Wrapped("• ", what)
		out.Wrapped("  ", out.Code("To turn it off: "+off))
	}
	out.Wrapped("", "With these hooks, carryover will:")
	if r.asked(transcript.ClaudeCode) {
		say("Ask Claude Code's summariser, at each compaction, to list your rules and the traps that the agent solved. "+
			"A line whose quote is in the transcript is kept as a lesson, and outlives the session.", "`lessons: off`")
	}
	say("Remind the agent of a note or lesson at the command, edit or error that it concerns.", "`reminders: off`")
	gate := "Ask the agent for lessons when a turn ends with something learned and not recorded. This gate costs one reply, once a session at most."
	if r.asked(transcript.Gemini) {
		gate += " In Gemini CLI it speaks only under `gate: always`."
	}
	say(gate, "`gate: off`")
	out.Wrapped("", "Those lines go in "+r.tilde(r.Store.ConfigPath())+".")
	if r.flags.Allow && slices.ContainsFunc(jobs, func(j job) bool { return j.Tools }) {
		out.Line()
		out.Wrapped("", out.Code("The agent may search and resume the sessions of the project that it works in, and propose lessons, "+
			"without asking you. `--no-allow` makes it ask, and `--no-mcp` leaves those tools out."))
	}
	out.Line()
}
