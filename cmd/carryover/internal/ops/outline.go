package ops

import (
	"context"
	"errors"
	"fmt"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/transcript/archive"
)

// promptsPerPage fit a tool's reply in any script.
const promptsPerPage = 60

// Outline is one page of a session's prompts.
type Outline struct {
	Session string           `json:"session"`
	Title   string           `json:"title"`
	Branch  string           `json:"branch"`
	Damaged bool             `json:"damaged,omitempty"` // part of its archive was not read
	Page    int              `json:"page"`
	Pages   int              `json:"pages"`
	Prompts []handoff.Prompt `json:"prompts"`
}

// Outline returns a page, from 1, of the prompts of the session whose id starts
// like this, or for page zero all of them. A text that starts no session's id is
// recall.ErrAddress.
func (c Caller) Outline(ctx context.Context, start string, page int) (Outline, error) {
	s, err := c.find(ctx, start)
	if errors.Is(err, archive.ErrNotFound) {
		err = fmt.Errorf("%q is %w, and %w", start, recall.ErrAddress, err)
	}
	if err != nil {
		return Outline{}, err
	}
	o := Outline{Session: s.ID, Title: s.Title, Branch: s.Branch, Page: max(page, 1), Pages: 1, Prompts: []handoff.Prompt{}}
	prompts, damaged, err := s.Outline(ctx)
	if err != nil {
		return o, err
	}
	if page > 0 {
		o.Pages = max((len(prompts)+promptsPerPage-1)/promptsPerPage, 1)
		if page > o.Pages {
			return o, fmt.Errorf("session %s has no page %d; its last is %d", start, page, o.Pages)
		}
		prompts = prompts[(page-1)*promptsPerPage : min(page*promptsPerPage, len(prompts))]
	}
	o.Prompts, o.Damaged = append(o.Prompts, prompts...), damaged
	return o, nil
}
