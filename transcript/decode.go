package transcript

import "strings"

// verdict is what a decoder made of a line.
type verdict uint8

const (
	broken  verdict = iota // not one JSON object
	foreign                // not a line of this host's
	unknown                // the host's, but of a type that this release does not know
	known
)

// decoder turns the lines of one batch into records, whichever host wrote them.
type decoder struct {
	last   Host // of the line before, and so the one to try first
	keep   keep
	claude claudeDecoder
}

func newDecoder(m manner) *decoder {
	return &decoder{keep: m.keep, claude: claudeDecoder{terse: m.terse, envelope: envelope{keep: m.keep}}}
}

// decode appends at least one record, unless the line is broken.
func (d *decoder) decode(line string, records *[]Record) verdict {
	if v := d.as(d.last, line, records); v != foreign {
		return v
	}
	for _, h := range Hosts() {
		if h == d.last {
			continue
		}
		if v := d.as(h, line, records); v != foreign {
			d.last = h
			return v
		}
	}
	// A new type of Claude Code's is still a link in its chain of records.
	d.claude.decode(line, grow(records))
	return unknown
}

func (d *decoder) as(h Host, line string, records *[]Record) (v verdict) {
	first := len(*records)
	switch h {
	case Codex:
		v = decodeCodex(line, d.keep, records)
	case Gemini:
		v = decodeGemini(line, d.keep, records)
	default:
		if whole, understood := d.claude.decode(line, grow(records)); understood {
			return known
		} else if whole {
			v = foreign
		}
	}
	if v == broken || v == foreign {
		*records = (*records)[:first]
	}
	return v
}

// grow appends an empty record. The result is valid until the next one.
func grow(records *[]Record) *Record {
	*records = append(*records, Record{})
	return &(*records)[len(*records)-1]
}

// lastRecordIn returns where the last record in a broken line seems to start, or -1.
func lastRecordIn(line string) int {
	for _, h := range Hosts() {
		for _, start := range h.client().facts().recordStarts {
			if i := strings.LastIndex(line, start); i > 0 {
				return i
			}
		}
	}
	return -1
}
