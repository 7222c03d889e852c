package hooks

import (
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
)

// begin fires SessionStart for a user who has been told of the archive.
func (r *rig) begin(source string) string {
	if _, err := capture.MarkTold(r.env.Store); err != nil {
		r.t.Fatal(err)
	}
	return r.fire("SessionStart", fake.Fields{"source": source})
}

func TestBriefing(t *testing.T) {
	r := newRig(t).save()
	r.wantSilence(r.begin("startup"))
	r.note(notes.Note{Text: "Use pnpm.", Source: notes.Person})
	r.memory("listed.md", "---\ndescription: Prices are cents\n---\n")
	r.memory("MEMORY.md", "- [Prices](listed.md)\n")
	r.memory("bare.md", "Refunds need two approvals.")
	r.expect(r.next("s2").begin("clear"), "[from the user] Use pnpm.", "1 memory file with no note", "carryover pending", "!cents", "!Refunds")
	if entries, _ := journal.Read(r.env.Store, "s2"); len(entries) != 1 || entries[0].Kind != journal.Briefing || entries[0].Project == "" {
		t.Errorf("journal: %+v", entries)
	}
	r.wantSilence(r.next("s3").begin("resume"))
	r.wantSilence(r.next("s4").begin("fork"))
	other := r.next("s5")
	other.Cwd, other.path = "/home/other/shop", ""
	r.wantSilence(other.begin("startup"))
}

func TestBriefingNamesWhatTheLastSessionLeft(t *testing.T) {
	r := newRig(t)
	r.User("Fix the refunds.")
	r.Fail("go test ./refund/", "--- FAIL: TestRefundTwice\nFAIL")
	r.save().fire("SessionEnd")
	next := r.next("s2")
	r.expect(next.begin("startup"), "left 1 failing command", "carryover digest s1 --boundary 0", "!Fix the refunds")
	next.Turn("Something else.")
	next.save().fire("SessionEnd")
	r.expect(r.next("s3").begin("startup"), "resume s2", "!failing command")
}

func TestNotesOnTheFoldersInUseJoinTheDigest(t *testing.T) {
	r := newRig(t)
	for folder, text := range map[string]string{"cart": "Totals are cents.", "car": "Not a prefix.", "docs": "Docs wrap at 80.", "": "Use pnpm."} {
		r.note(notes.Note{Text: text, Path: folder, Source: notes.Person})
	}
	r.Turn("Fix the total.")
	r.expect(r.digest(fake.Vague), "about cart/] Totals are cents.", "Use pnpm.", "!Docs wrap", "!prefix")
}

// missed returns a session whose compaction went by without a hook.
func missed(t *testing.T) *rig {
	r := newRig(t)
	if err := journal.MarkInstalled(r.env.Store, r.Now.Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	r.Turn("Leave migrations/ alone and ask me before each commit.")
	r.Edit("CLAUDE.md") // so that the digest is all that is owed
	r.User("Now fix the refunds.")
	r.Fail("go test ./refund/", "--- FAIL: TestRefundTwice\nFAIL")
	r.Fail("go test ./cart/", "--- FAIL: TestTotal\nFAIL")
	r.Compact(fake.Vague)
	return r
}

func TestALateDigestStatesNothingStale(t *testing.T) {
	r := missed(t)
	r.Bash("go test ./refund/", "ok  \tshop/refund\t0.1s")
	r.Turn("Rename the widget.")
	r.expect(r.stop(), "Leave migrations/ alone", "TestTotal", "!TestRefundTwice", "!Latest", "!widget", "!Remember:")
	r.wantSilence(r.answer("Remember: nothing was asked"))
	r.wantSilence(r.begin("resume"))
}

func TestResumeDeliversALateDigestInPlaceOfTheNudge(t *testing.T) {
	r := missed(t).save()
	r.expect(r.begin("resume"), "Leave migrations/ alone")
	r.wantSilence(r.begin("resume"))
	r.Turn("Go on.")
	r.wantSilence(r.stop())
}

func TestNoLateDigestIsOwed(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"it arrived":         func(r *rig) { r.Inject("read by " + journal.Mark("7f3a")) },
		"before the install": func(r *rig) { _ = journal.MarkRemoved(r.env.Store) },
		"deliberate silence": func(r *rig) { _ = journal.Append(r.env.Store, journal.Entry{Kind: journal.Silent, Session: r.Session}) },
		"nothing to say": func(r *rig) {
			r.Transcript = fake.New("s1")
			r.Turn("Hello.")
			r.Compact("The user said hello, and the agent edited cart/total.go.")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := missed(t)
			change(r)
			r.Turn("Go on.")
			r.wantSilence(r.stop())
		})
	}
}
