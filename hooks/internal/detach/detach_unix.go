//go:build unix

package detach

import (
	"os/exec"
	"syscall"
	"time"
)

func start(cmd *exec.Cmd, nice bool) error {
	// Go closes only its own descriptors in a child, and not those that our
	// caller passed on to us.
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	pid := cmd.Process.Pid
	if nice {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, pid, 19) // on Linux, only the group covers every thread
	}
	go reap(pid)
	return cmd.Process.Release()
}

// reap keeps a watcher free of zombies. It polls, because a blocking wait would
// hold a thread for each slow program.
func reap(pid int) {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Minute) {
		time.Sleep(pause)
		if ended, err := syscall.Wait4(pid, nil, syscall.WNOHANG, nil); ended == pid || err != nil {
			return
		}
	}
}
