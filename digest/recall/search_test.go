package recall

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/carryover/carryover/testdata/fake"
)

func TestUsersWordsComeFirst(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	user := s.User("Refunds are to be rounded down.")
	agent := s.Agent("I will see to the rounding of refunds.")
	output := s.Call("Read", fake.Fields{"file_path": "a.go"}, fake.Result{Output: "refund rounding"})
	partial := s.User("Add a refund button")
	w.index(s)
	hits := w.expect("how do we round a refund?", user, agent, partial, output)
	if h := hits[0]; h.Address != first[:8]+":"+user[:8] || h.Speaker != "user" || h.Share != 1 || h.Time.IsZero() ||
		h.Snippet != "Refunds are to be rounded down." {
		t.Errorf("first hit: %+v", h)
	}
	if hits[3].Speaker != "output" || hits[3].About != "Read" || hits[2].Share != 0.5 {
		t.Errorf("later hits: %+v", hits[2:])
	}
}

func TestRareWordsAndExactNamesCountMore(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	exact := s.User("Why is retryLimit so low in this case?")
	strewn := s.User("Limit it, and retry.")
	rare := s.User("Fix the zeppelin")
	for range 10 { // so that it keeps none of the others company
		s.Look("zoo.go")
	}
	for i := range 30 {
		s.User(fmt.Sprint("Fix the test ", i))
	}
	w.index(s)
	w.expect("retry_limit", exact, strewn)
	if hits := w.search(Query{Text: "zeppelin test", Limit: 2}); len(hits) != 2 || hits[0].Record != rare || hits[1].Snippet != "Fix the test 29" {
		t.Errorf("got %+v, want the rare word and then the latest", hits)
	}
}

func TestScopes(t *testing.T) {
	w := newWorld(t)
	shop, blog := fake.New(first), fake.New(second)
	blog.Cwd = "/home/dev/blog"
	shop.Cwd = "/home/dev/shop/.claude/worktrees/coupons"
	shop.User("a walrus")
	shop.Bash("ls", "walrus.go")
	blog.User("another walrus")
	w.archive(shop)
	w.index(blog)
	for _, c := range []struct {
		q    Query
		want int
	}{
		{Query{}, 3}, {Query{Project: "/home/dev/shop"}, 2}, {Query{Project: "/home/dev"}, 0},
	} {
		c.q.Text, c.q.Limit = "walrus", 9
		if hits := w.search(c.q); len(hits) != c.want {
			t.Errorf("%+v found %+v, want %d", c.q, hits, c.want)
		}
	}
}

func TestOurOwnOutputIsNoHit(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	said := s.User("Keep the walrus")
	s.Inject("Working state: walrus")
	s.Add("user", fake.Message("Stop hook feedback:\nwalrus"))
	for _, command := range []string{
		"carryover recall walrus", `cd x && '/my tools/carryover' show 1:2 | tail`, `sh "$ROOT/scripts/carryover" recall walrus`,
		`$(which carryover) digest`, `C:\bin\carryover.exe recall walrus`,
	} {
		s.Bash(command, "walrus")
	}
	s.Bash("cat hits.txt", Preface+"\nwalrus")
	other := s.Bash("cd carryover && git show", "walrus")
	w.index(s)
	w.expect("walrus", said, other)
}

func TestEveryKindOfTextIsFound(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("Start")
	refused := s.Reject("Bash", fake.Fields{"command": "rm -rf build"}, "leave the aardvark")
	s.Use("Write", fake.Fields{"file_path": "a.go", "content": strings.Repeat("x := 1\n", 900) + "badger" + strings.Repeat("\ny := 2", 900)})
	written := s.Parent
	s.Queue("enqueue", "mind the camel")
	typed := fmt.Sprintf("%s:@%d", first[:8], s.Len())
	s.Queue("remove", "")
	s.Compact("a dingo\n\nPlease continue the conversation from where we left off.")
	sub := s.Subagent("a1")
	task := sub.User("Find the echidna")
	w.index(s, sub)
	w.expect("aardvark", refused)
	w.expect("badger", written)
	w.expect("continued conversation")
	if h := w.expect("camel", "")[0]; h.Address != typed || h.Speaker != "user" {
		t.Errorf("typed mid-turn: %+v, want %s", h, typed)
	}
	if h := w.expect("dingo", s.Parent)[0]; h.Speaker != "summary" {
		t.Errorf("summary: %+v", h)
	}
	if h := w.expect("echidna", task)[0]; h.Speaker != "agent" || !h.Subagent {
		t.Errorf("a subagent's task is not the user's: %+v", h)
	}
}

