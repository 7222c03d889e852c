// Package peer runs another tool's SessionStart hook.
package peer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/carryover/carryover/bench/internal/replay"
)

const (
	maxOutput = 1 << 20
	// maxContext is the most UTF-16 units that the client hands to the model.
	maxContext = 10_000
	// patience is how many timeouts in a row end the trying.
	patience = 3
)

// Peer is a shell command.
type Peer struct {
	Command string
	Env     []string // besides the scratch home
	Timeout time.Duration

	hangs int
}

// Run gives the peer the stage's SessionStart, and returns its text for the model.
func (p *Peer) Run(ctx context.Context, stage *replay.Stage) (string, error) {
	if p.hangs == patience {
		return "", fmt.Errorf("not run, after %d timeouts in a row", patience)
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	var stdout, stderr capped
	cmd := exec.CommandContext(ctx, shell, "-c", p.Command)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = stage.Home, bytes.NewReader(stage.SessionStart()), &stdout, &stderr
	// If the peer is another build of carryover, it must start no sweep.
	cmd.Env = slices.Concat(p.Env, []string{
		"HOME=" + stage.Home, "USERPROFILE=" + stage.Home, "TMPDIR=" + stage.Home, "CLAUDE_CONFIG_DIR=" + stage.ClaudeDir, "CARRYOVER_SWEEP=off",
	})
	cmd.WaitDelay = time.Second
	err := runAsGroup(cmd)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		p.hangs++
		return "", fmt.Errorf("no answer within %v", p.Timeout)
	}
	p.hangs = 0
	// A child that holds the pipes open does not undo the answer.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if said := strings.TrimSpace(string(stderr.data)); said != "" {
			err = fmt.Errorf("%w: %s", err, said[:min(len(said), 4<<10)])
		}
		return "", err
	}
	if stdout.over {
		return "", fmt.Errorf("it printed over %d MiB", maxOutput>>20)
	}
	text := utf16.Encode([]rune(replay.ParseReply(stdout.data).Context))
	return string(utf16.Decode(text[:min(len(text), maxContext)])), nil
}

// capped keeps the start of what is written to it.
type capped struct {
	data []byte
	over bool
}

func (c *capped) Write(p []byte) (int, error) {
	room := maxOutput - len(c.data)
	c.data, c.over = append(c.data, p[:min(len(p), room)]...), c.over || len(p) > room
	return len(p), nil
}
