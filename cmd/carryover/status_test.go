package main

import (
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

func TestHistoryReadsOnlyWhatTheArchiveLacks(t *testing.T) {
	s, claudeDir := sandbox.Store(t), t.TempDir()
	session := fake.New("aaaa")
	session.Turn("Add coupons.")
	session.Compact(fake.Vague)
	src, err := archive.Gather(session.Save(t, claudeDir))
	if err == nil {
		_, err = archive.Capture(t.Context(), s, src, time.Now())
	}
	if err != nil {
		t.Fatal(err)
	}
	archived := session.Len()
	session.Turn("Add refunds.")
	session.Compact(fake.Vague)
	session.Save(t, claudeDir)
	rest := int64(session.Len() - archived)

	check := func(live []transcript.File, budget int64, compactions int, complete bool) {
		t.Helper()
		h := readHistory(s, live, transcript.Project(session.Cwd), budget)
		if h.Sessions != 1 || h.Archived != 1 || h.Compactions != compactions || h.Complete != complete {
			t.Errorf("with %d bytes to read: %+v, want %d compactions and complete %v", budget, h, compactions, complete)
		}
	}
	check(transcript.Sessions(claudeDir), rest, 2, true)
	check(transcript.Sessions(claudeDir), rest-1, 1, false)
	check(nil, 0, 1, true)

	session.Reset()
	session.Turn("Start.")
	session.Save(t, claudeDir)
	check(transcript.Sessions(claudeDir), scanBudget, 0, true)
}

func TestALateDigestIsNoMiss(t *testing.T) {
	var d digestsStatus
	d.add([]journal.Entry{
		{Kind: journal.Missed},
		{Kind: journal.Silent, After: "a"},
		{Kind: journal.Missed, After: "b"},
		{Kind: journal.Late, After: "b", Detail: "1 lesson"},
		{Kind: journal.Briefing, Detail: "2 notes"},
	})
	if want := (digestsStatus{Delivered: 1, Silent: 1, Missed: 1, Latest: lastDigest{Contents: "1 lesson"}}); d != want {
		t.Errorf("got %+v, want %+v", d, want)
	}
}
