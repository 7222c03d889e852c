package recall

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
)

func (w world) show(r Request) Excerpt {
	w.Helper()
	x, err := Show(w.Context(), w.store, w.claude, r)
	w.must(err)
	return x
}

func texts(x Excerpt) string {
	var b strings.Builder
	for _, e := range x.Entries {
		if e.Target {
			b.WriteString(">")
		}
		b.WriteString(e.Text + ";")
	}
	return b.String()
}

func TestShowLiveAndArchived(t *testing.T) {
	w := newWorld(t)
	parent := fake.New(first)
	inherited := parent.User("from the parent")
	parent.Agent("Done.")
	size := parent.Len()
	parent.Compact(fake.Vague)

	s := fake.New(second)
	s.Write(parent.Bytes()[size:])
	s.Parent = parent.Parent
	s.User("one")
	s.Add("progress", nil)
	own := s.Agent("two " + secret())
	s.Queue("enqueue", "three")
	typed := s.Len()
	s.Queue("remove", "")
	s.Agent("four")
	sub := s.Subagent("a1")
	task := sub.User("a task")

	check := func(when string) {
		for address, want := range map[string]string{
			second[:8] + ":" + own[:8]:                 "one;>two [redacted github token];three;",
			second + ":" + own:                         "one;>two [redacted github token];three;",
			fmt.Sprintf("(%s:@%d)", second[:8], typed): "two [redacted github token];>three;four;",
			second[:8] + ":" + task[:8]:                ">a task;",
			second[:8] + ":" + inherited[:8]:           ">from the parent;Done.;",
		} {
			if got := texts(w.show(Request{Address: address, Context: 1, Page: 1})); got != want {
				t.Errorf("%s, %s: got %q, want %q", when, address, got, want)
			}
		}
	}
	for _, file := range []*fake.Transcript{parent, s, sub} {
		file.Save(t, w.claude)
	}
	check("live")
	w.archive(parent)
	w.archive(s)
	w.must(os.RemoveAll(w.claude))
	check("archived")
}

func TestShowAnOlderGeneration(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	lost := s.User("lost")
	w.archive(s)
	s.Reset()
	s.User("rewritten")
	w.archive(s)
	if got := texts(w.show(Request{Address: first + ":" + lost})); got != ">lost;" {
		t.Errorf("got %q", got)
	}
}

func TestALongMessageIsReadableWhole(t *testing.T) {
	w := newWorld(t)
	var b strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&b, "line %d é\n…\n", i)
	}
	want := b.String() + "the end"
	s := fake.New(first)
	before := s.Agent("before")
	long := s.User("<ide_opened_file>a.go</ide_opened_file>" + want)
	s.Save(t, w.claude)
	address := first + ":" + long
	if x := w.show(Request{Address: address}); x.Entries[0].Text != want {
		t.Errorf("whole: %d bytes of %d", len(x.Entries[0].Text), len(want))
	}
	b.Reset()
	pages := w.show(Request{Address: address, Page: 1}).Pages
	for page := 1; page <= pages; page++ {
		text := w.show(Request{Address: address, Page: page}).Entries[0].Text
		if b.WriteString(text); len(text) > pageSize {
			t.Fatalf("page %d has %d bytes", page, len(text))
		}
	}
	if b.String() != want {
		t.Errorf("in pages: %d bytes of %d", b.Len(), len(want))
	}
	if _, err := Show(t.Context(), w.store, w.claude, Request{Address: address, Page: pages + 1}); err == nil {
		t.Error("no error past the last page")
	}
	if e := w.show(Request{Address: first + ":" + before, Context: 1}).Entries[1]; !e.Cut || len(e.Text) > neighbourSize+len("…") {
		t.Errorf("as a neighbour: %d bytes", len(e.Text))
	}
}

func TestShowMarksARewoundRecord(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	before := s.Turn("Start")
	taken := s.User("Use postgres")
	s.Agent("Done.")
	s.Parent = before
	s.User("Use sqlite")
	s.Save(t, w.claude)
	for i, e := range w.show(Request{Address: first + ":" + taken, Context: 2}).Entries {
		if e.Rewound != (i == 2 || i == 3) {
			t.Errorf("entry %d: %+v", i, e)
		}
	}
}

func TestShowErrors(t *testing.T) {
	w := newWorld(t)
	s, twin, forgotten := fake.New(first), fake.New(first[:8]+"-twin"), fake.New(second)
	for _, uuid := range []string{"abcdef01-1", "abcdef01-2", "u10", "u1", "u11"} {
		s.Add("user", fake.Message(uuid).With("uuid", uuid))
	}
	twin.Add("user", fake.Message("twin").With("uuid", "abcdef01-1b"))
	forgotten.User("walrus")
	for _, file := range []*fake.Transcript{s, twin, forgotten} {
		file.Save(t, w.claude)
	}
	w.must(archive.Forget(t.Context(), w.store, second))
	for address, want := range map[string]error{
		first + ":abcdef01":             archive.ErrAmbiguous,
		first[:8] + ":abcdef01-":        archive.ErrAmbiguous,
		first[:8] + ":abcdef01-2":       nil,
		first + ":u1":                   nil,
		first + ":ffff":                 ErrNoRecord,
		first + ":@7":                   ErrNoRecord,
		"../../x:abc":                   ErrNoRecord,
		second + ":" + forgotten.Parent: ErrNoRecord,
		first:                           ErrAddress,
		first + ":@-1":                  ErrAddress,
	} {
		if _, err := Show(t.Context(), w.store, w.claude, Request{Address: address}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
}

func TestShowKeepsTheIndentOfAnOutput(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.Bash("git status --short", "\n M a.go\n M b.go\n")
	target := s.Agent("Two files.")
	s.Bash("cat -n a.go", strings.Repeat("     1\tpackage a\n", 100))
	s.Save(t, w.claude)
	got := texts(w.show(Request{Address: first + ":" + target, Context: 2, Page: 1}))
	if !strings.Contains(got, "; M a.go\n M b.go;>Two files.;cat -n a.go;     1\tpackage a\n") {
		t.Errorf("got %q", got)
	}
}
