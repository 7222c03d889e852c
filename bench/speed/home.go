//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/carryover/carryover/bench/speed/internal/synth"
)

const sessionID = "5e551011-0b5e-4c1d-9a7e-2f6d8c3b4a10"

// home is a scratch home: Claude Code's folder with one session, and a store.
type home struct {
	*bench
	dir, store, projects, transcript string
}

func (b *bench) home(name string) *home {
	dir := b.path("homes/" + name)
	projects := dir + "/.claude/projects"
	return &home{b, dir, dir + "/.carryover", projects, projects + "/-shop/" + sessionID + ".jsonl"}
}

// homeWith returns a home with an empty store, whose session write makes.
func (b *bench) homeWith(name string, write func(io.Writer) error) (*home, error) {
	h := b.home(name)
	return h, errors.Join(input(h.transcript, write), h.clear())
}

// sized returns a home whose session has so many megabytes of the usual mix.
func (b *bench) sized(megabytes int) (*home, error) {
	return b.homeWith(fmt.Sprint(megabytes, "mb"), b.work(sessionID, b.path("shop"), max(b.scaled(megabytes*mb), mb/10), 1))
}

func (h *home) clear() error { return os.RemoveAll(h.store) }

// forget removes parts of what the store has on the session.
func (h *home) forget(names ...string) (err error) {
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(h.store, "sessions", sessionID, name)))
	}
	return err
}

// command is in a process group of its own, so that ending it ends its children.
func (h *home) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = h.path("shop")
	cmd.Env = []string{
		"HOME=" + h.dir, "CLAUDE_CONFIG_DIR=" + filepath.Dir(h.projects), "PATH=/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin",
		"GIT_CONFIG_NOSYSTEM=1", "CARRYOVER_SWEEP=off", "CARRYOVER_GATE=always",
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// prepare runs a command off the clock.
func (h *home) prepare(args ...string) error {
	out, err := h.command(h.ctx, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %.300s", strings.Join(args, " "), err, out)
	}
	return err
}

func (h *home) program(name string, args ...string) *program {
	return &program{timing: timing{Name: name}, home: h, args: args}
}

// payload is what the client gives a hook.
type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Source     string `json:"source,omitempty"`
	Agent      string `json:"agent_id,omitempty"`
	Reply      string `json:"last_assistant_message,omitempty"`
	Tool       string `json:"tool_name,omitempty"`
	Input      struct {
		File    string `json:"file_path,omitempty"`
		Command string `json:"command,omitempty"`
	} `json:"tool_input,omitzero"`
	Response struct {
		Stdout string `json:"stdout"`
	} `json:"tool_response,omitzero"`
}

// hook returns a hook that must print wanted, or nothing if that is empty. A
// hook never fails aloud, so its log must stay empty too.
func (h *home) hook(name string, p payload, wanted string) *program {
	p.Session, p.Transcript, p.Cwd = sessionID, h.transcript, h.path("shop")
	data, _ := json.Marshal(p) // strings always encode
	hook := h.program(name, h.binary, "hook", p.Event)
	hook.stdin = string(data)
	hook.check = func(stdout []byte) error {
		if log, _ := os.ReadFile(h.store + "/log"); len(log) > 0 {
			return fmt.Errorf("it logged %.300q", log)
		}
		return prints(wanted)(stdout)
	}
	return hook
}

func prints(wanted string) func([]byte) error {
	return func(stdout []byte) error {
		if !bytes.Contains(stdout, []byte(wanted)) || wanted == "" && len(stdout) > 0 {
			return fmt.Errorf("it printed %.200q, and not %q", stdout, wanted)
		}
		return nil
	}
}

// summarise fires the summariser's stop, as the client does before a digest.
func (h *home) summarise() error {
	summary := strings.ReplaceAll(synth.New(io.Discard, "", "", 0).Summary(), `\n`, "\n")
	return h.once(h.hook("", payload{Event: "SubagentStop", Agent: "summariser", Reply: "<summary>" + summary + "</summary>"}, ""), false)
}
