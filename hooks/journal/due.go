package journal

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/carryover/carryover/transcript/store"
)

// Due is a conversation with a summary whose lessons may not have been kept.
type Due struct {
	Session    string `json:"session"`
	Agent      string `json:"agent,omitempty"` // whose Transcript it is, if a subagent's
	Project    string `json:"project"`
	Transcript string `json:"transcript"`

	path string
}

// MarkDue leaves a Due for LessonsDue.
func MarkDue(s store.Store, d Due) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return s.WriteCache(s.Path("cache", "lessons-due", store.Name(d.Session+d.Agent)), data)
}

// LessonsDue returns those that are not done.
func LessonsDue(s store.Store) (list []Due, err error) {
	entries, err := os.ReadDir(s.Path("cache", "lessons-due"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		d := Due{path: s.Path("cache", "lessons-due", entry.Name())}
		if data, err := store.ReadFile(d.path, 1<<16); err == nil && json.Unmarshal(data, &d) == nil {
			list = append(list, d)
		}
	}
	return list, err
}

// Done removes the mark.
func (d Due) Done() error { return os.RemoveAll(d.path) }
