package hooks

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// hook is one run of a hook.
type hook struct {
	Env
	payload
	// writable says that the store may be used for this session. It may not if a
	// newer release wrote it, or if the user has had the session forgotten.
	writable bool
	// preview says that nothing is written, though what was saved may be read.
	preview bool
	unsure  bool      // whose call this is
	learned []learned // so far, for the person to be told
	config  func() store.Config
	project func() string
}

func newHook(env Env, p payload) *hook {
	if p.session == "" && p.transcript != "" {
		p.session = archive.SessionOf(p.transcript)
	}
	h := readOnlyHook(env, p)
	h.writable = env.Store.Create() == nil && p.session != "" && !archive.Forgotten(env.Store, p.session)
	return h
}

func readOnlyHook(env Env, p payload) *hook {
	if p.hostEvent == "" { // a command does a hook's work
		p.host = transcript.HostOf(p.transcript)
	}
	h := &hook{Env: env, payload: p}
	h.project = sync.OnceValue(func() string { return transcript.Project(p.cwd) })
	h.config = sync.OnceValue(func() store.Config {
		config, err := env.Store.Config()
		h.warn(err)
		return config
	})
	return h
}

// redactions returns the secrets that the user has had removed, which the host's own files still hold.
func (h *hook) redactions() store.Redactions {
	r, err := h.Store.Redactions()
	h.warn(err)
	return r
}

// warn logs a failure that the hook can work around.
func (h *hook) warn(err error) {
	if err != nil {
		h.log("error", h.label()+": "+err.Error())
	}
}

// debug logs a reason, under CARRYOVER_DEBUG.
func (h *hook) debug(reason string) { h.log("debug", h.label()+": "+reason) }

// live reports whether the hook may act on the present: archive, notes, observers.
func (h *hook) live() bool { return h.writable && !h.Replay }

// path returns the path of an entry in the session's folder of the store.
func (h *hook) path(parts ...string) string {
	return filepath.Join(h.Store.SessionDir(h.session), filepath.Join(parts...))
}

// claim reports whether this process is the first to ask for a path. Without a store, each one is.
func (h *hook) claim(path string) bool {
	if !h.writable {
		return true
	}
	first, err := h.Store.Claim(path)
	h.warn(err)
	return first || err != nil
}

func (h *hook) protocol() protocol { return protocolOf(h.host) }
func (h *hook) habits() habits     { return h.protocol().habits() }
func (h *hook) isHeadless() bool   { return h.protocol().headless(h.payload) }

// hostDir returns the host's own folder.
func (h *hook) hostDir() string {
	if h.host == transcript.ClaudeCode {
		return h.ClaudeDir
	}
	return h.host.Dir(cmp.Or(h.getenv("HOME"), h.getenv("USERPROFILE")), h.getenv)
}

func (h *hook) locate() (string, error) {
	dir := ""
	if h.host == transcript.ClaudeCode { // which alone may name a path that the file has left
		dir = h.ClaudeDir
	}
	return h.host.Locate(dir, h.transcript, h.session)
}

func (h *hook) capturer() capture.Capturer {
	return capture.Capturer{Store: h.Store, ClaudeDir: h.ClaudeDir, Executable: h.Executable, Env: h.Environ, Now: h.Now}
}

// record adds an entry to the session's journal.
func (h *hook) record(e journal.Entry) {
	if h.writable {
		e.Time, e.Session, e.Project = h.Now(), h.session, h.project()
		h.warn(journal.Append(h.Store, e))
	}
}

// observers returns the user's observers, or none where they must not be told.
func (h *hook) observers() observer.Notifier {
	if !h.live() {
		return observer.Notifier{}
	}
	return observer.Notifier{Store: h.Store, Env: h.Environ}
}

func (h *hook) announce(kind observer.Kind, agent string) {
	h.observers().Timeline(observer.Event{Kind: kind, Time: h.Now(), Project: h.project(), Session: h.session, Agent: agent})
}

// program returns how a shell runs carryover without PATH.
func (h *hook) program() string {
	if h.Executable == "" {
		return ""
	}
	return cmdline.Join(h.Executable)
}

// homeDir returns the folder that the session was started in. The payload's cwd
// follows the agent wherever it goes.
func (h *hook) homeDir() string {
	if filepath.IsAbs(h.startDir) {
		return h.startDir
	}
	return h.cwd
}

// home returns the project that the session's notes belong to.
func (h *hook) home() string {
	if h.homeDir() == h.cwd {
		return h.project()
	}
	return transcript.Project(h.homeDir())
}
