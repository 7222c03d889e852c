//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
)

// piped is a running client that is spoken to in lines.
type piped struct {
	w      *world
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func (w *world) pipe(program string, args ...string) *piped {
	w.t.Helper()
	p := &piped{w: w, cmd: w.command(program, args...)}
	p.cmd.Stderr = &p.stderr
	stdout, err := p.cmd.StdoutPipe()
	w.must(err)
	p.stdout = bufio.NewReader(stdout)
	p.stdin, err = p.cmd.StdinPipe()
	w.must(err)
	w.must(p.cmd.Start())
	w.t.Cleanup(p.close)
	return p
}

// close ends the session as a user would, and waits for its last hooks.
func (p *piped) close() {
	if p.cmd.ProcessState != nil {
		return
	}
	_ = p.stdin.Close()
	_, _ = io.Copy(io.Discard, p.stdout)
	if err := p.cmd.Wait(); err != nil {
		p.w.t.Errorf("the client: %v\n%s", err, &p.stderr)
	}
}
