package transcript

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

func TestDroppedRecords(t *testing.T) {
	s := fake.New("s1")
	at := s.Turn("a")
	s.Turn("rewound")
	s.Parent = at
	s.Turn("b")
	s.Add("system", fake.Fields{"subtype": "microcompact_boundary"})
	s.Bash("cat x", `{"type":"system","subtype":"compact_boundary"}`)
	first := s.Compact("one", s.User("preserved"))
	s.Inject("digest")
	s.Turn("c")
	s.Inject("later")
	s.Compact("two")
	s.Turn("d")

	o, err := ReadOutline(t.Context(), bytes.NewReader(s.Bytes()))
	if err != nil || len(o.Compactions) != 2 {
		t.Fatalf("got %+v, %v", o, err)
	}
	if c := o.Compactions[0]; !strings.HasSuffix(c.Summary, "one") || !slices.Equal(c.Injected, []string{"digest"}) || c.Inherited || o.Compactions[1].After != first {
		t.Errorf("got %+v", o.Compactions)
	}
	for want, c := range map[string]Compaction{"a b": o.Compactions[0], "c": o.Compactions[1], "d": o.Live()} {
		var records []Record
		if err := o.Dropped(t.Context(), bytes.NewReader(s.Bytes()), c, func(r *Record) { records = append(records, *r) }); err != nil {
			t.Fatal(err)
		}
		if said(records) != want {
			t.Errorf("got %q, want %q", said(records), want)
		}
	}
}
