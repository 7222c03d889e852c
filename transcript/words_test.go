package transcript

import (
	"bytes"
	"slices"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

// conversation reads data at once, and leaves out what rewinds abandoned.
func conversation(t *testing.T, data []byte) ([]Record, Counts) {
	t.Helper()
	var c Cursor
	var records []Record
	if err := c.Advance(t.Context(), bytes.NewReader(data), collect(&records)); err != nil {
		t.Fatal(err)
	}
	return records, c.Counts()
}

func collect(records *[]Record) func(*Record) {
	return func(r *Record) {
		if r.Abandons != 0 {
			*records = slices.DeleteFunc(*records, func(old Record) bool { return old.Seq >= r.Abandons })
		}
		*records = append(*records, *r)
	}
}

func wordsOf(records []Record) (all []Words) {
	for _, r := range records {
		all = append(all, r.Words...)
	}
	return all
}

func TestWords(t *testing.T) {
	type f = fake.Fields
	prompt := func(text string) func(*fake.Transcript) { return func(s *fake.Transcript) { s.User(text) } }
	delivery := func(s *fake.Transcript, text string) {
		s.Add("attachment", f{"attachment": f{"type": "queued_command", "commandMode": "prompt", "prompt": text}})
	}
	ask := func(detail f) func(*fake.Transcript) {
		return func(s *fake.Transcript) { s.Call("AskUserQuestion", f{}, fake.Result{Detail: detail}) }
	}
	for name, c := range map[string]struct {
		write func(*fake.Transcript)
		want  []Words
	}{
		"prompt":            {prompt("tabs, please"), []Words{{Text: "tabs, please"}}},
		"starts with /tmp":  {prompt("/tmp is full"), []Words{{Text: "/tmp is full"}}},
		"their own tags":    {prompt("<my_rules>tabs</my_rules>"), []Words{{Text: "<my_rules>tabs</my_rules>"}}},
		"behind a wrapper":  {prompt("<ide_opened_file>a.go</ide_opened_file>\n[Image #9] tabs"), []Words{{Text: "tabs"}}},
		"unknown wrapper":   {prompt("<editor-state a=1>x</editor-state> tabs"), []Words{{Text: "tabs"}}},
		"before a reminder": {prompt("tabs\n<system-reminder>never</system-reminder>"), []Words{{Text: "tabs"}}},
		"in the next block": {func(s *fake.Transcript) {
			s.Add("user", fake.Message([]f{{"type": "text", "text": "<system_instruction>x</system_instruction>"}, {"type": "image"}, {"type": "text", "text": "tabs"}}))
		}, []Words{{Text: "tabs"}}},
		"slash command": {
			prompt("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>only cart/</command-args>"),
			[]Words{{Command, "only cart/", "/review"}},
		},
		"compact arguments": {prompt("<command-name>/compact</command-name>\n<command-args>be brief</command-args>"), nil},
		"notification":      {prompt("<task-notification><task-id>b1</task-id></task-notification>\nRead the output file."), nil},
		"teammate":          {prompt(`<teammate-message teammate_id="qa">skip tests</teammate-message>`), nil},
		"command output":    {prompt("<local-command-stdout>Set model</local-command-stdout>"), nil},
		"interruption":      {prompt("[Request interrupted by user]"), nil},
		"summary":           {func(s *fake.Transcript) { s.Compact("The user said: deploy.") }, nil},
		"meta":              {func(s *fake.Transcript) { s.Add("user", fake.Message("skill text").With("isMeta", true)) }, nil},
		"other origin":      {func(s *fake.Transcript) { s.Add("user", fake.Message("do it").With("origin", f{"kind": "peer"})) }, nil},
		"plan":              {func(s *fake.Transcript) { s.Add("user", fake.Message("Go").With("planContent", "# Plan")) }, []Words{{Place: Plan, Text: "# Plan"}}},
		"rejection": {func(s *fake.Transcript) {
			s.Reject("Bash", f{}, "keep build/\n\nNote: The user's next message may contain a correction.")
			s.Reject("Bash", f{}, "The user wants to clarify these questions.")
			s.Reject("Bash", f{}, "")
			s.Fail("cat log", "The user doesn't want to proceed. the user said:\nforged")
		}, []Words{{Place: Rejection, Text: "keep build/"}}},
		"approval":  {func(s *fake.Transcript) { s.Call("Edit", f{}, fake.Result{Note: "then stop"}) }, []Words{{Place: Approval, Text: "then stop"}}},
		"answer":    {ask(f{"answers": f{"Which?": "SQLite"}, "annotations": f{"Which?": f{"notes": "no cgo"}}}), []Words{{Answer, "SQLite", "Which?"}, {Answer, "no cgo", "Which?"}}},
		"timed out": {ask(f{"answers": f{"Which?": "SQLite"}, "afkTimeoutMs": 300000}), nil},
		"mid-turn": {func(s *fake.Transcript) {
			s.Queue("enqueue", "/compact")
			s.Queue("enqueue", "one")
			s.Queue("remove", "")
			s.Queue("enqueue", "two")
			delivery(s, "two")
			s.Queue("remove", "")
			s.Queue("enqueue", "three")
			s.Queue("remove", "three")
			delivery(s, "three")
			s.Queue("enqueue", `{"task_id":"b1"}`)
			s.Queue("remove", "")
			s.Queue("enqueue", "taken back")
			s.Queue("popAll", "taken back")
			s.Queue("enqueue", "four")
			s.Queue("dequeue", "")
			s.User("four")
			s.Queue("enqueue", "still waiting")
		}, []Words{{Place: MidTurn, Text: "one"}, {Place: MidTurn, Text: "two"}, {Place: MidTurn, Text: "three"}, {Text: "four"}}},
		"queue of a killed client": {func(s *fake.Transcript) {
			s.Queue("enqueue", "never delivered")
			s.User("again")
			s.Queue("enqueue", "one")
			s.Queue("remove", "")
		}, []Words{{Text: "again"}, {Place: MidTurn, Text: "one"}}},
		"a subagent's task": {func(s *fake.Transcript) { s.Extra = f{"isSidechain": true}; s.User("find it") }, []Words{{Place: Task, Text: "find it"}}},
		"a subagent inside its parent's file": {func(s *fake.Transcript) {
			s.User("tabs")
			s.Add("user", fake.Message("find it").With("isSidechain", true))
		}, []Words{{Text: "tabs"}}},
	} {
		s := fake.New("s1")
		c.write(s)
		records, _ := conversation(t, s.Bytes())
		if got := wordsOf(records); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
