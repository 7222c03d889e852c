package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks"
)

func (s *toolServer) addTools() error {
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	return errors.Join(
		addTool(s, mcp.Tool{
			Name: "recall", Annotations: reads,
			Description: "Search this project's sessions and notes: what the user said, commands that were run, errors and their fixes, decisions. " +
				"It matches words and not meanings, so if the answer is not there, try the words that it would have used.",
		}, recallTool),
		addTool(s, mcp.Tool{
			Name: "show", Annotations: reads,
			Description: "Read a whole record and those around it, by an address from recall, a digest or a handoff. " +
				"Given a session alone, it lists that session's prompts with their addresses.",
		}, showTool),
		addTool(s, mcp.Tool{
			Name: "resume", Annotations: reads,
			Description: "Get the handoff of an earlier session of this project, when the user wants to go on with its work: " +
				"its last summary, the conversation since, and its state.",
		}, resumeTool),
		addTool(s, mcp.Tool{
			Name: "lesson", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
			Description: "Record a rule of the user's, or a trap with what works, so that a future agent is told at the moment that you name. " +
				"The quote is checked against this conversation. Leave out the task's own state, and bugs that are now fixed.",
		}, lessonTool),
	)
}

type recallArgs struct {
	Query string `json:"query,omitempty" help:"Plain words. With a filter they may be left out, and the latest come first."`
	Limit int    `json:"limit,omitempty" help:"The most hits: 12 by default, up to 30."`
	ops.Filters
}

func recallTool(ctx context.Context, c ops.Caller, in recallArgs, out *ui.Printer) error {
	const usual, most = 12, 30
	found, err := c.Recall(ctx, in.Query, min(cmp.Or(max(in.Limit, 0), usual), most), in.Filters)
	if err != nil {
		return explainSearch(err)
	}
	if len(found.Hits) == 0 {
		out.Line(explainNoHits(c, in.Filters))
	} else {
		printHits(out, found.Hits, false)
		out.Line("To read around a hit, give its address to `show`.")
	}
	if found.Missing != nil {
		out.Line("Warning: ", explainMissing(found.Missing))
	}
	return nil
}

type showArgs struct {
	Address string `json:"address" help:"SESSION:RECORD, SESSION or note:ID."`
	Context *int   `json:"context,omitempty" help:"How many records before and after: 2 by default, up to 20."`
	Page    int    `json:"page,omitempty" help:"Which page of a long record or list, from 1."`
}

func showTool(ctx context.Context, c ops.Caller, in showArgs, out *ui.Printer) error {
	const usual, most = 2, 20
	if id, ok := strings.CutPrefix(in.Address, "note:"); ok {
		note, err := c.Note(id)
		if err == nil {
			out.Line(recall.Preface)
			printNote(out, note, false)
		}
		return err
	}
	if !strings.Contains(in.Address, ":") {
		outline, err := c.Outline(ctx, in.Address, max(in.Page, 1))
		if err != nil {
			return explainShow(err)
		}
		printOutline(out, outline)
		offerPage(out, outline.Page, outline.Pages)
		return nil
	}
	excerpt, err := c.Show(ctx, recall.Request{Address: in.Address, Context: min(*cmp.Or(in.Context, new(usual)), most), Page: max(in.Page, 1)})
	if err != nil {
		return explainShow(err)
	}
	printExcerpt(out, excerpt)
	offerPage(out, excerpt.Page, excerpt.Pages)
	return nil
}

func offerPage(out *ui.Printer, page, pages int) {
	if page < pages {
		out.Linef("\nPage %d of %d. Ask for page %d to read on.", page, pages, page+1)
	}
}

type resumeArgs struct {
	Session string `json:"session,omitempty" help:"The start of its id. By default, the latest other session that did real work."`
}

func resumeTool(ctx context.Context, c ops.Caller, in resumeArgs, out *ui.Printer) error {
	_, text, err := c.Resume(ctx, in.Session)
	if errors.Is(err, handoff.ErrNone) {
		text, err = "This project has no earlier session.", nil
	}
	out.Line(strings.TrimSuffix(text, "\n"))
	return err
}

func lessonTool(ctx context.Context, c ops.Caller, in hooks.Lesson, out *ui.Printer) error {
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	answer, err := hooks.Teach(ctx, hookEnv(c.Capturer), cwd, c.Session, in)
	out.Line(redact.Inert(shown(answer)))
	return err
}
