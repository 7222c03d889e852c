package index

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// blockSize is where compression stops paying for the time that it takes to
// decode a block for the sake of one passage.
const blockSize = 12 << 10

// Passage is a piece of one text of a record.
type Passage struct {
	Key     Key
	UUID    string
	Offset  int64
	Seq     int64
	Time    time.Time
	Speaker speech.Speaker
	About   string
	Text    string
}

func appendPassage(b []byte, p Passage) []byte {
	for _, n := range [...]int64{int64(p.Key), p.Offset, p.Seq, p.Time.UnixMilli(), int64(p.Speaker)} {
		b = binary.AppendVarint(b, n)
	}
	for _, s := range [...]string{p.UUID, p.About, p.Text} {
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
		p := Passage{Key: Key(number()), Offset: number(), Seq: number(), Time: time.UnixMilli(number()).UTC(), Speaker: speech.Speaker(number())}
		p.UUID, p.About, p.Text = str(), str(), str()
		if p.Speaker > speech.Output {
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
