package transcript

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/testdata/fake"
)

func codexSample(header fake.Fields) *fake.Codex {
	c := fake.NewCodex("t1", header)
	c.Context("# AGENTS.md instructions\nNever commit.")
	c.User("go on")
	c.Shell("make test", "FAIL", 2)
	c.User("# Files mentioned by the user:\n\n## a.png\n\n## My request for Codex:\nuse tabs")
	c.Edit("a.go", "b.go")
	c.Agent("Done.")
	c.User("go on")
	c.Compact("", "go on")
	c.Inject("a digest")
	c.Context(`<hook_prompt hook_run_id="1">a nudge</hook_prompt>`)
	c.User("PLEASE IMPLEMENT THIS PLAN:\n# Plan")
	c.Compact("Work was done.")
	return c
}

func TestBothFormsOfCodexTellOneStory(t *testing.T) {
	for _, form := range []string{"paginated", "legacy"} {
		records, _ := checkStory(t, codexSample(fake.Fields{"history_mode": form, "source": "exec"}).Bytes(),
			"user: go on", `make test → "FAIL" exit 2`, "user: use tabs", `/home/dev/shop/a.go → ""`, `/home/dev/shop/b.go → ""`, "agent: Done.",
			"user: go on", "boundary keeps: go on", "summary: ", "hook: a digest", "hook: a nudge", "plan: # Plan", "boundary keeps: ", "summary: Work was done.")
		i := slices.IndexFunc(records, func(r Record) bool { return r.Kind == Boundary })
		if r := records[i]; !r.Keeps(records[i-1].Seq) || r.UUID == "" || r.Session != "t1" || r.Cwd != "/home/dev/shop" || r.Branch != "main" || !r.Headless {
			t.Errorf("%s: the boundary is %+v", form, r)
		}
	}
}

func codexCommands() *fake.Codex {
	type f = fake.Fields
	const done = "Script completed\nWall time 0.5 seconds\nOutput:\n"
	c := fake.NewCodex("t1", f{"history_mode": "legacy"})
	c.Function("shell", f{"command": []string{"git", "commit", "-m", "it's in"}}, `{"output":"no","metadata":{"exit_code":1}}`)
	c.Function("exec_command", f{"cmd": "slow"}, "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n")
	c.Function("write_stdin", f{"session_id": 7}, "Chunk ID: 2\nProcess exited with code 3\nOutput:\nlate")
	c.Function("exec_command", f{"cmd": "rm -r x"}, "exec command rejected by user")
	c.Custom("apply_patch", "*** Begin Patch\n*** Update File: a.go\n@@", "apply_patch verification failed")
	c.Custom("exec", `text(await tools.exec_command({"cmd": "whole"}))`, done+`{"chunk_id":"1","exit_code":4,"output":"x"}`)
	c.Custom("exec", "const r = await tools.exec_command({\n cmd: \"bare\",\n});\ntext(r.output)", done+"y")
	c.Custom("exec", `const r = await tools.exec_command({cmd:"waited",yield_time_ms:900}); text(r.output)`, "Script running with cell ID 2\nWall time 0.5 seconds\nOutput:\n")
	c.Function("wait", f{"cell_id": "2"}, done+"z")
	c.Custom("exec", `const r = await tools.exec_command({cmd:"ls " + dir}); text(r.output)`, done+"computed")
	c.Function("request_user_input", f{"questions": []f{{"id": "db", "question": "Which?"}}}, `{"answers":{"db":{"answers":["SQLite"]}}}`)
	return c
}

func TestCommandsInCodexsLegacyForm(t *testing.T) {
	checkStory(t, codexCommands().Bytes(),
		`git commit -m 'it'\''s in' → "no" exit 1`, `slow → "" unfinished`, `slow → "late" exit 3`, `rm -r x → "exec command rejected by user" unfinished`,
		`/home/dev/shop/a.go → "apply_patch verification failed" unfinished`, `whole → "x" exit 4`, `bare → "y"`, `waited → "" unfinished`, `waited → "z" unfinished`,
		` → "computed"`, "answer Which?: SQLite", ` → "{\"answers\":{\"db\":{\"answers\":[\"SQLite\"]}}}"`)
}

func TestCodexRollsBackInPlace(t *testing.T) {
	c := fake.NewCodex("t1", fake.Fields{"history_mode": "legacy"})
	for _, text := range []string{"a", "b", "c"} {
		c.User(text)
	}
	c.Line("event_msg", fake.Fields{"type": "thread_rolled_back", "num_turns": 2})
	c.User("d")
	checkStory(t, c.Bytes(), "user: a", "user: d")
}

// compress replaces a file as Codex does.
func compress(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path+packed, zstd.EncodeTo(nil, data), 0o600), os.Remove(path)); err != nil {
		t.Fatal(err)
	}
	return path + packed
}

func TestCodexsThreadsAreFollowedAcrossFiles(t *testing.T) {
	dir := t.TempDir()
	first := fake.NewCodex("t1", nil)
	first.User("a")
	second := first.Rollback("t3")
	first.User("taken back")
	second.User("b")
	sub := first.Subagent("t2")
	sub.User("find it")
	fork := second.Fork("t4")
	fork.User("c")
	moved := filepath.Join(dir, codexArchived, filepath.Base(first.Save(t, dir)))
	if err := errors.Join(os.Mkdir(filepath.Dir(moved), 0o700), os.Rename(first.Save(t, dir), moved)); err != nil {
		t.Fatal(err)
	}
	compress(t, moved)
	secondPath, subPath, forkPath := second.Save(t, dir), compress(t, sub.Save(t, dir)), fork.Save(t, dir)

	var c Cursor
	var records []Record
	for _, f := range append(Ancestors(t.Context(), forkPath), File{Path: forkPath, Size: int64(fork.Len())}) {
		content, err := Open(f.Path)
		if err != nil {
			t.Fatal(err)
		}
		c.Jump(0)
		if err := errors.Join(c.Follow(t.Context(), content, f.Size, collect(&records)), content.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if said(records) != "a b c" || records[len(records)-1].Session != "t4" {
		t.Errorf("the fork of %s has %q", records[len(records)-1].Session, said(records))
	}
	if path, _ := Codex.Locate(dir, "", "t1"); path != secondPath || len(Codex.Sessions(dir)) != 2 {
		t.Errorf("t1 is at %s, among %+v", path, Codex.Sessions(dir))
	}
	if agents := Subagents(secondPath); len(agents) != 1 || agents[0].Path != subPath || len(Subagents(forkPath)) != 0 {
		t.Errorf("the subagents are %+v", agents)
	}
	if r, err := FirstRecord(subPath); err != nil || r.Session != "t1" || !slices.Equal(r.Words, []Words{{Place: Task, Text: "find it"}}) {
		t.Errorf("the subagent starts with %+v: %v", r, err)
	}
}

func TestACompressedFileReadsAsItsContent(t *testing.T) {
	c := codexSample(nil)
	path := compress(t, c.Save(t, t.TempDir()))
	content, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer content.Close()
	for _, offset := range []int{500, 20, c.Len() - 5} {
		got, err := io.ReadAll(io.NewSectionReader(content, int64(offset), 100))
		if size, _ := content.Size(); err != nil || string(got) != c.String()[offset:min(offset+100, c.Len())] || size != int64(c.Len()) {
			t.Errorf("at %d of %d: %q, %v", offset, size, got, err)
		}
	}
	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(io.NewSectionReader(content, 0, 1<<20)); err == nil {
		t.Error("half a file read as a whole one")
	}
}
