package recall

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript"
)

const notePrefix = "note:"

// ErrAddress is wrapped by the error for a text that is not an address.
var ErrAddress = errors.New("not an address")

// address is SESSION:RECORD. Both are the starts of ids, but a record without
// a uuid is named by @OFFSET.
type address struct {
	session string
	record  string // empty for an offset
	offset  int64
}

func parseAddress(text string) (address, error) {
	// An address is often copied along with the punctuation around it.
	session, record, _ := strings.Cut(strings.Trim(text, " `'\"()[]<>.,;"), ":")
	a := address{session: session, record: record}
	valid := session != "" && record != ""
	if digits, ok := strings.CutPrefix(record, "@"); ok {
		offset, err := strconv.ParseUint(digits, 10, 63)
		a.record, a.offset, valid = "", int64(offset), valid && err == nil
	}
	if !valid {
		return a, fmt.Errorf("%q is %w", text, ErrAddress)
	}
	return a, nil
}

func (a address) names(r *transcript.Record) bool {
	if a.record != "" {
		return strings.HasPrefix(r.UUID, a.record)
	}
	// Each of a session's files may have some record at an offset.
	return r.Offset == a.offset && r.UUID == "" && (r.Kind != transcript.Other || len(r.Notices) > 0)
}
