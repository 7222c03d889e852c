package notes

import (
	"encoding/binary"
	"strconv"
	"strings"
	"time"
)

// The cache spells an entry as a run of strings, each after its length. That
// reads ten times as fast as JSON.

// texts lists the entry's fields that are strings already.
func (e *entry) texts() [15]*string {
	return [...]*string{
		&e.name, &e.Op, &e.Hash, &e.ID, &e.Text, &e.Project, &e.Path, (*string)(&e.Source), &e.Session, &e.Replaces, &e.File,
		(*string)(&e.Kind), (*string)(&e.Moment), &e.Quote, &e.Record,
	}
}

func (e entry) appendTo(data []byte) []byte {
	put := func(text string) { data = append(binary.LittleEndian.AppendUint32(data, uint32(len(text))), text...) }
	for _, text := range e.texts() {
		put(*text)
	}
	for _, t := range []time.Time{e.Time, e.Said} {
		spelled, _ := t.MarshalBinary() // it came from JSON, whose zones it can spell
		put(string(spelled))
	}
	put(strconv.Itoa(e.Seq))
	put(strconv.FormatBool(e.Hold))
	put(strconv.FormatBool(e.Global))
	put(strings.Join(e.Superseded, " "))
	return data
}

// decodeEntries reads what appendTo wrote, as far as it is whole.
func decodeEntries(data []byte) (list []entry) {
	rest, whole := string(data), true
	next := func() string {
		if whole = whole && len(rest) >= 4; !whole {
			return ""
		}
		end := 4 + uint64(binary.LittleEndian.Uint32([]byte(rest[:4])))
		if whole = end <= uint64(len(rest)); !whole {
			return ""
		}
		text := rest[4:end]
		rest = rest[end:]
		return text
	}
	for rest != "" {
		e := entry{Version: version}
		for _, text := range e.texts() {
			*text = next()
		}
		_ = e.Time.UnmarshalBinary([]byte(next())) // a time that is lost is zero
		_ = e.Said.UnmarshalBinary([]byte(next()))
		e.Seq, _ = strconv.Atoi(next())
		e.Hold, e.Global = next() == "true", next() == "true"
		if e.Superseded = strings.Fields(next()); !whole {
			break
		}
		list = append(list, e)
	}
	return list
}
