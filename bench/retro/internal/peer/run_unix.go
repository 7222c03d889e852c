//go:build unix

package peer

import (
	"os/exec"
	"syscall"
)

const shell = "/bin/sh"

// runAsGroup runs cmd, and then ends whatever it started.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // usually nothing is left
	return err
}
