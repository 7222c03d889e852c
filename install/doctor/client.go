package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"github.com/carryover/carryover/transcript"
)

// oldestClient is the first that runs a hook's command without a shell.
const oldestClient = "2.1.139"

func (e *exam) checkClient(ctx context.Context) {
	if e.withoutClaude() {
		return
	}
	version, source := e.clientVersion(ctx)
	switch numbers := parseVersion(version); {
	case numbers == nil:
		e.warn("see that `claude --version` gives "+oldestClient+" or later", "Claude Code's version is unknown: claude is not on PATH, or did not say.")
	case slices.Compare(numbers, parseVersion(oldestClient)) < 0:
		e.fail("run `claude update`", "Claude Code %s%s is older than %s, the first that can run these hooks.", version, source, oldestClient)
	default:
		e.ok("Claude Code %s%s.", version, source)
	}
}

// clientVersion asks the client. One that lives inside an editor is not on
// PATH, but it signs its transcripts.
func (e *exam) clientVersion(ctx context.Context) (version, source string) {
	if e.Client != "" {
		out, _ := output(ctx, func(*exec.Cmd) {}, e.Client, "--version")
		if _, err := fmt.Sscan(out, &version); err == nil && parseVersion(version) != nil {
			return version, ""
		}
	}
	version = ""
	if files := transcript.Sessions(e.ClaudeDir); len(files) > 0 {
		scanTail(ctx, files[0], func(r *transcript.Record) {
			if r.Version != "" {
				version = r.Version
			}
		})
	}
	return version, " (by the newest transcript)"
}

func parseVersion(version string) []int {
	n := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]); err != nil {
		return nil
	}
	return n
}
