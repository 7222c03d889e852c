package transcript

import (
	"bytes"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

func (gemini) sessionOf(path string) string {
	if !isChat(path) { // a subagent's
		return store.Name(filepath.Base(filepath.Dir(path)))
	}
	return chatID(path)
}

func (gemini) dirOf(path string) string {
	if root := filepath.Dir(filepath.Dir(chatsOf(path))); filepath.Base(root) == geminiProjects {
		return filepath.Dir(root)
	}
	return ""
}

// geminiBundle names each file by its path from the host's folder. own is the
// session's files in chats.
func geminiBundle(chats, session string, own []File) *gathering {
	g := &gathering{Bundle: Bundle{Session: session}}
	project := filepath.Dir(chats)
	prefix := "gemini/" + geminiProjects + "/" + filepath.Base(project) + "/"
	for _, f := range own {
		g.add(prefix+geminiChats+"/"+filepath.Base(f.Path), f.Path)
	}
	g.addTree(prefix+geminiChats+"/"+session, filepath.Join(chats, session))
	g.addTree(prefix+"tool-outputs/session-"+session, filepath.Join(project, "tool-outputs", "session-"+session))
	if len(own) > 0 {
		g.Path = oneEach(own)[0].Path
		g.add(prefix+geminiRoot, filepath.Join(project, geminiRoot)) // by which the client knows the folder again
	}
	return g
}

func (c gemini) gather(path string) (Bundle, error) {
	session := c.sessionOf(path)
	g := geminiBundle(chatsOf(path), session, chatsIn(chatsOf(path), session))
	return g.Bundle, g.failed
}

func (gemini) bundles(dir string, visit func(Bundle), warn func(error)) {
	root := Folder{Gemini, dir}.Root()
	for _, project := range listOrWarn(root, warn) {
		chats := filepath.Join(root, project.Name(), geminiChats)
		if len(listOrWarn(chats, warn)) == 0 {
			continue
		}
		own := map[string][]File{}
		for _, f := range chatsIn(chats, "") {
			own[f.ID] = append(own[f.ID], f)
		}
		for session, files := range own {
			geminiBundle(chats, session, files).deliver(visit, warn)
		}
	}
}

func (gemini) role(name string) Role {
	switch path := filepath.FromSlash(name); {
	case chatsOf(path) == "":
		return Beside
	case isChat(path):
		return Own
	}
	return Subagent
}

func (gemini) place(dir, name, _ string) string {
	rest, ok := strings.CutPrefix(name, "gemini/"+geminiProjects+"/")
	if !ok || !filepath.IsLocal(filepath.FromSlash(rest)) {
		return ""
	}
	return filepath.Join(dir, geminiProjects, filepath.FromSlash(rest))
}

func (c gemini) origin(path string) (string, time.Time) {
	cwd := c.workingFolder(path)
	if cwd == "" {
		first, _ := FirstRecord(path) // then nothing tells
		cwd = first.Cwd
	}
	return cwd, plausibleTime(bare(at(headOf(path, geminiHead), "startTime")))
}

// mayBeIn cannot tell, as old versions name a project by a hash.
func (gemini) mayBeIn(string, string) bool { return true }

// boundaries finds the fixed reply, which is the line after a summary.
func (gemini) boundaries(data []byte, from int) (found []int) {
	for m := range marked(data, geminiThanksText+`"`) {
		if m.markEnd > from && !bytes.HasPrefix(m.line, []byte(`{"$`)) {
			found = append(found, m.start)
		}
	}
	return found
}

func (gemini) busyFolders(root string, since time.Time) (list []string) {
	for _, project := range entriesOf(root) {
		chats := filepath.Join(root, project.Name(), geminiChats)
		if project.IsDir() {
			list = append(list, filepath.Dir(chats), chats)
		}
		for _, entry := range entriesOf(chats) {
			if dir := filepath.Join(chats, entry.Name()); entry.IsDir() && changedSince(dir, since) {
				list = append(list, dir)
			}
		}
	}
	return list
}

func (c gemini) transcriptOf(_, path string) string {
	if !c.owns(path) {
		return ""
	}
	return path
}

func (c gemini) folderBeside(path string) string {
	return filepath.Join(chatsOf(path), c.sessionOf(path))
}
