//go:build unix

package gitstate

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes a cancellation reach cmd's children: git may be a wrapper script.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
