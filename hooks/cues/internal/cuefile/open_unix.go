//go:build unix

package cuefile

import "syscall"

// guardedOpen makes an open fail on a symlink and return at once on a FIFO.
const guardedOpen = syscall.O_NOFOLLOW | syscall.O_NONBLOCK
