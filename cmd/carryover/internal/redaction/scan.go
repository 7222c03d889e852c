package redaction

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// Finding is the secrets of one kind that the masker recognises in one session.
type Finding struct {
	Kind    string `json:"kind"`
	Session string `json:"session"`
	Project string `json:"project"`
	Count   int    `json:"count"` // of different secrets

	// Where the first is, in the newest generation that has one. Line is zero in a
	// file that is no transcript.
	File       string `json:"file"`
	Generation string `json:"generation"`
	Line       int    `json:"line,omitempty"`
}

// Scan runs the masker over the whole archive. The findings are by kind, and then
// by session. The error names what could not be read.
func Scan(ctx context.Context, s store.Store, progress Progress) ([]Finding, error) {
	all, err := readSessions(ctx, s, progress, scanSession)
	slices.SortFunc(all, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Session, b.Session)) })
	return all, err
}

// tally is the scan of one session.
type tally struct {
	here     Finding
	seen     map[string]bool
	findings []Finding
}

func scanSession(s archive.Session) (_ []Finding, failed error) {
	t := tally{seen: map[string]bool{}}
	for _, f := range s.Files {
		for _, g := range slices.Backward(f.Generations) {
			t.here = Finding{Session: s.ID, Project: s.Project, File: f.Name, Generation: g.ID}
			failed = errors.Join(failed, readPastDamage(g, func(r *archive.Reader) error {
				if f.IsTranscript() {
					return eachLine(r.From(0), t.record)
				}
				return t.file(r, g.Size)
			}))
		}
	}
	return t.findings, failed
}

func (t *tally) record(number int, line []byte) {
	if t.here.Line = number; gjson.ValidBytes(line) {
		t.value(gjson.Result{}, gjson.ParseBytes(line), 0)
	} else {
		t.text(string(line))
	}
}

// value gives the masker each string decoded, and a short one with its name.
func (t *tally) value(name, value gjson.Result, depth int) {
	const maxDepth, short = 32, 200
	switch {
	case value.Type == gjson.JSON && depth < maxDepth:
		value.ForEach(func(name, member gjson.Result) bool {
			t.value(name, member, depth+1)
			return true
		})
	case value.Type != gjson.String:
	case name.Type == gjson.String && len(value.Raw) <= short && !strings.Contains(value.Raw, `\`):
		t.text(name.Raw + ": " + value.Raw)
	default:
		t.text(value.Str)
	}
}

// file takes large pieces that end with a line, as a secret can have several.
func (t *tally) file(r io.ReaderAt, size int64) error {
	buf := make([]byte, min(size, 8<<20))
	for at := int64(0); at < size; {
		n, err := r.ReadAt(buf[:min(int64(len(buf)), size-at)], at)
		if err != nil {
			return err
		}
		text := string(buf[:n])
		if end := strings.LastIndexByte(text, '\n'); end >= 0 && at+int64(n) < size {
			text = text[:end+1]
		}
		t.text(text)
		at += int64(len(text))
	}
	return nil
}

func (t *tally) text(text string) {
	for _, secret := range redact.Find(text) {
		if t.seen[secret.Text] || isOverwritten(secret.Text) {
			continue
		}
		t.seen[strings.Clone(secret.Text)] = true
		i := slices.IndexFunc(t.findings, func(f Finding) bool { return f.Kind == secret.Kind })
		if i < 0 {
			t.here.Kind = secret.Kind
			i, t.findings = len(t.findings), append(t.findings, t.here)
		}
		t.findings[i].Count++
	}
}

func isOverwritten(text string) bool { return strings.Trim(text, "*1") == "" }
