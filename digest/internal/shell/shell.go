// Package shell splits a shell's line into its simple commands, and says of each
// whether it decides the exit status and whether it only reads.
//
// Nothing is run or expanded. A program that is not known is taken to do work.
package shell

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A Script is one call of the shell.
type Script struct {
	// Core is what one would type to run the script again: its text without
	// leading cd, trailing filters and redirections.
	Core string
	// Steps is empty if the script does not parse. A cd, an assignment and a
	// trailing filter are no steps.
	Steps []Step
	// Asides are the words of those cd commands and filters.
	Asides [][]string
}

// A Step is one simple command.
type Step struct {
	// Typed are its words after any assignments, unquoted, with expansions as written.
	Typed []string
	// Words are those inside any wrappers, with the program's base name first.
	// For git, the options before the subcommand are left out.
	Words   []string
	Dir     string // where cd or git -C led, as written and joined; "" if nowhere
	Effect  Effect
	Decides bool // if it runs and fails, so does the script
}

// Head returns the program of a simple command, with its subcommand if it has one.
func Head(command string) string {
	words := strings.Fields(command)
	n := min(len(words), 1)
	for n < min(len(words), 3) && isName(words[n]) && (n == 1 || in(words[1], "run pr issue release compose")) {
		n++
	}
	return strings.Join(words[:n], " ")
}

func isName(word string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsAny(word, "/. =$*")
}

// Has reports whether a step has that effect.
func (s Script) Has(e Effect) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Effect == e })
}

// Commands returns the words of each simple command. One inside a wrapper is
// listed bare, and then as it was typed.
func (s Script) Commands() (list [][]string) {
	for _, step := range s.Steps {
		if list = append(list, step.Words); !slices.Equal(step.Typed, step.Words) {
			list = append(list, step.Typed)
		}
	}
	return append(list, s.Asides...)
}

// OneCommand returns the words of a text as typed, or nil unless it is one command.
func OneCommand(text string) []string {
	commands := Parse(text).Commands()
	if n := len(commands); n == 0 || n > 2 || n == 2 && strings.ContainsAny(text, ";&|") || len(commands[n-1]) == 0 {
		return nil
	}
	return commands[len(commands)-1]
}

// Limits past which a script counts as one that does not parse.
const (
	maxScript = 1 << 20 // bytes
	maxFrames = 2000    // of the parser's stack
	maxDepth  = 500     // of nested or chained commands
)

// Parse reads a Bash script. It is safe for concurrent use.
func Parse(script string) Script {
	script = strings.TrimSpace(script)
	file := parse(script)
	if file == nil || len(file.Stmts) == 0 {
		return Script{Core: script}
	}
	w := walker{src: script}
	if w.list(file.Stmts, position{decides: true}); w.tooDeep {
		return Script{Core: script}
	}
	return Script{Core: core(script, file.Stmts), Steps: w.steps, Asides: w.asides}
}

var parsers sync.Pool

func parse(script string) (file *syntax.File) {
	if len(script) > maxScript {
		return nil
	}
	p, ok := parsers.Get().(*syntax.Parser)
	if !ok {
		p = syntax.NewParser()
	}
	// One odd command must not cost the whole digest.
	defer func() {
		if recover() != nil {
			file = nil
		}
	}()
	file, err := p.Parse(&shallowReader{rest: script}, "")
	parsers.Put(p)
	if err != nil {
		return nil
	}
	return file
}

// A shallowReader fails once its caller has recursed too far. The parser has no
// limit of its own, and counting brackets beforehand would be fooled by quotes.
type shallowReader struct {
	rest string
	read int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if r.read >= 1024 && runtime.Callers(maxFrames, pc[:]) > 0 {
		return 0, errors.New("nested too deeply")
	}
	n, err := strings.NewReader(r.rest).Read(p)
	r.rest, r.read = r.rest[n:], r.read+n
	return n, err
}
