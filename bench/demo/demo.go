// Package demo replays a bundled, made-up session through the live hook code.
//
// The session is session.jsonl, which session_test.go writes:
//
//	go test ./bench/demo -update
package demo

import (
	"context"
	_ "embed"
	"errors"
	"strings"

	"github.com/carryover/carryover/bench/internal/replay"
	"github.com/carryover/carryover/transcript"
)

//go:embed session.jsonl
var session string

// Result is how the session's last compaction went.
type Result struct {
	Compactions int    `json:"compactions"`
	Summary     string `json:"summary"` // without the client's preamble
	Digest      string `json:"digest"`
	Message     string `json:"message"` // what the hook told the person
}

// Run replays the session in a throwaway store, which it erases.
func Run(ctx context.Context) (r Result, err error) {
	outline, err := transcript.ReadOutline(ctx, strings.NewReader(session))
	if err != nil {
		return r, err
	}
	stage, err := replay.Open(strings.NewReader(session), outline, "carryover")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, stage.Close()) }()
	for i, c := range outline.Compactions {
		reply, err := stage.Compact(c)
		if err != nil {
			return r, err
		}
		_, summary, _ := strings.Cut(c.Summary, "Summary:\n")
		r = Result{i + 1, summary, reply.Context, reply.Message}
	}
	return r, nil
}
