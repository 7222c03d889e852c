package transcript

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// gemini is Gemini CLI. It keeps tmp/PROJECT/chats/session-TIME-SHORT.jsonl,
// where SHORT is the start of the id, and subagents in chats/ID. Older versions
// wrote .json, which a resume copies to .jsonl. A resume can also leave a stub
// with the same id and no conversation.
type gemini struct{}

const (
	geminiProjects = "tmp"
	geminiChats    = "chats"
	geminiRoot     = ".project_root"
	geminiHead     = 1 << 10 // holds a header's id and time
	geminiShortID  = 8
)

func (gemini) facts() facts {
	return facts{
		name: "gemini", product: "Gemini CLI", folder: ".gemini", variable: "GEMINI_CLI_HOME", movesHome: true,
		root: geminiProjects, resume: []string{"gemini", "--resume"}, purpose: "description", workdir: "dir_path", recordStarts: []string{`{"$set":`},
		instructions: []string{"GEMINI.md", "AGENTS.md"},
	}
}

// chatName returns the name of a transcript without its extension.
func chatName(path string) (string, bool) {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(filepath.Base(path), ext), ext == extension || ext == ".json"
}

func isChat(path string) bool {
	name, ok := chatName(path)
	return ok && strings.HasPrefix(name, "session-")
}

// chatsOf returns the folder of chats that has a session's or a subagent's transcript, or "".
func chatsOf(path string) string {
	dir := filepath.Dir(path)
	if _, ok := chatName(path); ok && !isChat(path) {
		dir = filepath.Dir(dir)
	} else if !ok {
		return ""
	}
	if filepath.Base(dir) != geminiChats {
		return ""
	}
	return dir
}

func (gemini) owns(path string) bool { return chatsOf(path) != "" }

// chatID returns the id, safe as a file name, of the session that a file holds.
// Without a readable header, the file's name stands in.
func chatID(path string) string {
	name, _ := chatName(path)
	return store.Name(cmp.Or(field(at(headOf(path, geminiHead), "sessionId")), name))
}

// chatsIn lists the files of one session in a folder of chats, or for no session those of all.
func chatsIn(chats, session string) (list []File) {
	for _, entry := range entriesOf(chats) {
		path := filepath.Join(chats, entry.Name())
		if name, _ := chatName(path); !isChat(path) || name != session && !strings.HasSuffix(name, session[:min(len(session), geminiShortID)]) {
			continue
		}
		if id := chatID(path); session == "" || id == session {
			if f, ok := Gemini.stat(path, id); ok {
				list = append(list, f)
			}
		}
	}
	return list
}

func chatFolders(dir string) (list []string) {
	for _, project := range entriesOf(filepath.Join(dir, geminiProjects)) {
		list = append(list, filepath.Join(dir, geminiProjects, project.Name(), geminiChats))
	}
	return list
}

// oneEach returns for each session the latest of its files that is no stub.
func oneEach(files []File) (list []File) {
	places := map[string]int{}
	for _, f := range newestFirst(files) {
		if i, met := places[f.ID]; !met {
			places[f.ID], list = len(list), append(list, f)
		} else if f.Path == list[i].Path+"l" || isStub(list[i].Path) && !isStub(f.Path) {
			list[i] = f
		}
	}
	return list
}

func isStub(path string) bool {
	_, err := FirstRecord(path)
	return err != nil
}

func (c gemini) sessions(dir string) []File { return c.find(dir, "") }

func (gemini) find(dir, session string) []File {
	var all []File
	for _, chats := range chatFolders(dir) {
		all = append(all, chatsIn(chats, session)...)
	}
	return oneEach(all)
}

func (gemini) current(path string) string {
	if isChat(path) && isStub(path) {
		others := slices.DeleteFunc(chatsIn(filepath.Dir(path), chatID(path)), func(f File) bool { return isStub(f.Path) })
		if len(others) > 0 {
			return oneEach(others)[0].Path
		}
	}
	return path
}

func (gemini) subagents(sessionPath string) (list []File) {
	dir := filepath.Join(filepath.Dir(sessionPath), chatID(sessionPath))
	for _, entry := range entriesOf(dir) {
		if id, ok := chatName(entry.Name()); ok {
			if f, ok := Gemini.stat(filepath.Join(dir, entry.Name()), id); ok {
				list = append(list, f)
			}
		}
	}
	return list
}

func (gemini) parent(context.Context, string) (File, bool) { return File{}, false }

func (gemini) workingFolder(path string) string {
	if chatsOf(path) == "" {
		return ""
	}
	root, _ := store.ReadFile(filepath.Join(filepath.Dir(chatsOf(path)), geminiRoot), 1<<16) // old versions have none
	return strings.TrimSpace(string(root))
}
