package transcript

import (
	"cmp"
	"slices"
)

// A compaction has no record of its own. The client appends the summary as a
// message of the user's, a fixed reply, the kept tail again under new ids, and
// an edit. So a message that may be a summary is held until the next record,
// and a boundary until its tail has passed. All of that is written in one go.

// geminiState has exported fields for package flat alone.
type geminiState struct {
	Repeating bool // the messages are a copy of earlier ones
	// Typed and Sent are the sums of the last prompt as it was typed, and as it was sent.
	Typed, Sent id
}

func (gemini) pair(s *cursorState, r *Record) { s.pairInOrder(r) }

func (gemini) follow(f *follower, r *Record) {
	t, a := &f.Thread, r.aside.gemini
	if _, met := f.Seen.seq(r.id); met {
		f.replayed(r)
		return
	}
	if held := f.held; held != nil && held.Kind != Boundary {
		switch {
		case r.Kind == Injected && r.sequel: // which belongs to the held message
			held.aside.gemini.text, f.heldHook = "", r.clone()
			return
		case a.mark == geminiThanks:
			held.Kind, t.Gemini.Repeating = Boundary, true
		case a.mark == geminiCopy && r.Kind == Agent && t.hasSaid(held.aside.sum): // the history was replaced without a summary
			f.held, t.Gemini.Repeating = nil, true
			f.skip(held)
			if f.heldHook != nil {
				f.skip(f.heldHook)
			}
			f.heldHook = nil
		}
	}
	if t.Gemini.Repeating && t.repeats(r) {
		if f.skip(r); f.held != nil && r.aside.sum != 0 {
			f.held.aside.sums = append(f.held.aside.sums, r.aside.sum)
		}
		return
	}
	f.release()
	t.Gemini.Repeating = false
	if a.mark == geminiBare {
		f.held = r.clone()
		return
	}
	f.passGemini(r)
}

// repeats reports whether a record can be part of the copy of a history.
func (t *thread) repeats(r *Record) bool {
	switch mark := r.aside.gemini.mark; {
	case r.sequel && r.aside.sum == 0 && mark == 0:
		return true // as the first record of its message was
	case mark == geminiBare:
		// A file that was written anew has the copy alone. Without the start of the file, there is no telling.
		return t.ID == "" || t.hasSaid(r.aside.sum)
	default:
		return mark == geminiCopy || mark == geminiThanks || mark == geminiBackground
	}
}

func (t *thread) hasSaid(sum id) bool {
	return slices.ContainsFunc(t.Said, func(s saying) bool { return s.Sum == sum })
}

// skip counts a copy, and remembers its new id.
func (f *follower) skip(r *Record) {
	f.Seen.add(r)
	f.replayed(r)
}

// release passes on what was held.
func (f *follower) release() {
	held, hook := f.held, f.heldHook
	if f.held, f.heldHook = nil, nil; held == nil {
		return
	}
	if text := held.aside.gemini.text; held.Kind == Boundary || isSnapshot(text) {
		boundary := Record{Kind: Boundary, Host: Gemini, Offset: held.Offset, End: held.End, UUID: held.UUID, Time: held.Time, id: held.id, aside: &aside{}}
		summary := boundary
		summary.Kind, summary.Text, summary.id = Summary, text, idOf("summary"+held.UUID)
		summary.UUID = summary.id.String()
		if seqs := f.Thread.repeated(held.aside.sums); len(seqs) > 0 {
			boundary.kept = []span{{slices.Min(seqs), f.Seen.next()}}
		}
		f.passGemini(&boundary)
		f.passGemini(&summary)
		return
	}
	if f.passGemini(held); hook != nil {
		f.passGemini(hook)
	}
}

func (f *follower) passGemini(r *Record) {
	t, a := &f.Thread, r.aside.gemini
	if a.mark == geminiHeader {
		t.ID, t.Subagent = r.Session, r.sidechain
	}
	t.Session, t.Cwd = cmp.Or(r.Session, t.Session), cmp.Or(r.Cwd, t.Cwd)
	if r.Prompt && t.Gemini.continues(r) {
		r.Kind, r.Prompt, r.Words, r.prepared = Other, false, nil, nil
	}
	if !f.enter(r) {
		return
	}
	if seq, known := f.Seen.seq(a.target); known {
		f.goBack(r, seq)
	}
	f.pass(r)
}

// continues reports whether the client wrote a message to keep a turn going, as
// it does for a hook's objection. Such a message names the turn's prompt again
// or, though a hook added to it, names none.
func (s *geminiState) continues(r *Record) bool {
	a := r.aside.gemini
	if a.typed == 0 {
		return a.wrapped && s.Typed != 0
	}
	sent := sumOf(a.own)
	if a.typed == s.Typed && sent != s.Sent && sent != a.typed {
		return true
	}
	s.Typed, s.Sent = a.typed, sent
	return false
}
