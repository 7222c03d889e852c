package codexconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/install/internal/settings"
)

// statement is a table's header, or a key with its value.
type statement struct {
	path       []string // from the root
	header     bool
	start, end int // its whole lines
	value      unstable.Range
}

func (s statement) under(keys ...string) bool {
	prefix := append([]string{"mcp_servers", settings.ServerName}, keys...)
	return len(s.path) >= len(prefix) && slices.Equal(s.path[:len(prefix)], prefix)
}

// statements lists those of a text that is known to be valid.
func statements(text string) (list []statement) {
	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		node := p.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		if !s.header {
			s.path, s.value = slices.Clone(table), node.Value().Raw
		}
		last := int(node.Raw.Offset + node.Raw.Length)
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.path = append(s.path, string(key.Data))
			s.start, last = strings.LastIndexByte(text[:key.Raw.Offset], '\n')+1, max(last, int(key.Raw.Offset))
		}
		if s.end = len(text); strings.Contains(text[last:], "\n") {
			s.end = last + strings.IndexByte(text[last:], '\n') + 1
		}
		if s.header {
			table = s.path
		}
		list = append(list, s)
	}
	return list
}

// without returns text less some statements, and the empty line before a header among them.
func without(text string, stale func(statement) bool) string {
	for _, s := range slices.Backward(statements(text)) {
		if !stale(s) {
			continue
		}
		head := text[:s.start]
		for _, newline := range []string{"\r\n", "\n"} {
			if s.header && strings.HasSuffix(head, "\n"+newline) {
				head = strings.TrimSuffix(head, newline)
				break
			}
		}
		text = head + text[s.end:]
	}
	return text
}

// SetServer adds the entry. Of one that is there it changes only the command, and
// whether the tools are approved in advance.
func (f *File) SetServer(binary string, approve bool) error {
	text, command := f.text, string(hujson.String(binary)) // a JSON string is a TOML one too
	lines := strings.NewReplacer()
	if strings.Contains(text, "\r\n") {
		lines = strings.NewReplacer("\n", "\r\n")
	}
	old, found := f.Servers[settings.ServerName]
	if !found {
		if text != "" {
			text += lines.Replace(missingBreak(text) + "\n")
		}
		// Codex starts a server with few variables, and it must find what the hooks find.
		text += lines.Replace("[mcp_servers." + settings.ServerName + "]\ncommand = " + command + "\nargs = [\"mcp\"]\n" +
			"env_vars = [\"CARRYOVER_HOME\", \"CODEX_HOME\", \"CLAUDE_CONFIG_DIR\"]\n")
	} else if old.Command != binary {
		for _, s := range statements(text) {
			if s.under("command") {
				text = text[:s.value.Offset] + command + text[s.value.Offset+s.value.Length:]
			}
		}
	}
	wanted := len(settings.Tools())
	if approve {
		wanted = 0
	}
	if err := f.become(text); err == nil && len(old.Unapproved()) != wanted {
		text = without(text, func(s statement) bool { return s.under("tools") })
		if approve {
			text += lines.Replace(missingBreak(text) + approvals())
		}
	}
	err := f.become(text)
	if now := f.Servers[settings.ServerName]; err != nil || now.Command != binary || len(now.Unapproved()) != wanted {
		return f.inline()
	}
	return nil
}

func missingBreak(text string) string {
	if strings.HasSuffix(text, "\n") {
		return ""
	}
	return "\n"
}

func approvals() string {
	text := "\n[mcp_servers." + settings.ServerName + ".tools]\n"
	for _, tool := range settings.Tools() {
		text += tool + ".approval_mode = \"approve\"\n"
	}
	return text
}

// DropServer undoes SetServer, along with what has since been added to the entry.
func (f *File) DropServer() error {
	err := f.become(without(f.text, func(s statement) bool { return s.under() }))
	if _, left := f.Servers[settings.ServerName]; err != nil || left {
		return f.inline()
	}
	return nil
}

// become takes on a new text, if it is valid.
func (f *File) become(text string) error {
	next, err := Parse(f.path, []byte(f.mark+text))
	if err == nil {
		*f = *next
	}
	return err
}

func (f *File) inline() error {
	return fmt.Errorf("%s: mcp_servers is written with { } in place of [headers], which carryover does not edit", f.path)
}
