package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/peek"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// maxTyped is how far back the user's commands are looked for.
const maxTyped = 32 << 20

// obeyPrompt keeps a pin at once, since an interrupted turn has no Stop. It
// returns what to tell the user.
func (h *hook) obeyPrompt(ctx context.Context) string {
	if !h.live() || h.agent != "" {
		return ""
	}
	var message string
	if path, err := h.locate(); err == nil {
		message = h.obeyTyped(ctx, path, h.gate(path).Offset())
	}
	if text, ok := h.pinInPrompt(h.prompt); ok {
		first, err := h.Store.Claim(h.pinMark(text))
		said := h.pin(text)
		if h.warn(err); first {
			message += "\n" + said
		}
	}
	return strings.TrimSpace(message)
}

// pinMark names the file which says that a pin was kept before its record was read.
func (h *hook) pinMark(text string) string {
	return h.path("pinned", store.Name("/pin "+strings.Join(strings.Fields(text), " ")))
}

// obeyTyped acts on what a transcript shows the user to have typed from an
// offset on: /pin, and our own commands on notes. It returns what to tell them.
func (h *hook) obeyTyped(ctx context.Context, path string, from int64) string {
	var said []string
	peek.With(path, func(f io.ReaderAt, size int64) {
		if from > size { // another file has taken its place
			from = 0
		}
		from = max(from, size-maxTyped)
		mentions := func(text string) bool { return peek.Back(f, from, size, text, func(int64) bool { return true }) }
		if !mentions("/pin") && !mentions("carryover") {
			return
		}
		var c transcript.Cursor
		c.Jump(from)
		h.warn(c.Follow(ctx, f, size, func(r *transcript.Record) { said = append(said, h.obey(ctx, r)...) }))
	})
	return strings.Join(slices.DeleteFunc(said, func(line string) bool { return line == "" }), "\n")
}

func (h *hook) obey(ctx context.Context, r *transcript.Record) (said []string) {
	for _, w := range r.Words {
		if text, ok := h.pinIn(w); ok && h.claimTyped(r, text) && os.Remove(h.pinMark(text)) != nil {
			said = append(said, h.pin(text))
		}
	}
	for _, call := range r.Calls {
		if !call.ByUser {
			continue
		}
		if args := ownArguments(call.Command); args != nil && h.claimTyped(r, call.Command) {
			said = append(said, h.runAsUser(ctx, r.Cwd, args))
		}
	}
	return said
}

// claimTyped reports whether a record is acted on for the first time. A fork
// copies records, and must not bring back a pin that has been dropped since.
func (h *hook) claimTyped(r *transcript.Record, text string) bool {
	first, err := h.Store.Claim(h.Store.Path("cache", "typed", store.Name(fmt.Sprintln(r.UUID, r.Time.UnixNano(), text))))
	h.warn(err)
	return first
}

// pinIn returns the words of a pin. A host without our skill records the
// command as an ordinary prompt.
func (h *hook) pinIn(w transcript.Words) (text string, ok bool) {
	switch w.Place {
	case transcript.Command:
		return w.Text, h.isPinCommand(w.About)
	case transcript.Prompt:
		return h.pinInPrompt(w.Text)
	}
	return "", false
}

func (h *hook) pinInPrompt(prompt string) (text string, ok bool) {
	words := strings.Fields(prompt)
	if len(words) == 0 || !h.isPinCommand(words[0]) {
		return "", false
	}
	return strings.Join(words[1:], " "), true
}

// pin keeps the user's words, and returns the line that tells them so.
func (h *hook) pin(text string) string {
	n, _, err := notes.Add(h.capturer(), notes.Note{Text: text, Project: h.home(), Source: notes.Person})
	if err != nil {
		return "carryover pinned nothing: " + notes.Fit(err.Error(), notes.MaxLength) + "."
	}
	return "carryover pinned that for this project. `carryover drop " + n.ID + "` removes it."
}

// ownArguments returns the arguments of a line that is nothing but one of our
// commands that change notes, and that the shell passes on as it stands.
func ownArguments(line string) []string {
	commands := digest.SimpleCommands(line)
	if len(commands) == 0 || len(commands[0]) < 3 || !isPlainCommand(line) {
		return nil
	}
	typed := commands[len(commands)-1] // with any wrapper
	program, args := path.Base(filepath.ToSlash(typed[0])), typed[1:]
	removes := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--remove") })
	if strings.TrimSuffix(program, ".exe") == "carryover" && (args[0] == "note" || args[0] == "drop" || args[0] == "notes" && removes) {
		return args
	}
	return nil
}

// isPlainCommand reports whether a line is one command, with no assignment and
// nothing for the shell to put other text in place of.
func isPlainCommand(line string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	for node := range syntax.Preorder(file.Stmts[0].Cmd) {
		switch node.(type) {
		case *syntax.CallExpr, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}

// runAsUser runs a command again as it would run in the user's own shell. When
// it first ran, the transcript did not yet show who had typed it.
func (h *hook) runAsUser(ctx context.Context, dir string, args []string) string {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return ""
	}
	cmd := exec.CommandContext(ctx, h.Executable, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(h.Environ, outsideHosts(), []string{"NO_COLOR=1"})
	out, err := cmd.Output()
	if _, refused := errors.AsType[*exec.ExitError](err); refused { // the first run said why, or did it all
		h.debug("carryover " + args[0] + ": " + err.Error())
		return ""
	}
	if h.warn(err); err != nil {
		return ""
	}
	return "carryover, as you typed: " + notes.Fit(strings.TrimPrefix(string(out), "✓"), notes.MaxLength)
}
