package index

import (
	"net/url"
	"strings"
	"testing"
)

func TestAReaderIsGivenThePathAsItIs(t *testing.T) {
	for _, path := range []string{`C:\Users\a b\index.db`, `\\nas\home\index.db`, "//home/a?b#c%41/index.db"} {
		escaped, _, _ := strings.Cut(strings.TrimPrefix(overlaid(path), "file:"), "?")
		if got, err := url.PathUnescape(escaped); err != nil || got != path || strings.HasPrefix(escaped, "//") {
			t.Errorf("%s is opened as %s: %v", path, escaped, err)
		}
	}
}
