package gitstate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A git runs commands in one working tree.
type git struct {
	program, root string
	env, options  []string
}

func newGit(root string, env []string) (*git, error) {
	g := &git{root: root, options: []string{
		"--no-pager", "--work-tree=.",
		"-c", "core.fsmonitor=", // not "false", which an old git would run
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "status.submoduleSummary=false",
	}}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		name = strings.ToUpper(name)
		if name == "PATH" {
			g.program = lookPath(value)
		}
		// Other variables of git could point it at another repository, or
		// show git config something other than what git status will read.
		if !strings.HasPrefix(name, "GIT_") || name == "GIT_CONFIG_NOSYSTEM" || name == "GIT_CONFIG_GLOBAL" || name == "GIT_CONFIG_SYSTEM" {
			g.env = append(g.env, pair)
		}
	}
	if g.program == "" {
		return nil, fmt.Errorf("git: %w", exec.ErrNotFound)
	}
	// A git too old to know GIT_NO_LAZY_FETCH still finds no protocol to fetch by.
	g.env = append(g.env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return g, nil
}

// lookPath finds git. A relative entry of PATH would find the repository's own.
func lookPath(list string) string {
	for _, dir := range filepath.SplitList(list) {
		if filepath.IsAbs(dir) {
			if program, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
				return program
			}
		}
	}
	return ""
}

// disarm turns off every configured filter for later commands, which git can
// only be told by name. It also learns whether there is a remote.
func (g *git) disarm(ctx context.Context) (filters []string, hasRemote bool, err error) {
	out, err := g.run(ctx, "", "config", "-z", "--name-only", "--list")
	if err != nil {
		return nil, false, err
	}
	for key := range strings.SplitSeq(out, "\x00") {
		hasRemote = hasRemote || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url")
		rest, ok := strings.CutPrefix(key, "filter.")
		dot := strings.LastIndexByte(rest, '.')
		if !ok || dot < 0 || slices.Contains(filters, rest[:dot]) {
			continue
		}
		name := rest[:dot]
		if strings.Contains(name, "=") || len(filters) == maxFilters {
			return nil, false, fmt.Errorf("git filter %q cannot be turned off", name)
		}
		filters = append(filters, name)
		for _, setting := range [...]string{".clean=", ".smudge=", ".process=", ".required=false"} {
			g.options = append(g.options, "-c", "filter."+name+setting)
		}
	}
	return filters, hasRemote, nil
}

// unfiltered gives the paths to which none of filters applies.
func (g *git) unfiltered(ctx context.Context, paths, filters []string) ([]string, error) {
	out, err := g.run(ctx, strings.Join(paths, "\x00")+"\x00", "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return nil, err
	}
	var kept []string
	for answer := range slices.Chunk(strings.Split(out, "\x00"), 3) { // path, attribute, value
		if len(answer) == 3 && !slices.Contains(filters, answer[2]) {
			kept = append(kept, answer[0])
		}
	}
	return kept, nil
}

func (g *git) run(ctx context.Context, stdin string, args ...string) (string, error) {
	var out boundedOutput
	cmd := exec.CommandContext(ctx, g.program, slices.Concat(g.options, args)...)
	cmd.Dir, cmd.Env, cmd.Stdout = g.root, g.env, &out
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	cmd.WaitDelay = 250 * time.Millisecond
	killAsGroup(cmd)
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s in %s: %w", args[0], g.root, errors.Join(ctx.Err(), out.err, err))
	}
	return out.text.String(), nil
}

const (
	maxFilters = 64
	maxOutput  = 8 << 20 // some 100,000 untracked files
)

type boundedOutput struct {
	text strings.Builder
	err  error
}

func (b *boundedOutput) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxOutput {
		b.err = errors.New("too many changed files")
		return 0, b.err
	}
	return b.text.Write(p)
}
