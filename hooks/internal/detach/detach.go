// Package detach starts programs that outlive the hook that started them.
package detach

import (
	"os"
	"os/exec"
)

// Program is something to run with no tie to this process: it has a session of
// its own, and holds none of our pipes, which would keep Claude Code waiting.
type Program struct {
	Path  string
	Args  []string
	Env   []string // the whole environment
	Dir   string
	Stdin *os.File // nil for none
	Nice  bool     // run at low priority
}

// Start starts the program, and neither waits for it nor learns how it ends.
func (p Program) Start() error {
	cmd := exec.Command(p.Path, p.Args...)
	cmd.Dir = p.Dir
	cmd.Env = append([]string{}, p.Env...) // nil would mean this process's own
	if p.Stdin != nil {
		cmd.Stdin = p.Stdin
	}
	return start(cmd, p.Nice)
}
