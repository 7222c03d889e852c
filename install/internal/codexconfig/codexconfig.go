// Package codexconfig reads Codex's config.toml and edits carryover's MCP server
// in it. Every byte that is not part of that server's entry stays.
package codexconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

// File is the content of a config.toml, and what we need to know of it.
type File struct {
	Values
	path string
	mark string // the byte-order mark, if there is one
	text string
}

// Values are the settings that concern carryover.
type Values struct {
	Servers map[string]Server `toml:"mcp_servers"`
	Hooks   struct {
		State map[string]HookState
	}
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Features struct {
		Hooks *bool
	}
}

// HookState is what the user has decided about one hook.
type HookState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool
}

// Server is an MCP server's entry.
type Server struct {
	settings.Server
	Enabled *bool
	Tools   map[string]struct {
		Approval string `toml:"approval_mode"`
	}
}

// Unapproved returns those of carryover's tools whose calls are not approved in advance.
func (s Server) Unapproved() []string {
	return slices.DeleteFunc(settings.Tools(), func(tool string) bool { return s.Tools[tool].Approval == "approve" })
}

// Load reads and parses the file at path. A missing file is a blank one.
func Load(path string) (*File, error) {
	data, err := store.ReadFile(path, settings.MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a file. Its error starts with the path, and a line and column if
// the fault has them.
func Parse(path string, data []byte) (*File, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s:1:1: the file is not in UTF-8", path)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	f := &File{path: path, mark: string(data[:len(data)-len(text)]), text: text}
	err := toml.Unmarshal([]byte(text), &f.Values)
	if err == nil {
		return f, nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		path = fmt.Sprintf("%s:%d:%d", path, line, column)
		if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
			cause = cmp.Or(slipIn(lines[line-1]), cause)
		}
	}
	return nil, fmt.Errorf("%s: %s", path, cause)
}

// slipIn names what copying leaves in a line, of which the parser's words say little.
func slipIn(line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return "a Markdown fence, pasted with the TOML"
	case strings.Contains(line, "\u00a0"):
		return "a no-break space in place of a plain one"
	case strings.Contains(strings.TrimSuffix(line, "\r"), "\r"):
		return "lines end in CR alone"
	}
	return ""
}

// Bytes returns the file's content.
func (f *File) Bytes() []byte { return []byte(f.mark + f.text) }
