package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/notes"
)

const maxContext = 50

// Show reads a record among its neighbours.
func (c Caller) Show(ctx context.Context, r recall.Request) (recall.Excerpt, error) {
	if r.Context = min(r.Context, maxContext); c.Confined {
		r.Project = c.Project
	}
	return recall.Show(ctx, c.Store, c.ClaudeDir, r)
}

// Note returns the note with an id. The error wraps notes.ErrUnknown.
func (c Caller) Note(id string) (notes.Note, error) {
	if !c.Confined {
		c.Project = ""
	}
	all, err := c.notes()
	if i := slices.IndexFunc(all, func(n notes.Note) bool { return n.ID == id }); i >= 0 {
		return all[i], nil
	}
	return notes.Note{}, errors.Join(fmt.Errorf("note %q: %w", id, notes.ErrUnknown), err)
}
