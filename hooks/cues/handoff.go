package cues

import (
	"context"

	"github.com/carryover/carryover/hooks/cues/internal/handoff"
)

// Limits bound a handoff, in Unicode code points.
type Limits = handoff.Limits

// Handoff returns the cues of the folders that a pre_llm_call payload names,
// as text for another runtime to inject, or nothing. The text is good even
// with an error, which then names the folders that were left out.
func Handoff(ctx context.Context, env Env, payload []byte, limits Limits) (string, error) {
	return handoff.Context(ctx, payload, env.Root, limits)
}
