package table

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
)

func build(n int) []byte {
	var b Builder
	for i := range n {
		b.Add(fmt.Append(nil, i), fmt.Sprint("own ", i), fmt.Sprint("rest ", i%7), "all", "all")
	}
	return b.Bytes()
}

func TestEveryValueIsFoundInItsOrder(t *testing.T) {
	table := Load(build(1000))
	for i := range 1000 {
		if got := table.First(fmt.Sprint("own ", i)); string(got) != fmt.Sprint(i) {
			t.Fatalf("%d is %q", i, got)
		}
	}
	places, total := table.Find("rest 3", 2)
	if _, all := table.Find("all", 0); all != 1000 || total != 143 || len(places) != 2 || string(table.Value(places[1])) != "10" || table.First("none") != nil {
		t.Errorf("%v of %d, and %d in all", places, total, all)
	}
}

func TestDamageIsNoticedOrHarmless(t *testing.T) {
	whole := build(5)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x80
		if Load(flipped).First("all") != nil || Open(bytes.NewReader(whole[:i]), int64(i)).First("all") != nil {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
		Open(bytes.NewReader(flipped), int64(len(flipped))).First("all") // it must not panic
	}
}
