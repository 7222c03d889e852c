package redact

import (
	"strings"
	"sync"
)

// An index says which tables a word may be in, from two of its bytes. It is
// made from the tables, so it cannot hide a row.
type index struct {
	first [64][64]uint8  // by the first two bytes
	last  [32][32]uint64 // the rows of secretWords, by their last two letters

	programs map[string][]int // the rows of commands
}

const (
	startsShape = 1 << iota
	startsCommand
	startsLead
)

// tableIndex makes the index at its first use, which many hooks never reach.
var tableIndex = sync.OnceValue(func() *index {
	x := &index{programs: make(map[string][]int, len(commands))}
	add := func(start string, table uint8) { x.first[start[0]%64][start[1]%64] |= table }
	for _, row := range shapes {
		add(row.prefix, startsShape)
	}
	for i, row := range commands {
		x.programs[row.program] = append(x.programs[row.program], i)
		add(row.program, startsCommand)
	}
	for _, row := range leads {
		for _, spelling := range [...]string{row.text, strings.ToUpper(row.text), strings.ToUpper(row.text[:1]) + row.text[1:]} {
			add(spelling, startsLead)
		}
	}
	for i, row := range secretWords {
		n := len(row.word)
		x.last[row.word[n-2]%32][row.word[n-1]%32] |= 1 << (i % 64)
	}
	return x
})

func (x *index) starts(s string, i int) uint8 { return x.first[s[i]%64][at(s, i+1)%64] }

// rowsEnding has bit i%64 set for each row i of secretWords that may end at end.
func (x *index) rowsEnding(s string, end int) uint64 {
	return x.last[at(s, end-2)%32][s[end-1]%32]
}
