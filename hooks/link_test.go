package hooks

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/links"
)

func TestTheTerminalOffersALink(t *testing.T) {
	r := newRig(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	point := func(dir, remote string) {
		check(r.env.Store.WriteCache(filepath.Join(dir, ".git", "config"), []byte("[remote \"origin\"]\n\turl = "+remote+"\n")))
	}
	begin := func(session, dir, source string) (told, shown string) {
		next := r.next(session)
		next.Cwd = dir
		out := next.begin(source)
		return gjson.Get(out, "hookSpecificOutput.additionalContext").Str, gjson.Get(out, "systemMessage").Str
	}
	first, clone := transcript.Project(t.TempDir()), transcript.Project(t.TempDir())
	point(first, "https://example.com/dev/shop.git")
	point(clone, "git@example.com:dev/shop")
	r.Cwd = first
	r.noted(notes.Note{Text: "Prices are in cents"})

	told, shown := begin("s2", clone, "startup")
	r.expect(shown, "same remote as "+first, "`carryover link`")
	r.expect(told, "!cents", "!link")
	_, shown = begin("s2", clone, "startup") // a second registration of the hook
	r.expect(shown, "!link")
	told, shown = begin("s3", first, "startup")
	r.expect(told+shown, "cents", "!link")

	check(links.Confirm(r.env.Store, clone))
	told, shown = begin("s4", clone, "startup")
	r.expect(told+shown, "cents", "!link")

	point(clone, "https://example.com/stranger/shop")
	_, shown = begin("s5", clone, "resume")
	r.expect(shown, "remote is now example.com/stranger/shop")
}
