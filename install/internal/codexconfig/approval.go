package codexconfig

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install/internal/settings"
)

// Approval is whether Codex will run a hook.
type Approval int

// The states of approval.
const (
	Unapproved Approval = iota
	Edited              // it was approved in another form, or another hook was in its place
	Disabled
	Approved
)

// sessionEndCap is the most seconds that Codex gives that event.
const sessionEndCap = 3

// Approval looks up a hook from the file at path. Codex keeps each decision under
// the hook's place in its file, with a hash of the entry.
func (f *File) Approval(path string, h settings.Hook) Approval {
	place := fmt.Sprintf(":%s:%d:%d", snakeCase(h.Event), h.Group, h.Index)
	for key, state := range f.Hooks.State {
		if file, ok := strings.CutSuffix(key, place); !ok || !claudeconfig.SamePath(file, path) {
			continue
		}
		switch {
		case state.Enabled != nil && !*state.Enabled:
			return Disabled
		case state.Hash == hashOf(h):
			return Approved
		case state.Hash != "":
			return Edited
		}
	}
	return Unapproved
}

// hashOf is that of the entry as JSON, with sorted keys and defaults filled in.
func hashOf(h settings.Hook) string {
	type handler struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Status  string `json:"statusMessage,omitempty"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	entry := handler{Command: h.Command, Status: h.Field("statusMessage"), Timeout: int(h.Seconds()), Type: "command"}
	if h.Event == "SessionEnd" {
		entry.Timeout = min(entry.Timeout, sessionEndCap)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // these types always encode
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{snakeCase(h.Event), []handler{entry}, h.Matcher})
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
