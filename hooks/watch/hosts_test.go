package watch

import (
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

func TestOtherHostsBoundariesAreCapturedAtOnce(t *testing.T) {
	r := newRig(t)
	codexDir, geminiDir := t.TempDir(), t.TempDir()
	for _, folder := range []transcript.Folder{{Host: transcript.Codex, Dir: codexDir}, {Host: transcript.Gemini, Dir: geminiDir}} {
		if err := folder.Name(r.Capturer.Store); err != nil {
			t.Fatal(err)
		}
	}
	c, g := fake.NewCodex("t1", nil), fake.NewGemini("g1")
	c.Save(t, codexDir)
	g.Save(t, geminiDir)
	r.start()
	sub := c.Subagent("t2") // which starts with a boundary
	g.Compact("Work.", g.User("a"))
	sub.Save(t, codexDir)
	g.Save(t, geminiDir)
	for id, size := range map[string]int{"t1": c.Len() + sub.Len(), "g1": g.Len() + len("/home/dev/shop")} {
		r.await(id, func() bool {
			s, _ := archive.Load(r.Capturer.Store, id)
			return s.Size == int64(size)
		})
	}
}
