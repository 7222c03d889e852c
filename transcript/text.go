package transcript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/internal/split"
)

// How much of a text a record keeps, in bytes.
const (
	maxText     = 128 << 10
	maxOutput   = 32 << 10
	maxArgument = 2 << 10
	maxField    = 1 << 10
)

// keep is Cursor.Keep.
type keep int

// of raises one of the usual limits.
func (k keep) of(limit int) int { return max(limit, int(k)) }

// cutMark stands where a text lost its middle.
const cutMark = "\n…\n"

// bare returns a raw string that has no escapes, without copying it.
func bare(raw string) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	return raw[1 : len(raw)-1]
}

// unquote returns the text of a raw string, and "" for any other value.
func unquote(raw string) string { return split.Unquote(raw) }

// text returns a copy of a long string.
func (k keep) text(raw string) string {
	if limit := k.of(maxText); len(raw) > limit || strings.IndexByte(raw, '\\') < 0 {
		raw = split.Clip(raw, limit)
	}
	return unquote(raw) // which copies if there is an escape
}

// field returns a copy of a short string.
func field(raw string) string {
	if bare(raw) == "" || len(raw) > 4*maxField {
		return ""
	}
	if strings.IndexByte(raw, '\\') < 0 {
		return strings.Clone(bare(raw))
	}
	return unquote(strings.Clone(raw))
}

// shared is field, without the copy if the value is the last one again.
func shared(last *string, raw string) string {
	if bare(raw) != *last || strings.IndexByte(*last, '\\') >= 0 {
		*last = field(raw)
	}
	return *last
}

// at returns the raw value that some keys lead to, or "".
func at(raw string, keys ...string) string {
	for _, key := range keys {
		raw = split.Member(raw, key)
	}
	return raw
}

// quote returns text as a raw string.
func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}

// isSlashCommand tells "/review now" from a prompt that starts with a path.
func isSlashCommand(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return len(first) > 1 && first[0] == '/' && !strings.ContainsAny(first[1:], "/.") &&
		!slices.Contains([]string{"/tmp", "/etc", "/usr", "/var", "/home", "/opt"}, first)
}

// number returns a raw integer, and 0 for any other value.
func number(raw string) int64 {
	if raw == "" {
		return 0
	}
	n, _ := strconv.ParseInt(raw, 10, 64)
	return n
}
