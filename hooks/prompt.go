package hooks

import "context"

// userPromptSubmit obeys what the user typed for us, and tells what no earlier
// event could: a digest that is due, or else the briefing.
func (h *hook) userPromptSubmit(ctx context.Context) (r reply, err error) {
	r.message = h.obeyPrompt(ctx)
	if h.habits().writesFirst {
		r, err = h.writtenDigest(ctx, r)
	}
	// Without a store to remember in, every prompt would be the first.
	if h.habits().noEarlyContext && h.live() && h.claim(h.path("briefed", "prompt")) && r.context == "" {
		h.source = "startup"
		greeting, _ := h.greet(ctx) // only a digest can fail
		r.context, r.message = greeting.context, joinLines(r.message, greeting.message)
	}
	return r, err
}
