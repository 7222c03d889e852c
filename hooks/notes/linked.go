package notes

import (
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// logFolders names the folders that are read as one log, one for each path of a
// project. The first takes new entries.
type logFolders []string

func foldersOf(paths ...string) (log logFolders) {
	for _, path := range paths {
		log = append(log, key(path))
	}
	return log
}

// logOf is the one step from a project to what is kept for it.
func logOf(s store.Store, project string) logFolders {
	if project == "" {
		return foldersOf("")
	}
	return foldersOf(links.Of(s, project)...)
}

// globalLog returns the log of the notes for every project.
func globalLog() logFolders { return foldersOf("*") }

// logsFor returns the logs whose notes a project's sessions are told.
func logsFor(s store.Store, project string) []logFolders {
	return []logFolders{logOf(s, project), globalLog()}
}

func (n Note) log(s store.Store) logFolders {
	if n.Global {
		return globalLog()
	}
	return logOf(s, n.Project)
}

// allLogs lists the projects that have entries or a mirror, each once.
func allLogs(s store.Store) (logs []logFolders) {
	seen := map[string]bool{}
	add := func(log logFolders) {
		logs = append(logs, log)
		for _, folder := range log {
			seen[folder] = true
		}
	}
	for _, group := range links.Groups(s) {
		add(foldersOf(group...))
	}
	for _, dir := range []string{s.Path("notes"), mirrorDir(s)} {
		entries, _ := os.ReadDir(dir) // no folder, no projects
		for _, e := range entries {
			if k, _, _ := strings.Cut(e.Name(), "-"); len(k) == len(key("")) && k[0] != '.' && !seen[k] {
				add(logFolders{k})
			}
		}
	}
	slices.SortFunc(logs, slices.Compare)
	return logs
}

// idIn returns the id that the note has, or would have, under a path.
func (n Note) idIn(project string) string {
	switch {
	case n.Kind != "":
		return noteID(project, "\x00"+string(n.Moment), digest.Bare(n.Quote))
	case n.Moment.isAlways():
		return noteID(project, n.Path, n.Text)
	}
	return noteID(project, n.Path+"\x00"+string(n.Moment)+"\x00"+digest.Bare(n.Quote), n.Text)
}

// twins gives notes that were made alike under linked paths the id of the first.
// It has only the ids that differ from that.
func (b *book) twins() map[string]string {
	if len(b.log) == 1 {
		return nil
	}
	first, twins := map[string]string{}, map[string]string{}
	for _, e := range b.entries {
		if e.Op != opAdd || b.forgotten(e.Session) {
			continue
		}
		if content := e.idIn(""); first[content] == "" {
			first[content] = e.ID
		} else if first[content] != e.ID {
			twins[e.ID] = first[content]
		}
	}
	return twins
}

// adopt gives a new note the id under which a linked path has it already.
func (b *book) adopt(n *Note) {
	if len(b.log) == 1 {
		return
	}
	content := n.idIn("")
	if i := slices.IndexFunc(b.entries, func(e entry) bool { return e.Op == opAdd && e.Moment == n.Moment && e.idIn("") == content }); i >= 0 {
		n.ID = b.entries[i].ID
	}
}
