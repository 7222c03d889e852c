package main

import (
	"context"
	"errors"
	"io"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks"
)

const mcpInstructions = "carryover keeps this project's earlier sessions, and the parts of this one that were summarised. " +
	"Before you work something out again (a command, an error, a decision, what the user said), search for it with `recall`. " +
	"When the user corrects you, or you get out of a trap that would catch you again, record it with `lesson`."

// maxReply is the most bytes of a tool's reply, below what any host passes on whole.
const maxReply = 24_000

type mcpCmd struct{}

func (mcpCmd) Run(a *app) error {
	info, _ := debug.ReadBuildInfo()
	server := &toolServer{app: a, Server: mcp.NewServer(
		&mcp.Implementation{Name: "carryover", Version: versionOf(version, info)},
		&mcp.ServerOptions{Instructions: mcpInstructions},
	)}
	if err := server.addTools(); err != nil {
		return err
	}
	if ui.IsTerminal(a.stdin) {
		a.aside.Line("Serving MCP on stdin and stdout. The agent's client starts this by itself; Ctrl-C ends it.")
	}
	ctx, stop := untilSignal()
	defer stop()
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// toolServer serves the use cases of package ops.
type toolServer struct {
	*mcp.Server
	app *app
	// busy takes calls in turn, so that a search does not find the index locked by another.
	busy sync.Mutex
}

// caller is confined, since nobody approves a call. Its session comes from the
// call's hook, since a server outlives the one that its environment names.
func (s *toolServer) caller() (ops.Caller, error) {
	c, err := s.app.caller(false)
	if err == nil {
		c.Confined, c.Session, c.Progress = true, hooks.TakeCaller(c.Store, c.Project), nil
	}
	return c, err
}

// addTool offers a tool whose arguments are the fields of In, with their help tags.
func addTool[In any](s *toolServer, tool mcp.Tool, run func(context.Context, ops.Caller, In, *ui.Printer) error) error {
	input, err := jsonschema.For[In](nil)
	if err != nil {
		return err
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[In]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && field.Tag.Get("help") != "" {
			input.Properties[name].Description = field.Tag.Get("help")
		}
	}
	tool.InputSchema = input
	mcp.AddTool(s.Server, &tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		s.busy.Lock()
		defer s.busy.Unlock()
		var text strings.Builder
		c, err := s.caller()
		if err == nil {
			err = run(ctx, c, in, ui.Plain(&text))
		}
		if err != nil {
			text.Reset()
			text.WriteString(shown(strings.TrimSpace(err.Error() + "\n" + hintOf(err))))
		}
		return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: bounded(redact.Defuse(text.String()))}}}, nil, nil
	})
	return nil
}

func bounded(text string) string {
	const mark = "\n[cut for length]"
	if len(text) <= maxReply {
		return text
	}
	return strings.ToValidUTF8(text[:maxReply-len(mark)], "") + mark
}
