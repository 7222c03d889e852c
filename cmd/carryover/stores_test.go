package main

import (
	"os"
	"slices"
	"testing"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

// This has what store_v1.txtar cannot show: commands would find the memory
// files gone and close their items, and none prints a whole journal.
func TestStoreOfFormat1(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	if err := os.CopyFS(s.Dir, os.DirFS("../../testdata/stores/v1/store")); err != nil {
		t.Fatal(err)
	}
	items, err := notes.Pending(s, "/home/dev/shop")
	if err != nil || len(items) != 1 || items[0].Text != "Refunds need two approvals." {
		t.Errorf("pending: %+v, %v; want the one of two items that was not closed", items, err)
	}
	entries, err := journal.All(s)
	var kinds []journal.Kind
	for _, e := range entries {
		kinds = append(kinds, e.Kind)
	}
	if want := []journal.Kind{journal.Briefing, journal.Digest, journal.Nudge, journal.Kept, journal.End}; err != nil || !slices.Equal(kinds, want) {
		t.Errorf("the journal has %v, %v; want %v", kinds, err, want)
	}
	if end := journal.LastEnd(s, "/home/dev/shop"); end.Detail != "1 failing command" {
		t.Errorf("the last session left %q", end.Detail)
	}
}
