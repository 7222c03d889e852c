package detach

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func start(cmd *exec.Cmd, nice bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	if nice {
		cmd.SysProcAttr.CreationFlags |= windows.IDLE_PRIORITY_CLASS
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
