package archive

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// mark is the end of a range as it was captured. It outlives the segment that
// first held the range, since another machine may have continued from there.
type mark struct {
	Key   string
	End   int64
	Order int64
	CRC   uint32
}

// markList is one string in JSON, of words KEY:END:ORDER:CRC. Every capture
// reads all marks, and as objects they took most of its time.
type markList []mark

func (l markList) MarshalText() (text []byte, _ error) {
	for i, m := range l {
		if i > 0 {
			text = append(text, ' ')
		}
		text = fmt.Appendf(text, "%s:%d:%d:%d", m.Key, m.End, m.Order, m.CRC)
	}
	return text, nil
}

func (l *markList) UnmarshalText(text []byte) error {
	words := strings.Fields(string(text))
	*l = make(markList, len(words))
	for i, word := range words {
		key, word, _ := strings.Cut(word, ":")
		end, word, _ := strings.Cut(word, ":")
		order, crc, _ := strings.Cut(word, ":")
		e, endErr := strconv.ParseInt(end, 10, 64)
		o, orderErr := strconv.ParseInt(order, 10, 64)
		c, crcErr := strconv.ParseUint(crc, 10, 32)
		if err := errors.Join(endErr, orderErr, crcErr); err != nil {
			return err
		}
		(*l)[i] = mark{key, e, o, uint32(c)}
	}
	return nil
}
