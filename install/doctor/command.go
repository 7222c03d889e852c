package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// patience is how long another program may take to answer.
const patience = 20 * time.Second

func (e *exam) checkCommand(ctx context.Context) {
	e.checkPrograms(ctx, e.registered(), "Stop")
	if e.found.Plugin != "" {
		e.checkLauncher(ctx)
	}
}

// checkPrograms tries each program that the files name, on one event of their host.
func (e *exam) checkPrograms(ctx context.Context, files []layer, event string) {
	var tried []string
	for _, l := range files {
		for _, h := range l.Hooks(e.Binary) {
			if program := e.program(h); !slices.Contains(tried, program) {
				tried = append(tried, program)
				e.checkProgram(ctx, l, program, event)
			}
		}
	}
}

// program returns what an entry runs, with a shell's usual expansions made.
func (e *exam) program(h settings.Hook) string {
	program := h.Words()[0]
	if len(h.Args) > 0 || strings.HasPrefix(h.Command, "'") {
		return program
	}
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = "$HOME/" + rest
	}
	return os.Expand(strings.ReplaceAll(program, `"`, ""), func(name string) string {
		if name == "CLAUDE_PROJECT_DIR" {
			return e.WorkDir
		}
		return e.Getenv(name)
	})
}

func (e *exam) checkProgram(ctx context.Context, l layer, command, event string) {
	path, err := exec.LookPath(command)
	if err != nil {
		e.fail(l.repair(), "%s cannot be run: %v.", command, errors.Unwrap(err))
		return
	}
	same := claudeconfig.SamePath(path, e.Binary)
	if !same && (l.scope == install.Project || l.scope == install.Local) {
		// Looking over a fresh clone must not run a program of its choosing.
		e.warn(l.repair(), "%s names %s, which is not this binary and was not tried.", l.path, command)
		return
	}
	switch err := e.probe(ctx, l.host, event, path); {
	case err != nil:
		e.fail(l.repair(), "%s does not work as a hook: %v.", command, err)
	case !filepath.IsAbs(command):
		e.warn(l.repair(), "%s runs here, but %s may have another PATH or folder.", command, l.host.Product())
	case !same:
		e.warn(l.repair(), "%s runs, but is not this binary.", command)
	default:
		e.ok("%s runs.", command)
	}
}

// pluginDir returns where the client has installed the plugin, or "".
func (e *exam) pluginDir() (found string) {
	list, _ := store.ReadFile(filepath.Join(e.ClaudeDir, "plugins", "installed_plugins.json"), settings.MaxSize)
	for _, dir := range gjson.GetBytes(list, "plugins."+gjson.Escape(e.found.Plugin)+".#.installPath").Array() {
		if _, err := os.Stat(launcherIn(dir.Str)); err == nil && filepath.IsAbs(dir.Str) {
			found = dir.Str
		}
	}
	return found
}

func launcherIn(pluginDir string) string { return filepath.Join(pluginDir, "scripts", "carryover") }

func (e *exam) checkLauncher(ctx context.Context) {
	if dir := e.pluginDir(); dir == "" {
		e.fail("run `claude plugin install "+e.found.Plugin+"`", "The plugin is enabled, but its files are not installed.")
	} else if err := e.probe(ctx, transcript.ClaudeCode, "Stop", "/bin/sh", launcherIn(dir)); err != nil {
		e.fail("put carryover on PATH or in ~/go/bin, as `make install` does", "The plugin cannot run the binary: %v.", err)
	} else {
		e.ok("The plugin finds and runs the binary.")
	}
}

// inScratch gives try a store that is thrown away, and an environment that leads to it.
func (e *exam) inScratch(try func(storeDir string, env []string) error) error {
	dir, err := os.MkdirTemp("", "carryover-doctor-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	storeDir := filepath.Join(dir, "store")
	env := []string{"CARRYOVER_HOME=" + storeDir, "CARRYOVER_SWEEP=off"}
	for _, host := range transcript.Hosts() {
		env = append(env, host.Variable()+"="+dir)
	}
	for _, name := range []string{"PATH", "HOME", "GOBIN", "GOPATH", "SYSTEMROOT"} {
		env = append(env, name+"="+e.Getenv(name))
	}
	return try(storeDir, env)
}

// probe fires one hook against a scratch store, where it must leave its mark.
func (e *exam) probe(ctx context.Context, host transcript.Host, event string, command ...string) error {
	if command = append(command, "hook"); host != transcript.ClaudeCode {
		command = append(command, "--host", host.String())
	}
	return e.inScratch(func(storeDir string, env []string) error {
		_, err := output(ctx, func(cmd *exec.Cmd) {
			cmd.Env, cmd.Stdin = env, strings.NewReader(`{"hook_event_name":"`+event+`","session_id":"doctor"}`)
		}, append(command, event)...)
		if err == nil && lastFired(store.Store{Dir: storeDir}, host, event).IsZero() {
			return errors.New("no hook ran")
		}
		return err
	})
}

// output runs a program for a bounded time. Its error ends in the first line
// that the program wrote to stderr.
func output(ctx context.Context, prepare func(*exec.Cmd), command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.WaitDelay = time.Second
	prepare(cmd)
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", errors.New("it gave no answer in time")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("%w: %s", err, line)
	}
	return string(out), err
}
