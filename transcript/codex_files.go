package transcript

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/internal/split"
)

// codex is Codex. It keeps sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl, and
// may compress that file or move it to archived_sessions. A subagent is a thread
// of its own. A rollback goes on in rollout-TIME-THREAD_PART.jsonl; like a fork,
// it begins by naming the place in an earlier file that it carries on.
type codex struct{}

const (
	codexLive     = "sessions"
	codexArchived = "archived_sessions"
	rolloutPrefix = "rollout-"
	rolloutTime   = len("2006-01-02T15-04-05")
)

func (codex) facts() facts {
	return facts{
		name: "codex", product: "Codex", folder: ".codex", variable: "CODEX_HOME", session: "CODEX_THREAD_ID",
		root: codexLive, resume: []string{"codex", "resume"}, purpose: "justification", workdir: "workdir", recordStarts: []string{`{"timestamp":"`},
		instructions: []string{"AGENTS.md", "AGENTS.override.md"},
	}
}

// codexHeader is the payload of a file's first line.
type codexHeader struct {
	id, root, parent              string
	cwd, branch, version, started string
	headless, subagent            bool
	ownFrom                       int64
	base                          string // the part that this one carries on
	baseSize                      int64
}

// readCodexHeader also reads a payload whose end is missing.
func readCodexHeader(payload string) (h codexHeader) {
	split.Members(payload, func(key, raw string) {
		switch key {
		case "id":
			h.id = field(raw)
		case "session_id":
			h.root = field(raw)
		case "parent_thread_id":
			h.parent, h.subagent = field(raw), bare(raw) != ""
		case "timestamp":
			h.started = field(raw)
		case "cwd":
			h.cwd = field(raw)
		case "git":
			h.branch = field(at(raw, "branch"))
		case "cli_version":
			h.version = field(raw)
		case "source":
			h.headless, h.subagent = raw == `"exec"` || raw == `"mcp"`, h.subagent || at(raw, "subagent") != ""
			h.parent = cmp.Or(h.parent, field(at(raw, "subagent", "thread_spawn", "parent_thread_id")))
		case "subagent_history_start_ordinal":
			h.ownFrom = number(raw)
		case "history_base":
			h.base, h.baseSize = field(at(raw, "thread_id")), number(at(raw, "end_byte_offset"))
		}
	})
	return h
}

// session returns the id of the session that the thread belongs to, as far as one header tells.
func (h codexHeader) session() string {
	if h.parent != "" && (h.root == "" || h.root == h.id) {
		return h.parent
	}
	if h.subagent {
		return cmp.Or(h.root, h.id)
	}
	return h.id
}

// codexHeaderIn reads the header from the start of a file. Who the thread is
// stands in its first few hundred bytes, and its base after the client's prompt.
func codexHeaderIn(head string) codexHeader {
	_, payload, _ := strings.Cut(head, `"payload":`)
	return readCodexHeader(payload)
}

// rollout is a file, with what its name says.
type rollout struct{ path, time, thread, part string }

func rolloutAt(path string) (rollout, bool) {
	name, isTranscript := strings.CutSuffix(strings.TrimSuffix(filepath.Base(path), packed), extension)
	name, isRollout := strings.CutPrefix(name, rolloutPrefix)
	if !isTranscript || !isRollout || len(name) < rolloutTime+2 || name[rolloutTime] != '-' || strings.Trim(name[:rolloutTime], "0123456789-T") != "" {
		return rollout{}, false
	}
	thread, part, _ := strings.Cut(name[rolloutTime+1:], "_")
	return rollout{path, name[:rolloutTime], thread, cmp.Or(part, thread)}, true
}

func (r rollout) header() codexHeader { return codexHeaderIn(headOf(r.path, codexShortHead)) }

// rollouts lists the files under Codex's folder, each part once, and the parts
// of a thread in order. It opens none.
func rollouts(dir string) []rollout { return rolloutsOrWarn(dir, func(error) {}) }

func rolloutsOrWarn(dir string, warn func(error)) (list []rollout) {
	for _, folder := range []string{codexLive, codexArchived} {
		// The separator follows a link at the top.
		_ = filepath.WalkDir(filepath.Join(dir, folder)+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				warn(err)
			} else if r, ok := rolloutAt(path); ok && err == nil && entry.Type().IsRegular() {
				list = append(list, r)
			}
			return nil
		})
	}
	return inOrder(list)
}

func inOrder(list []rollout) []rollout {
	// A later part's id is the greater, as it starts with the time. The name's own time is local.
	order := func(r rollout) string { return strings.TrimPrefix(r.part, r.thread) }
	slices.SortStableFunc(list, func(a, b rollout) int {
		return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(order(a), order(b)))
	})
	return slices.CompactFunc(list, func(a, b rollout) bool { return a.thread == b.thread && a.part == b.part })
}

func (codex) dirOf(path string) string {
	for range 4 {
		path = filepath.Dir(path)
		if name := filepath.Base(path); name == codexLive || name == codexArchived {
			return filepath.Dir(path)
		}
	}
	return ""
}

// neighbours lists the rollouts of the same folder of Codex's, or else of the same plain folder.
func neighbours(path string) (list []rollout) {
	if dir := (codex{}).dirOf(path); dir != "" {
		return rollouts(dir)
	}
	for _, entry := range entriesOf(filepath.Dir(path)) {
		if r, ok := rolloutAt(filepath.Join(filepath.Dir(path), entry.Name())); ok {
			list = append(list, r)
		}
	}
	return inOrder(list)
}

// latest returns the last part of each thread that is wanted.
func latest(list []rollout, wanted func(rollout) bool) (files []File) {
	for i, r := range list {
		if (i+1 == len(list) || list[i+1].thread != r.thread) && wanted(r) {
			if f, ok := Codex.stat(r.path, r.thread); ok {
				files = append(files, f)
			}
		}
	}
	return files
}

func (codex) owns(path string) bool {
	_, ok := rolloutAt(path)
	return ok
}

func (codex) current(path string) string  { return path }
func (codex) workingFolder(string) string { return "" }

func (codex) sessions(dir string) []File {
	return latest(rollouts(dir), func(r rollout) bool { return cmp.Or(r.header().session(), r.thread) == r.thread })
}

func (codex) find(dir, session string) []File {
	return latest(rollouts(dir), func(r rollout) bool { return r.thread == session })
}

func (c codex) subagents(sessionPath string) (list []File) {
	own, _ := rolloutAt(sessionPath)
	b, _ := c.gather(sessionPath) // what cannot be read is no subagent for us
	for _, f := range b.Files {
		if r, _ := rolloutAt(f.Path); r.thread != own.thread && b.Session == own.thread {
			list = append(list, File{Path: f.Path, ID: r.thread, Size: f.Info.Size(), Modified: f.Info.ModTime(), Host: Codex})
		}
	}
	return list
}

const (
	codexShortHead = 4 << 10 // says who a thread is
	codexWholeHead = 1 << 20 // also holds the client's prompt and tools
)

func (codex) parent(_ context.Context, path string) (File, bool) { return codexBase(path) }

// codexBase returns the file that the one at path carries on. If that is
// missing, ID is the part that was looked for.
func codexBase(path string) (File, bool) {
	h := codexHeaderIn(headOf(path, codexWholeHead))
	if h.base == "" || h.subagent {
		return File{}, false
	}
	for _, r := range neighbours(path) {
		if r.part == h.base && r.path != path {
			f, ok := Codex.stat(r.path, r.thread)
			f.Size = max(h.baseSize, 0)
			return f, ok
		}
	}
	return File{ID: h.base}, false
}
