package settings

import (
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/transcript"
)

// commandFor returns the "command" of an entry. Claude Code takes the arguments
// apart from it, and the other hosts take a line for a shell.
func commandFor(host transcript.Host, binary string, e hooks.Event) string {
	if host == transcript.ClaudeCode {
		return binary
	}
	line := cmdline.Join(binary, "hook", "--host", host.String(), e.Arg())
	switch {
	case host == transcript.Codex:
		return line
	// Gemini CLI blocks the user on nearly any failure, a missing binary included.
	case runtime.GOOS == "windows":
		return line + "; exit 0"
	}
	return line + " 2>/dev/null || true"
}

func isUs(program, binary string) bool {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return name == "carryover" || strings.EqualFold(name, "carryover.exe") ||
		filepath.IsAbs(program) && binary != "" && claudeconfig.SamePath(program, binary)
}

// shellWords returns the words of a line that is one command, perhaps followed by
// `|| true` or `; exit 0`. A line that does more is somebody's own work, and gives none.
func shellWords(line string) []string {
	line = strings.TrimSuffix(line, "; exit 0")
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	source := func(n syntax.Node) string {
		end := min(int(n.End().Offset()), len(line))
		return line[min(int(n.Pos().Offset()), end):end]
	}
	command := file.Stmts[0].Cmd
	if or, ok := command.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && source(or.Y) == "true" {
		command = or.X.Cmd
	}
	call, ok := command.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		for _, part := range word.Parts {
			if quoted, ok := part.(*syntax.SglQuoted); ok {
				words[i] += quoted.Value
			} else {
				words[i] += strings.Trim(source(part), `"`)
			}
		}
	}
	return words
}
