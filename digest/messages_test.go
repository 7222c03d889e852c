package digest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

func TestMessages(t *testing.T) {
	const rule = "Weights must stay in grams"
	run(t, map[string]scenario{
		"an old one in any language": {write: func(s *session) { s.Turn(rule); s.Turn("重さはグラムのままで"); moveOn(s) },
			has: []string{`"` + rule + `" (2 prompts ago)`, "重さはグラムのままで", `Latest: "Next, put`}},
		"quoted by the summary": {write: func(s *session) { s.Turn(rule); moveOn(s) }, summary: "- weights must stay in `grams`.",
			has: []string{"gift note"}, lacks: []string{"grams"}},
		"only retold":   {write: func(s *session) { s.Turn(rule); moveOn(s) }, summary: "Weights stay in grams.", has: []string{rule}},
		"said twice":    {write: func(s *session) { s.Turn(rule); s.Turn(rule); moveOn(s) }, once: []string{rule}},
		"a bare assent": {write: func(s *session) { s.Turn(rule); s.Turn("yes") }, has: []string{rule}, lacks: []string{"yes", "Latest"}},
		"a long one by its ends": {write: func(s *session) { s.Turn("First this. " + strings.Repeat("middle ", 900) + "Last that."); moveOn(s) },
			has: []string{`"First this.`, " … ", `Last that."`}},
		"the newest when room runs out": {write: func(s *session) {
			for n := range 60 {
				s.Turn(fmt.Sprintf("Handle voucher number %d as well, please", n))
			}
		}, has: []string{"number 58 ", "number 45 ", "Left out for space"}, lacks: []string{"number 3 "}},
		"a rejection": {write: func(s *session) { s.User("Tidy up"); s.Reject("Bash", fields{"command": "rm -rf dist"}, "no") },
			has: []string{"On rejecting `rm -rf dist`: \"no\""}},
		"before one that the summary has": {write: func(s *session) {
			s.Turn("Write the page in HTML")
			s.Turn("Go back to Markdown")
		}, summary: `The user said "Go back to Markdown".`, has: []string{`HTML" (1 prompt ago; what the user said next is in the summary)`}},
		"an answer with a note": {write: func(s *session) {
			s.Call("AskUserQuestion", fields{}, fake.Result{Detail: fields{"answers": fields{"Which unit?": "grams", "With tax?": "yes"}, "annotations": fields{"Which unit?": fields{"notes": "round them down"}}}})
		}, has: []string{`"Which unit?": "grams … round them down"`}},
		"an answer": {write: func(s *session) {
			s.Call("AskUserQuestion", fields{}, fake.Result{Detail: fields{"answers": fields{"Which unit?": "grams", "What is the password?": "hunter" + "22"}}})
		}, summary: "It uses grams.", has: []string{`question "Which unit?": "grams"`}, lacks: []string{"hunter"}},
		"a secret that was asked for without a question": {write: func(s *session) {
			s.User("Deploy the shop")
			s.Agent("The deploy is ready. Please paste the API token.")
			s.User("hunter" + "22hunter")
		}, has: []string{"[redacted secret]"}, lacks: []string{"hunter"}},
		"rewound": {write: func(s *session) {
			fork := s.Turn(rule)
			s.Turn("Use ounces everywhere instead")
			s.Parent = fork
			s.Turn("Now add the vouchers")
		}, has: []string{rule}, lacks: []string{"ounces"}},
		"a window whose summary chose lessons": {write: func(s *session) {
			s.Turn("The logo is gone from the footer")
			s.Compact("Work.\n\nKeep:")
			s.Turn(rule)
			s.Turn("Now add the vouchers")
		}, has: []string{rule}, lacks: []string{"logo"}},
		"this window's summary chose lessons": {write: func(s *session) {
			s.Turn(rule)
			s.Reject("Bash", fields{"command": "make clean"}, "that takes an hour")
			s.Turn("Now add the vouchers")
		}, summary: "Work.\n\n## Keep\n", has: []string{"vouchers", "takes an hour"}, lacks: []string{rule}},
		"kept by the boundary": {write: func(s *session) {
			kept := s.User(rule)
			s.Turn("Now add the vouchers")
			s.Compact(fake.Vague, kept)
		}, has: []string{"vouchers"}, lacks: []string{rule}},
	})
}

func TestASubagentsTaskIsNotTheUsers(t *testing.T) {
	s := fake.New("s1").Subagent("a1")
	s.User("Find out why the search tests are flaky")
	d := fold(t, s).Digest(Options{})
	if d.Count(Assignment) != 1 || d.Count(Said) != 0 || !strings.Contains(d.Text, "agent that started this one") {
		t.Error(d.Text)
	}
}
