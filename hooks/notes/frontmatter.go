package notes

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

const maxFrontmatter = 64 << 10

// parseMemory returns the description in a memory file's frontmatter, if any,
// and the text below. A file with nothing below is its own body.
func parseMemory(data []byte) (description, body string) {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", text
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRight(line, " \t\n") == "---" && end <= maxFrontmatter {
			if body = rest[end+len(line):]; strings.TrimSpace(body) == "" {
				body = rest[:end]
			}
			return descriptionIn(rest[:end]), body
		}
		end += len(line)
	}
	return "", text
}

// descriptionIn reads a plain value as its writer meant it. Agents leave ": "
// and " #" unquoted, which YAML takes for an error and for a comment.
func descriptionIn(frontmatter string) string {
	_, rest, ok := strings.Cut("\n"+frontmatter, "\ndescription:")
	if !ok {
		return ""
	}
	value, rest, _ := strings.Cut(rest, "\n")
	for line := range strings.Lines(rest) {
		if !strings.ContainsAny(line[:1], " \t\n") {
			break
		}
		value += "\n" + strings.TrimSuffix(line, "\n")
	}
	plain := strings.TrimSpace(value)
	if plain == "" || plain == "null" || plain == "~" {
		return ""
	}
	var parsed struct{ Description string }
	if strings.ContainsAny(plain[:1], `"'|>#`) && yaml.Unmarshal([]byte("description: "+value), &parsed) == nil {
		return parsed.Description
	}
	return plain
}
