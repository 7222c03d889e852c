package transcript

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/store"
)

// story spells a conversation in terms that are the same for every host.
func story(records []Record) (lines []string) {
	for _, r := range records {
		for _, w := range r.Words {
			lines = append(lines, strings.TrimSpace(fmt.Sprint([]string{"user", "mid-turn", "", "", "answer", "command", "task", "plan"}[w.Place], " ", w.About))+": "+w.Text)
		}
		for _, result := range r.Results {
			lines = append(lines, result.Call.Command+result.Call.Path+" → "+outcome(result))
		}
		switch {
		case r.Kind == Boundary:
			lines = append(lines, "boundary keeps: "+said(slices.DeleteFunc(slices.Clone(records), func(old Record) bool { return !r.Keeps(old.Seq) })))
		case r.Kind == Summary || r.Text != "":
			lines = append(lines, map[Kind]string{Agent: "agent", Summary: "summary", Injected: "hook"}[r.Kind]+": "+r.Unframed())
		}
	}
	return lines
}

func checkStory(t *testing.T, data []byte, want ...string) ([]Record, Counts) {
	t.Helper()
	records, counts := conversation(t, data)
	if got := story(records); !slices.Equal(got, want) || counts.Unknown+counts.Broken+counts.Torn > 0 {
		t.Errorf("%+v, and got\n%s\nwant\n%s", counts, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return records, counts
}

func hostSamples() map[Host][]byte {
	return map[Host][]byte{ClaudeCode: sample(), Codex: codexSample(nil).Bytes(), Gemini: geminiSample().Bytes()}
}

func TestEachLineTellsItsHost(t *testing.T) {
	for host, data := range hostSamples() {
		for line := range bytes.Lines(data) {
			_, counts, _ := Scan(t.Context(), bytes.NewReader(line), 99, func(r *Record) {
				if r.Host != host {
					t.Errorf("%s was taken for %s's", line, r.Host)
				}
			})
			if counts.Unknown > 0 || host != ClaudeCode && counts.Records != 1 {
				t.Errorf("%s gave %+v", line, counts)
			}
		}
	}
}

func TestEveryHostCanBeReadInPieces(t *testing.T) {
	for host, data := range hostSamples() {
		records, _ := conversation(t, data)
		// Gemini CLI writes a compaction in one go, so no reader meets half of one.
		from, to := bytes.Index(data, []byte(`{"$set":{"sessionId"`)), bytes.Index(data, []byte(`{"$patch"`))
		cut := rapid.IntRange(0, len(data)).Filter(func(i int) bool { return i <= from || i >= to })
		rapid.Check(t, func(rt *rapid.T) {
			var c Cursor
			var got []Record
			for _, end := range append(slices.Sorted(slices.Values(rapid.SliceOfN(cut, 1, 8).Draw(rt, "cuts"))), len(data)) {
				err := c.Follow(t.Context(), bytes.NewReader(data), int64(end), collect(&got))
				if saved, _ := c.MarshalBinary(); err != nil || c.UnmarshalBinary(saved) != nil {
					rt.Fatalf("%s: %v", host, err)
				}
			}
			c.Jump(0) // a second reading adds nothing
			if err := c.Follow(t.Context(), bytes.NewReader(data), int64(len(data)), func(r *Record) {
				if host != ClaudeCode {
					got = append(got, *r)
				}
			}); err != nil || !slices.Equal(story(got), story(records)) {
				rt.Fatalf("%s: got %q, want %q: %v", host, story(got), story(records), err)
			}
		})
	}
}

func FuzzOtherHosts(f *testing.F) {
	f.Add(geminiSample().Document())
	for _, data := range [][]byte{codexSample(nil).Bytes(), codexCommands().Bytes(), geminiSample().Bytes()} {
		f.Add(data)
		for line := range bytes.Lines(data) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Cursor
		err := c.Advance(t.Context(), bytes.NewReader(data), func(r *Record) {
			if r.End > int64(len(data)) || r.Offset >= r.End {
				t.Fatalf("a record at %d..%d", r.Offset, r.End)
			}
		})
		if err != nil && !bytes.ContainsAny(data[:1], "\xfe\xff") {
			t.Fatal(err)
		}
	})
}

func TestKeepLeavesTextsWhole(t *testing.T) {
	long := strings.Repeat("word ", 400_000) + "end"
	s, c, g := fake.New("s1"), fake.NewCodex("t1", nil), fake.NewGemini("g1")
	s.User(long)
	s.Bash(long, long)
	c.User(long)
	c.Shell(long, long, 0)
	g.User(long)
	g.Shell(long, long, 0)
	for _, data := range [][]byte{s.Bytes(), c.Bytes(), g.Bytes()} {
		for _, keep := range []int{0, 4 << 20} {
			var records []Record
			err := (&Cursor{Keep: keep}).Advance(t.Context(), bytes.NewReader(data), collect(&records))
			if got := strings.Join(story(records), ""); err != nil || strings.Count(got, "end") != 3 || (strings.Count(got, long) == 3) != (keep > 0) {
				t.Errorf("%s with Keep %d: %d bytes, %v", records[0].Host, keep, len(got), err)
			}
		}
	}
}

func TestAHostIsReadOnlyOnceNamed(t *testing.T) {
	s, home := store.Store{Dir: t.TempDir()}, t.TempDir()
	env := map[string]string{"GEMINI_CLI_HOME": filepath.Join(home, "other"), "CODEX_HOME": filepath.Join(home, "cx")}
	dir := func(h Host) string { return h.Dir(home, func(name string) string { return env[name] }) }
	fake.New("s1").Save(t, filepath.Join(home, ".claude"))
	fake.NewCodex("t1", nil).Save(t, filepath.Join(home, "cx"))
	fake.NewGemini("g1").Save(t, filepath.Join(home, "other", ".gemini"))
	check := func(err error, want string) {
		t.Helper()
		var got []string
		for _, f := range NamedFolders(s, dir(ClaudeCode)).Sessions() {
			got = append(got, fmt.Sprint(f.Host, ":", HostOf(f.Path), ":", f.ID))
		}
		if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
	check(nil, "claude:claude:s1")
	check(Folder{Codex, dir(Codex)}.Name(s), "claude:claude:s1 codex:codex:t1")
	check(Folder{Gemini, dir(Gemini)}.Name(s), "claude:claude:s1 codex:codex:t1 gemini:gemini:g1")
	check(Folder{Codex, dir(Codex)}.Unname(s), "claude:claude:s1 gemini:gemini:g1")
	if (Folder{Codex, "cx"}).Name(s) == nil || new(Host).UnmarshalText([]byte("Codex CLI")) == nil {
		t.Error("a relative folder or an unknown name was taken")
	}
}

func TestAnOutlineNamesWhatEachHostKept(t *testing.T) {
	for host, want := range map[Host]string{Codex: "go on use tabs", Gemini: "go on"} {
		data := hostSamples()[host]
		o, err := ReadOutline(t.Context(), bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		var dropped []Record
		if err := o.Dropped(t.Context(), bytes.NewReader(data), o.Compactions[0], collect(&dropped)); err != nil || said(dropped) != want {
			t.Errorf("%s dropped %q: %v", host, said(dropped), err)
		}
	}
}
