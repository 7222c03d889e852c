//go:build !unix

package peer

import "os/exec"

// shell comes with Git, which is how the client runs hooks here too.
const shell = "sh"

// runAsGroup can end only cmd itself here; WaitDelay closes its pipes.
func runAsGroup(cmd *exec.Cmd) error { return cmd.Run() }
