package hooks

import "context"

// stop only marks that it fired.
func (h *hook) stop(context.Context) (reply, error) { return reply{}, nil }
