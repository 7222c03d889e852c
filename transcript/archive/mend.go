package archive

import (
	"context"
	"io"
	"os"
	"slices"
	"time"
)

// cure is a source file that is proved to start as a damaged generation did.
type cure struct {
	src   live
	proof io.ReaderAt // src, or its raw bytes if the generation is not yet redacted
	upTo  int64
}

func (c cure) covers(p piece) bool { return c.upTo > 0 && p.end() <= c.upTo }

// cures finds, by the id of each damaged generation, the file of src that still
// has some of what it has lost. done closes them.
func (w *Writer) cures(ctx context.Context, session Session, src Source) (cures map[string]cure, done func()) {
	cures = map[string]cure{}
	var open []*os.File
	for _, file := range src.Files {
		held, _ := session.File(file.Name)
		for _, g := range held.chains() {
			if !slices.ContainsFunc(g.pieces, piece.lost) {
				continue
			}
			f, content, err := openSource(file, time.Time{})
			if err != nil {
				break // the capture reports it
			}
			open = append(open, f)
			content = content.redacted(session.redactions)
			c := cure{content, content, w.agreement(ctx, g, content)}
			if content.raw != nil {
				if upTo := w.agreement(ctx, g, content.raw); upTo > c.upTo {
					c.proof, c.upTo = content.raw, upTo
				}
			}
			if slices.ContainsFunc(g.pieces, func(p piece) bool { return p.lost() && c.covers(p) }) {
				cures[g.ID] = c
			}
		}
	}
	return cures, func() {
		for _, f := range open {
			_ = f.Close() // it was only read
		}
	}
}

// agreement returns how much of g's start src has. A CRC covers all before it,
// so the piece after a gap vouches for the gap too.
func (w *Writer) agreement(ctx context.Context, g Generation, src io.ReaderAt) (upTo int64) {
	var crc uint32
	for _, p := range g.pieces {
		var err error
		if crc, err = crcOf(src, p.start(), p.end(), crc, w.buffer()); err != nil || ctx.Err() != nil {
			break
		}
		if p.seg != nil && crc == p.crc {
			upTo = p.end()
		}
	}
	return upTo
}
