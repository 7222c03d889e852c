package journal

import (
	"errors"
	"slices"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript"
)

func TestMissesAreToldFromSilence(t *testing.T) {
	s, session := sandbox.Store(t), fake.New("s1")
	compact := func() string { session.Turn("work"); return session.Compact(fake.Vague) }
	beforeInstall := compact()
	err := MarkInstalled(s, session.Now)
	silent := compact()
	missed := compact()
	compact()
	session.Inject("Read by " + Mark("7f3a"))
	path := session.Save(t, t.TempDir())
	if err := errors.Join(err,
		Append(s, Entry{Kind: Silent, Session: "s1", After: beforeInstall}),
		Append(s, Entry{Kind: Digest, Session: "s1", Agent: "a1", After: silent}),
	); err != nil {
		t.Fatal(err)
	}

	for _, want := range []int{1, 0} {
		added, err := RecordMisses(t.Context(), s, "s1", path, "/home/dev/shop", session.Now)
		if err != nil || len(added) != want || want == 1 && added[0].After != silent {
			t.Fatalf("recorded %+v, %v; want %d", added, err, want)
		}
	}
	list, err := Compactions(t.Context(), s, "s1", path)
	var got []Kind
	for _, c := range list {
		got = append(got, c.Outcome)
	}
	if want := []Kind{Silent, Missed, Digest}; err != nil || !slices.Equal(got, want) || list[1].UUID != missed {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestALateDigestStaysLate(t *testing.T) {
	c := transcript.Compaction{Injected: []string{"Read late by " + Mark("7f3a")}}
	if got := judge(c, []Entry{{Kind: Late}}); got.Outcome != Late || !got.Arrived {
		t.Errorf("got %+v", got)
	}
}
