package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/carryover/carryover/testdata/fake"
)

func geminiSample() *fake.Gemini {
	g := fake.NewGemini("0123456789")
	g.User("go on")
	g.Shell("make test", "Exit Code: 9\nFAIL", 2)
	kept := g.User("use tabs", "a &lt;note&gt;")
	g.Edit("a.go")
	g.Agent("Done.")
	g.User("go on")
	g.Compact("<state_snapshot>Work was done.</state_snapshot>", kept)
	g.Call("run_shell_command", fake.Fields{"command": "ls"}, "success", "Output: (empty)\n\n<hook_context>a digest</hook_context>")
	g.Agent("Done.")
	g.User("Stop hook feedback: a nudge")
	g.User("go on")
	return g
}

func TestGeminisEditsAreFolded(t *testing.T) {
	records, counts := checkStory(t, geminiSample().Bytes(),
		"user: go on", `make test → "Exit Code: 9\nFAIL" exit 2`, "user: use tabs", "hook: a <note>", `/home/dev/shop/a.go → ""`, "agent: Done.", "user: go on",
		"boundary keeps: use tabs go on", "summary: Work was done.", `ls → "" exit 0`, "hook: a digest", "agent: Done.", "hook: a nudge", "user: go on")
	// Each of three calls stands twice more; then the fixed reply, and a tail of five.
	if r := records[len(records)-1]; counts.Replayed != 3*2+1+5 || r.Session != "0123456789" || r.Cwd != "/home/dev/shop" {
		t.Errorf("%d were replayed, and the last is %+v", counts.Replayed, r)
	}
}

func TestGeminisCompactionIsKnownByItsShape(t *testing.T) {
	for summary, want := range map[string][]string{"Plain words.": {"boundary keeps: b", "summary: Plain words."}, "": nil} {
		g := fake.NewGemini("g1")
		g.User("a")
		kept := g.User("b")
		g.Agent("Done.")
		tail := g.Len()
		g.Compact(summary, kept)
		g.User("b")
		checkStory(t, g.Bytes(), slices.Concat([]string{"user: a", "user: b", "agent: Done."}, want, []string{"user: b"})...)
		if summary != "" {
			checkStory(t, g.Bytes()[tail:], "boundary keeps: ", "summary: Plain words.", "user: b")
		}
	}
}

func TestOnlyTypedWordsAreGeminisUsers(t *testing.T) {
	type f = fake.Fields
	g := fake.NewGemini("g1")
	message := func(typed string, texts ...string) {
		var content []f
		for _, text := range texts {
			content = append(content, f{"text": text})
		}
		g.Message("user", f{"content": content, "displayContent": typed})
	}
	message("", "read @a.md", "\n--- Content from referenced files ---", "Never commit.")
	message("/review cart", "You are a reviewer.")
	message("/review cart", "You are a reviewer.")
	message("/review cart", "Another hook's objection.")
	message("", "System: Potential loop detected.")
	message("", "A third hook's objection.", "<hook_context>x</hook_context>")
	g.Raw(f{"$rewindTo": g.User("taken back")})
	g.Call("ask_user", f{"questions": []f{{"question": "Which?"}}}, "success", `{"answers":{"0":"SQLite"}}`)
	g.Call("run_shell_command", f{"command": "rm"}, "cancelled", "User denied execution.")
	g.Call("run_shell_command", f{"command": "seq"}, "success", "Output too large. For full output see: /t/1.txt\nOutput: 1")
	checkStory(t, g.Bytes(), "user: read @a.md", "command /review: cart", "command /review: cart", "hook: x", "answer Which?: SQLite",
		` → "{\"answers\":{\"0\":\"SQLite\"}}"`, `rm → "User denied execution." unfinished`, `seq → "1" exit 0 in /t/1.txt`)
}

func TestGeminisOlderDocument(t *testing.T) {
	g := fake.NewGemini("g1")
	checkStory(t, g.Document())
	first := g.User(`a "[x]", {y}`)
	g.Shell("make", "FAIL", 2)
	var c Cursor
	var records []Record
	for _, prompt := range []string{"b", "c"} { // each time the whole file is written anew
		g.User(prompt)
		if err := c.Follow(t.Context(), bytes.NewReader(g.Document()), int64(len(g.Document())), collect(&records)); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{`user: a "[x]", {y}`, `make → "FAIL" exit 2`, "user: b", "user: c"}
	if got := story(records); !slices.Equal(got, want) || records[len(records)-1].Title != "A title" {
		t.Errorf("got %q, and last %+v", got, records[len(records)-1])
	}
	document := g.Document()
	records, _ = checkStory(t, document, want...)
	b := records[slices.IndexFunc(records, func(r Record) bool { return said([]Record{r}) == "b" })]
	checkStory(t, document[b.Offset:], want[2:]...)
	checkStory(t, append([]byte("\ufeff"), bytes.ReplaceAll(document, []byte("\n"), []byte("\r\n"))...), want...)
	var members map[string]json.RawMessage
	if err := json.Unmarshal(document, &members); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.MarshalIndent(members, "", "\t")
	checkStory(t, sorted, want...)
	if o, err := ReadOutline(t.Context(), iotest.OneByteReader(bytes.NewReader(document))); err != nil || o.Session != "g1" || o.Size != int64(len(document)) {
		t.Errorf("byte by byte: %+v, %v", o, err)
	}

	// After a compaction the document has the tail, and not what it repeats.
	g.Compact("<state_snapshot>Work.</state_snapshot>", first)
	checkStory(t, g.Document(), "boundary keeps: ", "summary: Work.", want[0], "user: b", "user: c")
}

func TestGeminisStubIsPassedOver(t *testing.T) {
	dir := t.TempDir()
	g := geminiSample()
	sub := g.Subagent("a1")
	sub.User("find it")
	path, subPath := g.Save(t, dir), sub.Save(t, dir)
	stub, older := strings.Replace(path, "09-00", "10-00", 1), strings.TrimSuffix(path, "l")
	if err := errors.Join(os.WriteFile(older, g.Document(), 0o600), os.WriteFile(stub, fake.NewGemini(g.Session).Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, given := range []string{stub, filepath.Join(dir, "gone")} {
		if got, err := Gemini.Locate(dir, given, g.Session); got != path {
			t.Errorf("from %s: %s, %v", given, got, err)
		}
	}
	if all, agents := Gemini.Sessions(dir), Subagents(path); len(all) != 1 || all[0].Path != path || len(agents) != 1 || agents[0].Path != subPath {
		t.Errorf("got %+v and %+v", all, agents)
	}
	for _, path := range []string{older, subPath} {
		if r, err := FirstRecord(path); err != nil || r.Cwd != "/home/dev/shop" {
			t.Errorf("%s starts with %+v: %v", path, r, err)
		}
	}
}
