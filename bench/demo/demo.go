// Package demo replays a bundled, made-up session through the live hook code.
//
// The session is session.jsonl, which session_test.go writes:
//
//	go test ./bench/demo -update
package demo

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"strings"

	"github.com/carryover/carryover/bench/internal/replay"
	"github.com/carryover/carryover/transcript"
)

const (
	said    = "no, that volume is our only copy of the seed data"
	command = "docker compose down -v"
)

//go:embed session.jsonl
var session string

// Result is how the session's last compaction went, and what the next session is told.
type Result struct {
	Compactions int    `json:"compactions"`
	Summary     string `json:"summary"` // without the client's preamble
	Digest      string `json:"digest"`
	Message     string `json:"message"` // what the hook told the person

	Said     string `json:"said"`     // by the user, in that session
	Lesson   string `json:"lesson"`   // the line that the first summary made of it
	Kept     string `json:"kept"`     // what the hook told the person then
	Command  string `json:"command"`  // which the next session runs
	Reminder string `json:"reminder"` // what its agent is told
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
	if err := stage.Live(); err != nil {
		return r, err
	}
	for i, c := range outline.Compactions {
		reply, err := stage.Compact(c)
		if err != nil {
			return r, err
		}
		_, summary, _ := strings.Cut(c.Summary, "Summary:\n")
		r.Compactions, r.Summary, r.Digest, r.Message = i+1, summary, reply.Context, lineWith(reply.Message, "brought back")
		r.Lesson, r.Kept = cmp.Or(r.Lesson, lineWith(summary, said)), cmp.Or(r.Kept, lineWith(reply.Message, "carryover kept"))
	}
	r.Said, r.Command, r.Reminder = said, command, stage.Run(command).Context
	return r, nil
}

func lineWith(text, words string) string {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.Contains(line, words) {
			return line
		}
	}
	return ""
}
