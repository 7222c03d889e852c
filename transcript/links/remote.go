package links

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Remote returns a project's remote, origin or else the first, in the one
// spelling of all its URLs, such as github.com/acme/shop. It holds no user name,
// password or query. It is empty if the project names none.
func Remote(project string) string {
	if !filepath.IsAbs(project) {
		return ""
	}
	dir := gitDir(project)
	if dir == "" {
		return ""
	}
	var url string
	for _, v := range readConfig(filepath.Join(dir, "config")) {
		if v.section != "remote" || v.name != "url" {
			continue
		}
		if v.subsection == "origin" {
			return normalise(v.value, project)
		} else if url == "" {
			url = v.value
		}
	}
	return normalise(url, project)
}

// normalise reads a URL as git does. A relative path starts at dir.
func normalise(url, dir string) string {
	if helper, address, ok := strings.Cut(url, "::"); ok && !strings.ContainsAny(helper, "/:[") {
		if url = address; helper == "ext" { // a command line, with whatever that holds
			return ""
		}
	}
	scheme, rest, isURL := strings.Cut(url, "://")
	colon := strings.IndexAny(url, `:/\`)
	switch {
	case url == "":
		return ""
	case isURL && strings.EqualFold(scheme, "file"):
		return bare(rest)
	case isURL:
	case colon > 1 && url[colon] == ':': // as scp has it; one letter is a drive
		rest = url
	case filepath.IsAbs(url) || colon == 1:
		return bare(filepath.ToSlash(url))
	default:
		return bare(filepath.ToSlash(filepath.Join(dir, url)))
	}
	// People leave / and # in a password unescaped, so the last @ ends it.
	at := strings.LastIndex(rest, "@")
	if strings.Contains(rest[:at+1], "?") { // either side may be the secret
		return ""
	}
	rest = rest[at+1:]
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i]
	}
	afterBrackets := strings.Index(rest, "]") + 1
	end := strings.IndexAny(rest[afterBrackets:]+"/", ":/") + afterBrackets
	host, rest := rest[:end], strings.TrimPrefix(rest[end:], ":")
	if isURL && !strings.HasPrefix(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/") // after the port
	}
	return strings.ToLower(bare(host + "/" + rest))
}

func bare(location string) string {
	return path.Clean(strings.TrimSuffix(path.Clean(location), ".git"))
}

// variable is one line of a file in git's config syntax.
type variable struct{ section, subsection, name, value string }

// readConfig follows no include, and takes a file that cannot be read for an empty one.
func readConfig(file string) (list []variable) {
	data, _ := store.ReadFile(file, 4<<20)
	var v variable
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			end := strings.IndexAny(header+" ", " \t.")
			v.section, v.subsection = strings.ToLower(header[:end]), strings.Trim(header[end:], " \t.\"")
		}
		if name, value, ok := strings.Cut(line, "="); ok {
			v.name, v.value = strings.ToLower(strings.TrimSpace(name)), unquote(value)
			list = append(list, v)
		}
	}
	return list
}

// unquote returns a value without its quotes, its escapes and a comment.
func unquote(value string) string {
	var b strings.Builder
	quoted := false
	for i := 0; i < len(value) && (quoted || value[i] != '#' && value[i] != ';'); i++ {
		if value[i] == '"' {
			quoted = !quoted
			continue
		}
		if value[i] == '\\' && i+1 < len(value) {
			i++
		}
		b.WriteByte(value[i])
	}
	return strings.TrimSpace(b.String())
}