func TestEachRecordAppearsOnce(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	kept := s.User(strings.Repeat("a walrus in every passage\n", 400))
	s.Queue("enqueue", "narwhal")
	s.Queue("remove", "")
	size := s.Len()
	lost := s.Agent("an ocelot")
	w.index(s)

	s.Truncate(size)
	s.Agent("something else entirely")
	rewritten := fake.New(first)
	rewritten.Raw(fake.Fields{"type": "summary", "summary": "this moves every offset"})
	rewritten.Write(s.Bytes())
	w.index(rewritten)

	fork := fake.New(second)
	fork.Write(s.Bytes())
	w.index(fork)

	w.expect("walrus", kept)
	w.expect("narwhal", "")
	w.expect("ocelot", lost)
}

func TestRewoundTurnsAreMarked(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	before := s.Turn("Start")
	taken := s.User("Use postgres")
	s.Agent("Done.")
	w.index(s)
	s.Parent = before
	current := s.User("Keep sqlite, and stay away from postgres until the spring")
	w.index(s)
	if hits := w.expect("postgres", current, taken); hits[0].Rewound || !hits[1].Rewound {
		t.Errorf("got %+v", hits)
	}
}

func TestSecretsAreNeitherShownNorSearchable(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	said := s.User("deploy with \x1b[31m" + secret() + strings.Repeat(" 日本語", 200))
	w.index(s)
	if got := w.expect("deploy", said)[0].Snippet; !strings.HasPrefix(got, "deploy with [redacted") || !utf8.ValidString(got) || len(got) > talkSnippet+10 {
		t.Errorf("snippet %q", got)
	}
	w.expect(secret())
}

func TestNotes(t *testing.T) {
	w := newWorld(t)
	q := Query{Text: "walrus tusks", Limit: 5, Notes: []Note{{ID: "n1", Text: "A walrus has tusks; " + secret()}, {ID: "n2", Text: "Unrelated"}}}
	if hits := w.search(q); len(hits) != 1 || hits[0].Address != "note:n1" || hits[0].Speaker != "note" || strings.Contains(hits[0].Snippet, secret()) {
		t.Errorf("with no index: %+v", hits)
	}
	s := fake.New(first)
	better, worse := s.User("walrus tusks"), s.Agent("a walrus")
	w.index(s)
	if hits := w.search(q); len(hits) != 3 || hits[0].Record != better || hits[1].Record != worse || hits[2].Address != "note:n1" {
		t.Errorf("with an index: %+v", hits)
	}
}

func TestAnOldRareWordIsFoundAmongCommonOnes(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	old := s.User("build the zeppelin test")
	for i := range 4000 {
		s.User(fmt.Sprint("build test ", i))
	}
	w.index(s)
	if hits := w.search(Query{Text: "build test zeppelin", Limit: 1, candidates: 2000}); len(hits) != 1 || hits[0].Record != old || hits[0].Share != 1 {
		t.Errorf("got %+v", hits)
	}
}

func TestACommonWordIsFoundInEveryProject(t *testing.T) {
	w := newWorld(t)
	small, large := fake.New(first), fake.New(second)
	small.User("build")
	w.index(small)
	large.Cwd = "/home/dev/blog"
	for i := range 2100 {
		large.Agent(fmt.Sprint("build ", i))
	}
	w.index(large)
	if hits := w.search(Query{Text: "build", Limit: 1, candidates: 2000}); len(hits) != 1 || hits[0].Session != first {
		t.Errorf("got %+v", hits)
	}
}

func TestReadingLeavesNoTrace(t *testing.T) {
	w := newWorld(t)
	w.expect("walrus")
	if _, err := os.Stat(w.store.Path("index")); err == nil {
		t.Error("a search made an index")
	}
	s := fake.New(first)
	s.User("walrus")
	w.index(s)
	before, err := os.Stat(w.store.Path("index"))
	w.must(errors.Join(err, os.Chmod(w.store.Path("index", "index.db"), 0o400)))
	w.expect("walrus", s.Parent)
	if after, err := os.Stat(w.store.Path("index")); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("the index's folder changed: %v", err)
	}

	x, err := Open(w.store)
	w.must(err)
	defer x.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := x.Search(ended, Query{Text: "walrus", Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("after its context ended: %v", err)
	}
	if _, err := x.Search(t.Context(), Query{Text: `"*"`, Limit: 1}); !errors.Is(err, ErrNoWords) {
		t.Errorf("without words: %v", err)
	}
}
