package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const (
	// activeFor is how long a subagent's file can stand still while it compacts.
	activeFor = 15 * time.Minute
	// fewTokens is a context too small to be compacted automatically.
	fewTokens = 50_000
	tailSize  = 2 << 20
)

var errUnsure = errors.New("the client does not say who is compacting, and the files leave it open")

// subject is the conversation that is being compacted.
type subject struct {
	agent string // empty for the session itself
	path  string
}

// name is the subject's part in the names of its files.
func (s subject) name() string {
	if s.agent == "" {
		return "main"
	}
	return "agent-" + store.Name(s.agent)
}

// fileName is name, for what follows one file byte by byte. On other hosts than
// Claude Code, a session that was rolled back or converted goes on in a new one.
func (s subject) fileName() string {
	if transcript.HostOf(s.path) == transcript.ClaudeCode {
		return s.name()
	}
	return s.name() + "." + store.Name(filepath.Base(s.path))
}

// subject finds out whose compaction this is. A subagent's events carry its
// parent's transcript, and on old clients nothing that tells the two apart.
func (h *hook) subject(ctx context.Context, sessionPath string, manual bool) (subject, error) {
	if h.agentsOwn {
		return subject{h.agent, sessionPath}, nil
	}
	agents := transcript.Subagents(sessionPath)
	if h.agent != "" {
		for _, f := range agents {
			if f.ID == h.agent {
				return subject{f.ID, f.Path}, nil
			}
		}
		return subject{agent: h.agent}, fmt.Errorf("no transcript for subagent %q: %w", h.agent, fs.ErrNotExist)
	}
	agents = slices.DeleteFunc(agents, func(f transcript.File) bool { return h.Now().Sub(f.Modified).Abs() > activeFor })
	if manual || len(agents) == 0 {
		return subject{path: sessionPath}, nil
	}
	var running []tail
	for _, f := range agents {
		if t := readTail(ctx, subject{f.ID, f.Path}); !t.resting {
			running = append(running, t)
		}
	}
	return infer(readTail(ctx, subject{path: sessionPath}), running)
}

// infer chooses among a session and its running subagents. It would rather
// choose nobody than give a subagent its parent's request.
func infer(session tail, running []tail) (subject, error) {
	if len(running) == 0 || !session.waiting && atLeast(session.version, 2, 1, 358) {
		return session.subject, nil
	}
	candidates := running
	if !session.waiting {
		candidates = append(candidates, session)
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(t tail) bool { return t.tokens > 0 && t.tokens < fewTokens })
	}
	if len(candidates) != 1 {
		return subject{}, errUnsure
	}
	return candidates[0].subject, nil
}

// tail is how a conversation stands, by its last records.
type tail struct {
	subject
	resting bool // it ends in a reply
	waiting bool // for a subagent
	open    []transcript.Call
	tokens  int64
	version string
}

func readTail(ctx context.Context, s subject) tail {
	t := tail{subject: s}
	f, err := store.Open(s.path)
	if err != nil {
		return t
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd) // a file that cannot be read says nothing
	var c transcript.Cursor
	c.Jump(max(0, size-tailSize))
	var asked []string
	_ = c.Follow(ctx, f, size, func(r *transcript.Record) {
		if r.Kind != transcript.User && r.Kind != transcript.Agent {
			return
		}
		t.resting, t.version = r.Interrupted || r.Kind == transcript.Agent && r.Text != "" && len(r.Calls) == 0, r.Version
		if r.Tokens > 0 {
			t.tokens = r.Tokens
		}
		if r.Prompt {
			asked = nil
		}
		for _, call := range r.Calls {
			if call.Does == transcript.Delegate {
				asked = append(asked, call.ID)
			}
		}
	})
	t.open = c.Unanswered()
	t.waiting = slices.ContainsFunc(t.open, func(call transcript.Call) bool { return slices.Contains(asked, call.ID) })
	return t
}

// findCaller is for a host that does not say whose a call is. It is a subagent's
// if it stands in that one's transcript, with no result yet.
func (h *hook) findCaller(ctx context.Context) {
	path, err := h.locate()
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		return
	}
	call := h.call()
	same := func(c transcript.Call) bool {
		return c.Tool == call.Tool && c.Command == call.Command && filepath.Base(c.Path) == filepath.Base(call.Path)
	}
	for _, f := range transcript.Subagents(path) {
		if info.ModTime().Sub(f.Modified) < activeFor && slices.ContainsFunc(readTail(ctx, subject{f.ID, f.Path}).open, same) {
			h.agent, h.unsure = cmp.Or(h.agent, f.ID), h.agent != ""
		}
	}
}

// atLeast compares a client's version, such as "2.1.201", with a wanted one.
func atLeast(version string, wanted ...int) bool {
	var have []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part) // what is no number counts as old
		have = append(have, n)
	}
	return slices.Compare(have, wanted) >= 0
}

// ownConversation finds the transcript of the agent that the payload is about.
func (h *hook) ownConversation(ctx context.Context) (subject, error) {
	path, err := h.locate()
	if err != nil || h.agent == "" {
		return subject{path: path}, err
	}
	return h.subject(ctx, path, false)
}
