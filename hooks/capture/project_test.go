package capture

import (
	"os"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
)

func TestCatchUp(t *testing.T) {
	c := Capturer{Store: sandbox.Store(t), ClaudeDir: t.TempDir(), Now: time.Now}
	expect := func(when string, found, captured int) {
		t.Helper()
		if got, err := c.CatchUp(t.Context(), "/home/dev/shop", Options{}); err != nil || got.Found != found || got.Captured != captured {
			t.Errorf("%s: got %+v, %v", when, got, err)
		}
	}
	shop, blog := fake.New("shop"), fake.New("blog")
	blog.Cwd = "/home/dev/blog"
	shop.User("One")
	blog.User("Two")
	path := shop.Save(t, c.ClaudeDir)
	earlier := time.Now().Add(-time.Hour)
	if err := os.Chtimes(path, earlier, earlier); err != nil {
		t.Fatal(err)
	}
	expect("without consent", 0, 0)

	for _, hooked := range []string{path, blog.Save(t, c.ClaudeDir)} {
		if err := c.Start(hooked); err != nil {
			t.Fatal(err)
		}
	}
	expect("once hooks have fired", 1, 1)
	expect("with nothing new", 0, 0)

	sub := shop.Subagent("a1")
	sub.User("Three")
	sub.Save(t, c.ClaudeDir)
	expect("while only a subagent writes", 1, 1)
}
