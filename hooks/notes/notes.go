// Package notes keeps lasting facts about projects and their folders.
//
// A note comes from a person, from an agent's reply or from one of Claude
// Code's auto-memory files. The first two are entries in a project's log, which
// only grows until the user erases something. The third kind follows its file:
// Reconcile reads the disk, and makes of each file a note or a pending item.
//
// A project is named by its path, as transcript.Project gives it. Paths that
// package links has made one project have one log between them.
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

	"github.com/carryover/carryover/digest"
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
	// ErrUsersAlone refuses a note of the agent's that would hold a call or be global.
	ErrUsersAlone = errors.New("only the user's notes can hold a call or be global")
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

	Kind   Kind   `json:"kind,omitempty"`
	Moment Moment `json:"moment,omitempty"`
	// Quote is a lesson's verified words, or the output that OnError waits for.
	Quote  string    `json:"quote,omitempty"`
	Record string    `json:"record,omitempty"` // the address of the record that holds the quote
	Said   time.Time `json:"said,omitzero"`    // that record's time
	Hold   bool      `json:"hold,omitempty"`   // it stops the first call of a window that it is about
	Global bool      `json:"global,omitempty"` // it is for every project, and Project is empty
}

// Add records a note durably and tells the observer. It sets ID and Time. If
// the project has that note already, Add returns it, and added is false. Only a
// pin can replace a pin.
func Add(c capture.Capturer, n Note) (_ Note, added bool, err error) {
	if err := n.prepare(c); err != nil {
		return n, false, err
	}
	b, err := openCached(c.Store, n.log(c.Store))
	if errors.Is(err, store.ErrNewer) { // a damaged entry costs only itself
		return n, false, err
	}
	b.adopt(&n)
	current := b.current()
	if old, ok := current[n.Replaces]; !ok && n.Replaces != "" && n.Replaces != current[n.ID].Replaces {
		return n, false, fmt.Errorf("note %q in this project: %w", n.Replaces, ErrUnknown)
	} else if old.Source == Person && n.Source == Agent {
		return n, false, fmt.Errorf("note %s: %w", old.ID, ErrPin)
	}
	// The user's word on a note of the agent's is news, and so is one that
	// would go with its memory file.
	if old, ok := current[n.ID]; ok && n.Replaces == "" && (rank(old) > rank(n) || rank(old) == rank(n) && old.Hold == n.Hold) {
		return old, false, nil
	}
	if err := b.append(entry{Op: opAdd, Note: n}); err != nil {
		return n, false, err
	}
	announce(c, n)
	return n, true, nil
}

// prepare masks and checks a new note, and sets its ID and Time.
func (n *Note) prepare(c capture.Capturer) (err error) {
	if n.Moment != "" {
		if n.Moment, err = ParseMoment(string(n.Moment.within(n.Project))); err != nil {
			return err
		}
	}
	n.Text, n.Quote = clean(n.Text), clean(n.Quote)
	verb, _ := n.Moment.split()
	switch length := max(utf8.RuneCountInString(n.Text), utf8.RuneCountInString(n.Quote)); {
	case n.Text == "":
		return errors.New("the note is empty")
	case length > MaxLength:
		return fmt.Errorf("%d characters are %w, which holds %d", length, ErrTooLong, MaxLength)
	case (n.Kind != "" || n.Moment == OnError) && digest.Bare(n.Quote) == "":
		return errors.New("the text to look for is empty")
	case n.Hold && verb != verbRun && verb != verbEdit:
		return errors.New("only a note with the moment run or edit can hold a call")
	case n.Source == Agent && (n.Hold || n.Global):
		return ErrUsersAlone
	case n.Session != "" && archive.Forgotten(c.Store, n.Session):
		return fmt.Errorf("session %s was forgotten, so nothing from it is stored", n.Session)
	case n.Global:
		n.Project = ""
	case n.Project == "":
		return errors.New("the note belongs to no project")
	}
	n.Time, n.Said = c.Now().UTC(), n.Said.UTC()
	n.ID = n.idIn(n.Project)
	return nil
}

// List returns a project's current notes and the global ones, oldest first.
// With an error, it still has those that could be read.
func List(s store.Store, project string) (list []Note, err error) {
	for _, k := range logsFor(s, project) {
		b, openErr := open(s, k)
		list, err = append(list, b.notes()...), errors.Join(err, openErr)
	}
	slices.SortFunc(list, oldestFirst)
	return list, err
}

// All returns the current notes of every project.
func All(s store.Store) (list []Note, err error) {
	for _, k := range allLogs(s) {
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
	return hash(project + "\x00" + folder + "\x00" + sentence(text))[:8]
}

func sentence(text string) string { return strings.ToLower(strings.TrimRight(text, ".。 ")) }

// key names a path or a text in a file name.
func key(path string) string { return hash(path)[:16] }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func announce(c capture.Capturer, n Note) {
	observer.Notifier{Store: c.Store, Env: c.Env}.Learning(observer.Note{
		ID: n.ID, Time: n.Time, Text: n.Text, Project: n.Project, Path: n.Path, Session: n.Session, Source: string(n.Source), Replaces: n.Replaces,
		Kind: string(n.Kind), Moment: string(n.Moment), Quote: n.Quote,
	})
}

// usersFirst is the order in which notes are told: pins, rules, what an agent
// wrote and memory files, each with the newest first.
func usersFirst(a, b Note) int {
	weight := func(n Note) int {
		if n.Kind == Rule {
			return 2*rank(n) + 1
		}
		return 2 * rank(n)
	}
	return cmp.Or(cmp.Compare(weight(b), weight(a)), oldestFirst(b, a))
}

func oldestFirst(a, b Note) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }
