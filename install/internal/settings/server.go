package settings

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// ServerName is that of carryover's MCP server, in every host.
const ServerName = "carryover"

// Tools returns the names of its tools.
func Tools() []string { return []string{"recall", "show", "resume", "lesson"} }

// Server is what a host runs for the MCP server of that name.
type Server struct {
	Command string
	Args    []string
}

// Ours reports whether it is `carryover mcp`. binary is carryover whatever its name.
func (s Server) Ours(binary string) bool {
	return isUs(s.Command, binary) && len(s.Args) > 0 && s.Args[0] == "mcp"
}

// Server returns the entry in the table of servers at a path.
func (f *File) Server(table ...string) (Server, bool) {
	v := find(find(&f.root, table...), ServerName)
	entry := hookOf(v)
	return Server{entry.Command, entry.Args}, v != nil
}

// SetServer adds the entry. Of one that is there it changes the command alone.
func (f *File) SetServer(binary string, table ...string) error {
	servers, err := f.container("{}", table...)
	if err != nil {
		return err
	}
	if command := find(servers, ServerName, "command"); command == nil {
		source := "{\n\t\"type\": \"stdio\",\n\t\"command\": " + quoted(binary) + ",\n\t\"args\": [\"mcp\"]\n}"
		layoutOf(&f.root).add(servers, len(table), ServerName, source)
	} else if text(command) != binary {
		command.Value = hujson.String(binary)
	}
	return nil
}

// DropServer undoes SetServer.
func (f *File) DropServer(original *File, table ...string) {
	f.drop(original, table, func(name string, _ *hujson.Value) bool { return name == ServerName })
}

// TrustServer sets whether Gemini CLI calls the entry's tools without asking. The
// trust is limited to the present tools.
func (f *File) TrustServer(on bool, table ...string) {
	path := append(slices.Clone(table), ServerName)
	if trust, _ := f.Value(append(path, "trust")...); on == (trust == "true") {
		return
	}
	server := find(&f.root, path...)
	deleteFunc(server, func(name string, _ *hujson.Value) bool { return name == "trust" })
	if !on {
		return
	}
	l := layoutOf(&f.root)
	if find(server, "includeTools") == nil {
		l.add(server, len(path), "includeTools", `["`+strings.Join(Tools(), `", "`)+`"]`)
	}
	l.add(server, len(path), "trust", "true")
}
