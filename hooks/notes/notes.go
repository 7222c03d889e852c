// Package notes keeps lasting facts about projects and their folders.
//
// A note comes from a person, from an agent's reply or from one of Claude
// Code's auto-memory files. The first two are entries in a project's log, which
// only grows until the user erases something. The third kind follows its file:
// Reconcile reads the disk, and makes of each file a note or a pending item.
//
// A project is named by its path, as transcript.Project gives it.
package notes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// MaxLength is the limit of a note's text, in characters.
const MaxLength = 500

// The errors that callers tell apart.
var (
	ErrUnknown = errors.New("no such id")
	ErrTooLong = errors.New("too long for a note")
)

// Source says who a note rests on.
type Source string

// The sources.
const (
	Person Source = "person"
	Agent  Source = "agent"
	Memory Source = "memory"
)

// Note is a lasting fact. Its text is masked, and on one line.
type Note struct {
	ID       string    `json:"id"`
	Text     string    `json:"text"`
	Project  string    `json:"project"`
	Path     string    `json:"path,omitempty"` // a folder as Folder spells it; empty for the whole project
	Source   Source    `json:"source"`
	Session  string    `json:"session,omitempty"`
	Time     time.Time `json:"time"`
	Replaces string    `json:"replaces,omitempty"`
	File     string    `json:"file,omitempty"` // the memory file that it follows
}

// Line returns the note as a model is shown it, with its folder and source.
func (n Note) Line() string {
	label := "from the agent, unverified"
	switch n.Source {
	case Person:
		label = "from the user"
	case Memory:
		label = "from the agent's memory file, unverified"
	}
	if n.Path != "" {
		label += "; about " + clean(n.Path) + "/"
	}
	return redact.Inert("[" + label + "] " + n.Text)
}

// Add records a note durably and tells the observer. It sets ID and Time. If
// the project has that note already, Add returns it, and added is false.
func Add(c capture.Capturer, n Note) (_ Note, added bool, err error) {
	n.Text = clean(n.Text)
	switch length := utf8.RuneCountInString(n.Text); {
	case length == 0:
		return n, false, errors.New("the note is empty")
	case length > MaxLength:
		return n, false, fmt.Errorf("%d characters are %w, which holds %d", length, ErrTooLong, MaxLength)
	case n.Session != "" && archive.Forgotten(c.Store, n.Session):
		return n, false, fmt.Errorf("session %s was forgotten, so nothing from it is stored", n.Session)
	case n.Project == "":
		return n, false, errors.New("the note belongs to no project")
	}
	n.ID, n.Time = noteID(n.Project, n.Path, n.Text), c.Now().UTC()
	b, err := open(c.Store, key(n.Project))
	if errors.Is(err, store.ErrNewer) { // a damaged entry costs only itself
		return n, false, err
	}
	current := b.notes()
	if n.Replaces != "" && !slices.ContainsFunc(current, func(old Note) bool { return old.ID == n.Replaces }) {
		return n, false, fmt.Errorf("note %q in this project: %w", n.Replaces, ErrUnknown)
	}
	// The user's word on a note of the agent's is news, and so is one that
	// would go with its memory file.
	if i := slices.IndexFunc(current, func(old Note) bool { return old.ID == n.ID }); i >= 0 && n.Replaces == "" && rank(current[i]) >= rank(n) {
		return current[i], false, nil
	}
	if err := b.append(entry{Op: opAdd, Note: n}); err != nil {
		return n, false, err
	}
	announce(c, n)
	return n, true, nil
}

// List returns a project's current notes, oldest first. With an error, it still
// has those that could be read.
func List(s store.Store, project string) ([]Note, error) {
	b, err := open(s, key(project))
	return b.notes(), err
}

// All returns the current notes of every project.
func All(s store.Store) (list []Note, err error) {
	for _, k := range keys(s) {
		b, openErr := open(s, k)
		list, err = append(list, b.notes()...), errors.Join(err, openErr)
	}
	return list, err
}

// About reports whether the note is on that folder or on one above it, other
// than the whole project. The folder is spelled as Folder spells it.
func (n Note) About(folder string) bool {
	return n.Path != "" && strings.HasPrefix(path.Clean(folder)+"/", n.Path+"/")
}

// rank orders the sources of one text: the highest is the one shown.
func rank(n Note) int { return slices.Index([]Source{Memory, Agent, Person}, n.Source) }

// clean masks a text and puts it on one line.
func clean(text string) string {
	return strings.Join(strings.Fields(redact.Clean(text)), " ")
}

// Fit returns a text as a note would hold it, cut to limit characters.
func Fit(text string, limit int) string {
	runes := []rune(clean(text))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// noteID depends on the content alone, so that duplicates merge, even those
// made on two machines. Case and a final full stop make no difference.
func noteID(project, folder, text string) string {
	return hash(project + "\x00" + folder + "\x00" + strings.ToLower(strings.TrimRight(text, ".。 ")))[:8]
}

// key names a project or a folder in a file name.
func key(path string) string { return hash(path)[:16] }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func announce(c capture.Capturer, n Note) {
	observer.Notifier{Store: c.Store, Env: c.Env}.Learning(observer.Note{
		ID: n.ID, Time: n.Time, Text: n.Text, Project: n.Project, Path: n.Path, Session: n.Session, Source: string(n.Source), Replaces: n.Replaces,
	})
}

func oldestFirst(a, b Note) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }
