// Package shell says what a Bash call did, from its text alone.
//
// Parse splits a script into steps, one for each simple command, and gives
// each a kind and its bearing on the script's exit status. Nothing is run or
// expanded. Where the text leaves doubt, a step claims less: its kind is Run,
// it is not Certain and it Writes nothing.
package shell

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A Script is one Bash call.
type Script struct {
	// Core is what one would type to run the script again: its text without
	// leading cd, trailing filters and redirections of standard error.
	Core string
	// Steps is empty if the script does not parse. A cd, an assignment and a
	// trailing filter are no steps, unless the script holds nothing else.
	Steps []Step
}

// A Step is one simple command.
type Step struct {
	Text string // as spelled, with assignments and wrappers, without redirections
	Key  string // Text without what differs between runs of the same command
	Dir  string // where cd or git -C led, as written and joined; "" if nowhere
	// Words are the arguments inside any wrappers, unquoted, with expansions as
	// written. Words[0] is the program's base name, and is always there. For git,
	// the options before the subcommand are left out.
	Words      []string
	Typed      []string // the same as they were typed: with wrappers, less assignments
	Kind       Kind
	Decides    bool     // if it runs and fails, so does the script
	Certain    bool     // if the script exits 0, it ran
	Filtered   bool     // its output went to a pipe or a file, so may be partial
	Background bool     // the script did not wait for it
	Input      string   // the here-document that it reads
	Writes     []string // literal paths that it changes, absolute or relative to Dir
}

// A Kind is what a step is for.
type Kind uint8

// The kinds of step.
const (
	Run     Kind = iota // anything else
	Look                // only reads; its failure is no failure
	Test                // runs tests
	Build               // compiles or checks types
	Lint                // checks style or format
	Format              // rewrites files to a style
	Install             // installs dependencies
	Git                 // changes a git or jj repository
	Outside             // changes the world elsewhere
	Edit                // only changes files
	Inline              // runs a throwaway program given in the call
)

// IsCheck reports whether a step of this kind passes or fails the project's code.
func (k Kind) IsCheck() bool { return k == Test || k == Build || k == Lint }

func (k Kind) String() string {
	if k > Inline {
		return "unknown"
	}
	return [...]string{"run", "look", "test", "build", "lint", "format", "install", "git", "outside", "edit", "inline"}[k]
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
	w.list(file.Stmts, position{decides: true, ran: true, passed: true})
	if w.tooDeep {
		return Script{Core: script}
	}
	if len(w.steps) == 0 {
		w.steps = []Step{{Text: script, Key: script, Words: []string{":"}, Kind: Look}}
	}
	return Script{Core: core(script, file.Stmts), Steps: w.steps}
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

// in reports whether word is one of the words in list, which are separated by single spaces.
func in(word, list string) bool {
	if word == "" || strings.IndexByte(word, ' ') >= 0 {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		i += from
		if end := i + len(word); (i == 0 || list[i-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = i + 1
	}
}

// has reports whether any of args is in list, with or without an =value.
func has(args []string, list string) bool {
	for _, a := range args {
		if name, _, _ := strings.Cut(a, "="); in(name, list) {
			return true
		}
	}
	return false
}

// arg is args[i], or "".
func arg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func isFlag(a string) bool { return len(a) > 1 && a[0] == '-' }

// skipFlags drops leading flags, and the value after each that is in valued.
func skipFlags(args []string, valued string) []string {
	for len(args) > 0 && isFlag(args[0]) {
		if args[0] == "--" {
			return args[1:]
		}
		if in(args[0], valued) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// operands gives the args that are neither flags nor the values of those in valued.
func operands(args []string, valued string) []string {
	var out []string
	for args = skipFlags(args, valued); len(args) > 0; args = skipFlags(args[1:], valued) {
		out = append(out, args[0])
	}
	return out
}
