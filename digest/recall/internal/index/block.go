package index

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// blockSize is where compression stops paying for the time that it takes to
// decode a block for the sake of one passage.
const blockSize = 12 << 10

// ID is a passage's rowid in its table: its hour, and below that its number. So
// the latest passages come first when a table is read backwards, in whatever
// order their sessions were indexed.
type ID int64

const numberBits = 32

func idOf(when time.Time, number int64) ID {
	return ID(min(max(when.Unix()/3600, 0), math.MaxInt32)<<numberBits | number)
}

// SameHour reports whether the order of two ids says nothing of their times.
func (id ID) SameHour(other ID) bool { return id>>numberBits == other>>numberBits }

func (id ID) number() int64 { return int64(id) & (1<<numberBits - 1) }

// Passage is a piece of one text of a record.
type Passage struct {
	ID        ID
	Table     Table
	UUID      string
	Offset    int64
	Seq       int64
	Turn      int64 // the Seq of the prompt that it follows
	Time      time.Time
	Speaker   speech.Speaker
	Command   bool // it is a shell's line
	Continues bool // the passage before it is of the same text
	About     string
	Path      string // the file that a call read or edited
	Text      string
	Context   string // what it answers or follows, by which it is found too
}

// The bits of a stored passage's flags.
const (
	inTalk = 1 << iota
	isCommand
	continues
)

func appendPassage(b []byte, p Passage) []byte {
	var flags int64
	for i, set := range [...]bool{p.Table == Talk, p.Command, p.Continues} {
		if set {
			flags |= 1 << i
		}
	}
	for _, n := range [...]int64{int64(p.ID), p.Offset, p.Seq, p.Turn, p.Time.UnixMilli(), int64(p.Speaker), flags} {
		b = binary.AppendVarint(b, n)
	}
	for _, s := range [...]string{p.UUID, p.About, p.Path, p.Text, p.Context} {
		b = append(binary.AppendVarint(b, int64(len(s))), s...)
	}
	return b
}

var errBlock = errors.New("a block does not parse")

func parseBlock(b []byte) (list []Passage, err error) {
	text, at := string(b), 0
	number := func() int64 {
		n, size := binary.Varint(b[at:])
		if size <= 0 {
			err = errBlock
			return 0
		}
		at += size
		return n
	}
	str := func() string {
		n := number()
		if n < 0 || n > int64(len(b)-at) {
			err = errBlock
			return ""
		}
		at += int(n)
		return text[at-int(n) : at]
	}
	for at < len(b) && err == nil {
		p := Passage{
			ID: ID(number()), Table: Tools, Offset: number(), Seq: number(), Turn: number(),
			Time: time.UnixMilli(number()).UTC(), Speaker: speech.Speaker(number()),
		}
		flags := number()
		if p.Command, p.Continues = flags&isCommand != 0, flags&continues != 0; flags&inTalk != 0 {
			p.Table = Talk
		}
		p.UUID, p.About, p.Path, p.Text, p.Context = str(), str(), str(), str(), str()
		if p.Speaker >= speech.Hook {
			err = errBlock
		}
		list = append(list, p)
	}
	return list, err
}

// codec compresses blocks. Each half is made when it is first needed.
type codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
	plain   []byte
}

func (c *codec) encode(block []byte) (_ []byte, err error) {
	if c.encoder == nil {
		c.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(64<<10), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
		if err != nil {
			return nil, err
		}
	}
	return c.encoder.EncodeAll(block, nil), nil
}

func (c *codec) decode(data []byte) (_ []Passage, err error) {
	if c.decoder == nil {
		if c.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(1<<20)); err != nil {
			return nil, err
		}
	}
	if c.plain, err = c.decoder.DecodeAll(data, c.plain[:0]); err != nil {
		return nil, err
	}
	return parseBlock(c.plain)
}
