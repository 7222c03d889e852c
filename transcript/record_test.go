package transcript

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

// outcome spells what a result says in host-neutral terms.
func outcome(r Result) string {
	text := fmt.Sprintf("%q", r.Text())
	if status, known := r.ExitStatus(); known {
		text += fmt.Sprint(" exit ", status)
	}
	for word, holds := range map[string]bool{" unfinished": r.Unfinished(), " benign": r.Benign(), " in " + r.Spilled(): r.Spilled() != ""} {
		if holds {
			text += word
		}
	}
	return text
}

func TestHowCallsEnd(t *testing.T) {
	type f = fake.Fields
	for _, c := range []struct {
		tool string
		fake.Result
		want string
	}{
		{"Bash", fake.Result{Output: "Exit code 3\nShell cwd was reset to /a"}, `"Exit code 3" exit 0`},
		{"Bash", fake.Result{Output: "Exit code 2\nPermission denied", Failed: true}, `"Permission denied" exit 2`},
		{"Bash", fake.Result{Output: "Exit code 1", Failed: true}, `"" exit 1`},
		{"Bash", fake.Result{Output: "(Bash completed with no output)", Detail: f{"returnCodeInterpretation": "No matches found"}}, `"" benign`},
		{"Bash", fake.Result{Output: "started", Detail: f{"backgroundTaskId": "b1"}}, `"started" unfinished`},
		{"Bash", fake.Result{Output: "half", Detail: f{"interrupted": true}}, `"half" unfinished`},
		{"Bash", fake.Result{Output: "all", Detail: f{"interrupted": false}}, `"all" exit 0`},
		{"Bash", fake.Result{Output: "Exit code 137\n[Request interrupted by user]", Failed: true}, `"[Request interrupted by user]" unfinished`},
		{"Bash", fake.Result{Output: "Our hook says no", Failed: true}, `"Our hook says no" unfinished`},
		{"Bash", fake.Result{Output: "<persisted-output>\nOutput too large (9MB). Full output saved to: /s/b1.txt\n\nPreview (first 2KB):\nok\n...\n</persisted-output>"}, `"ok" exit 0 in /s/b1.txt`},
		{"Edit", fake.Result{Output: "<tool_use_error>No such string</tool_use_error>", Failed: true}, `"No such string" unfinished`},
		{"Edit", fake.Result{Output: "PreToolUse:Edit hook error: no", Failed: true}, `"PreToolUse:Edit hook error: no" unfinished`},
		{"WebFetch", fake.Result{Output: "status 404", Failed: true}, `"status 404"`},
		{"Agent", fake.Result{Output: "launched", Detail: f{"status": "async_launched"}}, `"launched" unfinished`},
	} {
		s := fake.New("s1")
		s.Call(c.tool, f{"command": "make"}, c.Result)
		if records, _ := conversation(t, s.Bytes()); outcome(records[1].Results[0]) != c.want {
			t.Errorf("got %s, want %s", outcome(records[1].Results[0]), c.want)
		}
	}
}

func TestTitles(t *testing.T) {
	s := fake.New("s1")
	s.Raw(fake.Fields{"type": "summary", "summary": "another session's", "leafUuid": "elsewhere"})
	s.Extra = fake.Fields{"entrypoint": "sdk-cli"}
	s.Raw(fake.Fields{"type": "summary", "summary": "old", "leafUuid": s.User("a")})
	s.Raw(fake.Fields{"type": "ai-title", "aiTitle": "made"})
	s.Raw(fake.Fields{"type": "custom-title", "customTitle": "chosen"})
	s.Raw(fake.Fields{"type": "ai-title", "aiTitle": "made again"})
	s.Extra = fake.Fields{"entrypoint": "cli"}
	s.User("b")
	records, _ := conversation(t, s.Bytes())
	var got []string
	for _, r := range records {
		got = append(got, r.Title)
	}
	if want := []string{"", "", "old", "made", "chosen", "", ""}; !slices.Equal(got, want) || !records[1].Headless || records[6].Headless {
		t.Errorf("got %q, and headless %v then %v", got, records[1].Headless, records[6].Headless)
	}
}

func TestASummaryOfTheEndKeepsTheStart(t *testing.T) {
	for _, listed := range []bool{false, true} {
		s := fake.New("s1")
		uuids := []string{s.User("a"), s.User("b"), s.Agent("Done.")}
		s.Turn("c")
		meta := fake.Fields{"preservedSegment": fake.Fields{"headUuid": uuids[0], "tailUuid": uuids[2]}}
		if listed {
			meta["preservedMessages"] = fake.Fields{"uuids": uuids}
		}
		s.Add("system", fake.Fields{"subtype": "compact_boundary", "compactMetadata": meta})
		records, _ := conversation(t, s.Bytes())
		boundary := records[len(records)-1]
		if kept := slices.DeleteFunc(records, func(r Record) bool { return !boundary.Keeps(r.Seq) }); said(kept) != "a b" || len(kept) != 3 {
			t.Errorf("listed %v: kept %d records, with %q", listed, len(kept), said(kept))
		}
	}
}

func TestTextsOfACall(t *testing.T) {
	var got []string
	for _, call := range []Call{ClaudeCode.Call("Bash", `{"command":"ls","description":"x"}`), ClaudeCode.Call("mcp__db", `{"n":1,"a":{"sql":["one","two"]}}`)} {
		for name, text := range call.Texts {
			got = append(got, name+"="+text)
		}
	}
	if want := []string{"=ls", "sql=one", "sql=two"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAHugeLineIsReadInLittleMemory(t *testing.T) {
	piece := strings.Repeat(`é\"\\\u00e9 0123456789abcdef`, 1<<15)
	parts := []io.Reader{strings.NewReader(`{"type":"user","message":{"content":[`)}
	for range 4 {
		parts = append(parts, strings.NewReader(`{"type":"image","source":{"data":"`))
		for range 25 {
			parts = append(parts, strings.NewReader(piece))
		}
		parts = append(parts, strings.NewReader(`"}},`))
	}
	const last = `{"type":"user","message":{"content":"b"}}` + "\n"
	parts = append(parts, strings.NewReader(`{"type":"text","text":"a"}]}}`+"\n"+last))
	var size int64
	for _, part := range parts {
		size += part.(*strings.Reader).Size()
	}
	var before, after runtime.MemStats
	var c Cursor
	var records []Record
	runtime.ReadMemStats(&before)
	err := c.Advance(t.Context(), io.MultiReader(parts...), collect(&records))
	runtime.ReadMemStats(&after)
	if err != nil || said(records) != "a b" || c.Offset() != size || records[1].Offset != size-int64(len(last)) {
		t.Errorf("got %q up to byte %d of %d: %v", said(records), c.Offset(), size, err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > maxLine {
		t.Errorf("a line of %d bytes took %d", size, used)
	}
}
