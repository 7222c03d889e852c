package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// usualWait is for how many milliseconds a command runs before the model gets a handle to it.
const usualWait = 10_000

// codexState has exported fields for package flat alone.
type codexState struct {
	OwnFrom int64 // the ordinal at which a subagent's copy of its parent's lines ends
	Tokens  int64
	Running []runningCall
}

// runningCall gave a handle in the place of its result.
type runningCall struct {
	Handle string
	Call   Call
	Waited int64
}

func (codex) follow(f *follower, r *Record) {
	t, a := &f.Thread, r.aside.codex
	switch h := a.header; {
	case h != nil && (r.Offset == 0 || t.ID == "" || t.ID == h.id): // and not the copy of a parent's
		t.ID, t.Session, t.Cwd, t.Branch, t.Version = h.id, h.session(), h.cwd, h.branch, h.version
		t.Headless, t.Subagent, t.Codex.OwnFrom = h.headless, h.subagent, h.ownFrom
	case a.ordinal < t.Codex.OwnFrom:
		f.replayed(r)
		return
	}
	t.Cwd = cmp.Or(r.Cwd, t.Cwd)
	if !f.enter(r) {
		return
	}
	t.Codex.Tokens = cmp.Or(a.tokens, t.Codex.Tokens)
	switch {
	case r.Kind == Agent:
		r.Tokens = t.Codex.Tokens
	case r.Kind == Boundary:
		t.Codex.Tokens = 0
		for _, seq := range t.repeated(r.aside.sums) {
			r.kept = append(r.kept, span{seq, seq + 1})
		}
	case a.rollback > 0 && len(f.Prompts) > 0:
		f.goBack(r, newest(f.Prompts, a.rollback)[0])
	}
	f.pass(r)
}

func (codex) pair(s *cursorState, r *Record) {
	fromEvent := len(r.Results) > 0 && r.Results[0].Call.Tool != ""
	s.pairInOrder(r)
	state, a := &s.Thread.Codex, r.aside.codex
	for i := range r.Results {
		result := &r.Results[i]
		handle := polled(result.Call)
		if j := slices.IndexFunc(state.Running, func(c runningCall) bool { return c.Handle == handle || c.Call.ID == result.Call.ID }); j >= 0 {
			result.Call, a.waited = state.Running[j].Call, a.waited+state.Running[j].Waited
			state.Running = slices.Delete(state.Running, j, j+1)
		}
		switch does := result.Call.Does; {
		case a.running != "":
			state.Running = newest(append(state.Running, runningCall{a.running, result.Call, a.waited}), maxOpenCalls/8)
		case does == Shell && a.waited > 0 && !result.ending.HasStatus:
			// The script printed the output alone. If it used up its wait, the command went on.
			result.ending.Unfinished = a.waited >= cmp.Or(number(at(result.Call.Input, "yield_time_ms")), usualWait)
		case does == Ask:
			r.Words = codexAnswers(*result)
		case (does == Shell || does == Edit) && !fromEvent && !a.ran:
			result.IsError, result.ending.Unfinished = true, true
			result.Rejected = strings.Contains(result.output[:min(len(result.output), 200)], "rejected by user")
		}
	}
}
