// Package redaction takes secrets out of the whole store.
//
// Search says where a secret is, and store.Store.Redact records its keyed hash.
// Apply then works from the records alone, so the same call finishes a redaction
// that was killed and carries out one that came from another machine.
package redaction

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carryover/carryover/transcript/store"
)

const (
	// minSecret keeps out strings that ids and times contain by chance.
	minSecret = 6
	// minLine is the length from which one line of a key is a secret by itself.
	minLine = 20
)

// Secret is the strings that stand for one secret, the whole first.
type Secret [][]byte

// Read takes a secret as shells and editors give it: in UTF-8, or in UTF-16 with
// a byte-order mark, and with any white space around it. Of several lines it
// also takes each long one without spaces, as tools print a key with line numbers.
func Read(r io.Reader) (Secret, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), 2*store.MaxSecret))
	if err != nil {
		return nil, err
	}
	text = bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\r\n"), []byte("\n"))
	secret := Secret{text}
	if lines := bytes.Split(text, []byte("\n")); len(lines) > 1 {
		secret = append(secret, bytes.Join(lines, []byte("\r\n")))
		for _, line := range lines {
			if line = bytes.TrimSpace(line); len(line) >= minLine && !bytes.ContainsAny(line, " \t") {
				secret = append(secret, line)
			}
		}
	}
	switch {
	case len(text) == 0:
		return nil, errors.New("no secret was given")
	case len(text) < minSecret:
		return nil, fmt.Errorf("the secret is shorter than %d bytes, so it would match ids and times too", minSecret)
	case slices.ContainsFunc(secret, func(form []byte) bool { return len(form) > store.MaxSecret }):
		return nil, fmt.Errorf("the secret is longer than %d bytes", store.MaxSecret)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the secret is not UTF-8 text, as transcripts are")
	case bytes.Equal(store.Redaction(text).Apply(text), text):
		return nil, errors.New("that is what a secret looks like once it is redacted")
	}
	return secret, nil
}
