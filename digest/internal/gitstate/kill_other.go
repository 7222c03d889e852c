//go:build !unix

package gitstate

import "os/exec"

// killAsGroup does nothing here: a cancellation kills only cmd, and WaitDelay closes its pipes.
func killAsGroup(*exec.Cmd) {}
