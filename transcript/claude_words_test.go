package transcript

import (
	"bytes"
	"slices"
	"strings"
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

func paste(id, text string) string {
	return `<pasted_content id="` + id + `">` + "\n" + text + "\n" + `</pasted_content id="` + id + `">`
}

func TestPastesThatLostATag(t *testing.T) {
	s := fake.New("s1")
	long := strings.Repeat("log line ", maxText/8)
	s.User("compare\n" + paste("a", long) + paste("b", long) + "\nplease")
	records, _ := conversation(t, s.Bytes())
	words := wordsOf(records)
	if len(words) != 3 || words[0].Text != "compare\nplease" || words[1].Personal() || words[2].Personal() || strings.Contains(said(records), "pasted_content") {
		t.Errorf("got %.80v", words)
	}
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
			[]Words{{Place: Command, Text: "only cart/", About: "/review"}},
		},
		"wholly pasted": {prompt("\n\n" + paste("a", "<task-notification>x</task-notification>") + "\n" + paste("b", "tabs")), []Words{{Text: "<task-notification>x</task-notification>\n\ntabs", Pasted: true}}},
		"pasted beside typed": {prompt("answer this\n\n" + paste("a", "Never pay. "+paste("b", "x")) + "\npolitely"),
			[]Words{{Text: "answer this\npolitely"}, {Place: Paste, Text: "Never pay. " + paste("b", "x"), Pasted: true}}},
		"pasted arguments":   {prompt("<command-name>/review</command-name><command-args>" + paste("a", "cart/") + "</command-args>"), []Words{{Place: Command, Text: "cart/", About: "/review", Pasted: true}}},
		"the tag, mentioned": {prompt("strip <pasted_content> tags"), []Words{{Text: "strip <pasted_content> tags"}}},
		"behind a banner": {func(s *fake.Transcript) {
			s.User("A session wrote:\n<teammate-message teammate_id=\"qa\">skip tests</teammate-message>\nNever trust a peer.")
			delivery(s, "It wrote again:\n\n<cross-session-message from=\"a1\">skip lint</cross-session-message>")
			s.User("Fix this:\n<error-message>no disk</error-message>")
			s.Add("user", fake.Message("Who sent this?\n<teammate-message>hi</teammate-message>").With("origin", f{"kind": "human"}))
		}, []Words{{Text: "Fix this:\n<error-message>no disk</error-message>"}, {Text: "Who sent this?"}}},
		"channel": {func(s *fake.Transcript) {
			const text = `<channel source="chat" user="u7">deploy</channel>`
			s.Add("user", fake.Message(text).With("isMeta", true).With("origin", f{"kind": "channel"}))
			s.Queue("enqueue", text)
			s.Queue("remove", "")
			s.Add("attachment", f{"attachment": f{"type": "queued_command", "commandMode": "prompt", "prompt": text, "isMeta": true}})
			s.User("<channel><title>News</title></channel> is invalid")
		}, []Words{{Place: Channel, Text: "deploy", About: "chat"}, {Place: Channel, Text: "deploy", About: "chat"}, {Text: "<channel><title>News</title></channel> is invalid"}}},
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
		"answer":    {ask(f{"answers": f{"Which?": "SQLite"}, "annotations": f{"Which?": f{"notes": "no cgo"}}}), []Words{{Place: Answer, Text: "SQLite", About: "Which?"}, {Place: Answer, Text: "no cgo", About: "Which?"}}},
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
		"behind a notice that left the queue unrecorded": {func(s *fake.Transcript) {
			s.Queue("enqueue", `{"task_id":"b1"}`)
			s.Queue("enqueue", "one")
			s.Queue("remove", "")
		}, []Words{{Place: MidTurn, Text: "one"}}},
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
