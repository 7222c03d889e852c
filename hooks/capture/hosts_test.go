package capture_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func (w *world) name(host transcript.Host) transcript.Folder {
	folder := transcript.Folder{Host: host, Dir: w.t.TempDir()}
	w.must(folder.Name(w.Store))
	return folder
}

// restore puts a session back as the command does.
func (w *world) restore(id string, folder transcript.Folder) error {
	s, err := archive.Load(w.Store, id)
	w.must(err)
	own, _ := s.Transcript()
	path := folder.Place(own.Name, s.Source)
	w.must(own.Newest().Restore(store.Disk{}, path))
	_, err = s.RestoreRest(w.Store, folder, path)
	return err
}

func (w *world) hasFiles(want map[string][]byte) {
	w.t.Helper()
	for path, content := range want {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, content) {
			w.t.Errorf("%s has %d bytes, and not %d: %v", path, len(got), len(content), err)
		}
	}
}

func TestOnlyNamedHostsAreArchived(t *testing.T) {
	w := acceptedWorld(t)
	folder := transcript.Folder{Host: transcript.Codex, Dir: t.TempDir()}
	path := fake.NewCodex("t1", nil).Save(t, folder.Dir)
	w.must(w.End(t.Context(), path, ""))
	_, err := w.Update(t.Context(), []string{path}, capture.Options{})
	w.must(err)
	w.sweep()
	w.holds()
	w.must(folder.Name(w.Store))
	w.must(w.End(t.Context(), path, ""))
	w.holds("t1")

	fake.NewGemini("g1").Save(t, w.name(transcript.Gemini).Dir)
	_, err = w.CatchUp(t.Context(), filepath.FromSlash("/home/dev/shop"), capture.Options{})
	w.must(err)
	w.holds("g1", "t1")
}

func TestExcludedFoldersOfOtherHosts(t *testing.T) {
	w := acceptedWorld(t)
	w.write(w.Store.ConfigPath(), "archive:\n  exclude: [/home/dev/shop]\n")
	codex, gemini := w.name(transcript.Codex), w.name(transcript.Gemini)
	fake.NewCodex("t1", nil).Save(t, codex.Dir)
	fake.NewCodex("t2", fake.Fields{"cwd": "/home/dev/blog"}).Save(t, codex.Dir)
	fake.NewGemini("g1").Save(t, gemini.Dir)
	w.write(filepath.Join(gemini.Dir, "tmp", "5ca1ab1e", "chats", "session-1-g2.json"), string(fake.NewGemini("g2").Document())) // it names no folder
	w.sweep()
	w.holds("t2")
}

func TestACodexForkComesBackWithItsBases(t *testing.T) {
	w := acceptedWorld(t)
	folder := w.name(transcript.Codex)
	first := fake.NewCodex("t1", nil)
	for i := range 30 { // over several frames
		first.Shell("make", strings.Repeat(fmt.Sprint(i, " "), 20_000), 0)
	}
	first.Compact("")
	second := first.Rollback("t3")
	fork := second.Fork("t4")
	files := map[string][]byte{}
	for _, c := range []*fake.Codex{first, first.Subagent("t2"), second, fork} {
		files[c.Save(t, folder.Dir)] = c.Bytes()
	}
	path := first.Save(t, folder.Dir)
	w.must(os.Remove(path))
	packed := w.write(filepath.Join(folder.Dir, "archived_sessions", filepath.Base(path)+".zst"), string(zstd.EncodeTo(nil, first.Bytes())))
	w.sweep()
	w.holds("t1", "t4")
	s, err := archive.Load(w.Store, "t1")
	w.must(err)
	base, _ := s.File("codex/sessions/" + filepath.Base(path))
	if own, _ := s.Transcript(); s.Host() != transcript.Codex || s.Cwd != "/home/dev/shop" || !strings.HasSuffix(own.Name, "t1_t3.jsonl") ||
		len(base.Newest().Boundaries) != 1 || !slices.ContainsFunc(s.Files, archive.File.IsSubagent) {
		t.Errorf("the archive has %+v", s)
	}

	w.must(os.Remove(packed))
	first.Save(t, folder.Dir)
	if summary := w.sweep(); summary.Bytes != 0 || len(w.warnings) > 0 {
		t.Errorf("unpacking a file cost %+v: %q", summary, w.warnings)
	}
	w.must(os.RemoveAll(folder.Dir))
	w.must(w.restore("t4", folder))
	w.hasFiles(files)

	w.must(os.RemoveAll(folder.Dir))
	w.must(w.Forget(t.Context(), "t1"))
	if err := w.restore("t4", folder); err == nil || !strings.Contains(err.Error(), "t3.jsonl") {
		t.Errorf("without its base: %v", err)
	}
}

func TestAGeminiSessionComesBackWhole(t *testing.T) {
	w := newWorld(t)
	folder := w.name(transcript.Gemini)
	g := fake.NewGemini("0123456789")
	g.Compact("Work.", g.User("a"))
	path, sub := g.Save(t, folder.Dir), g.Subagent("a1")
	stub, project := fake.NewGemini(g.Session), filepath.Dir(filepath.Dir(path))
	stubPath := w.write(strings.Replace(path, "09-00", "08-00", 1), stub.String())
	files := map[string][]byte{
		path: g.Bytes(), sub.Save(t, folder.Dir): sub.Bytes(), stubPath: stub.Bytes(), filepath.Join(project, ".project_root"): []byte("/home/dev/shop"),
		w.write(filepath.Join(project, "tool-outputs", "session-"+g.Session, "1.txt"), "much"): []byte("much"),
	}
	fake.NewGemini("unhooked").Save(t, folder.Dir)
	w.must(w.Start(stubPath))
	w.sweep()
	w.holds(g.Session)
	if s, _ := archive.Load(w.Store, g.Session); s.Source != path || len(s.Files[0].Newest().Boundaries) != 1 || s.Cwd != "/home/dev/shop" || s.Started.IsZero() {
		t.Errorf("the archive has %+v", s)
	}
	w.must(os.RemoveAll(folder.Dir))
	w.must(w.restore(g.Session, folder))
	w.hasFiles(files)
}
