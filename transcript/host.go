package transcript

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Host is an agent's client. The zero value is Claude Code.
type Host uint8

// The hosts.
const (
	ClaudeCode Host = iota
	Codex
	Gemini
)

// Hosts returns every host.
func Hosts() []Host { return []Host{ClaudeCode, Codex, Gemini} }

// client is what has to be known to read a host.
type client interface {
	layout
	facts() facts
	// calls describes a use of a tool: one call, or one for each file that it edits.
	calls(tool, input string) []Call
	unframed(summary string) string

	// follow places a decoded record in the conversation, and passes on what comes of it.
	follow(f *follower, r *Record)
	// pair gives an admitted record's results their calls.
	pair(s *cursorState, r *Record)

	// owns reports whether a path is named as the host names its transcripts.
	owns(path string) bool
	sessions(dir string) []File
	find(dir, session string) []File
	// current returns the file in which the session of the transcript at path goes on.
	current(path string) string
	subagents(sessionPath string) []File
	// parent returns the file that the one at path carries on.
	parent(ctx context.Context, path string) (File, bool)
	// workingFolder is for a transcript whose records name none.
	workingFolder(path string) string
}

type facts struct {
	name, product string
	folder        string // in the user's home
	root          string // in that, with the transcripts
	resume        []string
	variable      string
	movesHome     bool     // variable stands for the home, and not for the folder itself
	session       string   // the variable that names the session in the agent's shell
	purpose       string   // the argument that says what a command is for
	workdir       string   // the argument that names the folder of a command
	recordStarts  []string // how its lines begin
	instructions  []string // the names of the files that every session is given
	rules         string   // a folder of more such files
}

func (h Host) client() client {
	switch h {
	case Codex:
		return codex{}
	case Gemini:
		return gemini{}
	}
	return claude{}
}

// String returns the host's name in flags, JSON and the store: "claude", "codex" or "gemini".
func (h Host) String() string { return h.client().facts().name }

// Product returns the host's name for people, such as "Claude Code".
func (h Host) Product() string { return h.client().facts().product }

// MarshalText returns String.
func (h Host) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what String returns.
func (h *Host) UnmarshalText(name []byte) error {
	for _, host := range Hosts() {
		if host.String() == string(name) {
			*h = host
			return nil
		}
	}
	return fmt.Errorf("no host is called %q; there are %s, %s and %s", name, ClaudeCode, Codex, Gemini)
}

// Variable returns the name of the environment variable that moves the host's folder.
func (h Host) Variable() string { return h.client().facts().variable }

// SessionVariable returns the name of the environment variable that holds the
// session's id in a command that the agent runs, or "" if the host sets none.
func (h Host) SessionVariable() string { return h.client().facts().session }

// Dir returns the folder in which the host keeps its settings and transcripts,
// or "" if that depends on an unknown home.
func (h Host) Dir(home string, getenv func(string) string) string {
	f := h.client().facts()
	if dir := getenv(f.variable); dir != "" && f.movesHome {
		home = dir
	} else if dir != "" || home == "" {
		return dir
	}
	return filepath.Join(home, f.folder)
}

// IsInstructions reports whether a path names a file that the host gives to
// every session, by itself or by the usual import.
func (h Host) IsInstructions(path string) bool {
	f := h.client().facts()
	return slices.Contains(f.instructions, filepath.Base(path)) || f.rules != "" && strings.Contains(filepath.ToSlash(path), f.rules)
}

// HostOf returns the host that gives its transcripts such a path. What fits no
// other is Claude Code's.
func HostOf(path string) Host {
	for _, h := range Hosts() {
		if h.client().owns(path) {
			return h
		}
	}
	return ClaudeCode
}

// Calls describes a use of one of the host's tools, as a hook's payload gives
// it: one call, or for a patch one for each file. input is a JSON object.
func (h Host) Calls(tool, input string) []Call { return h.client().calls(tool, input) }

// Call returns the first of Calls.
func (h Host) Call(tool, input string) Call { return h.Calls(tool, input)[0] }
