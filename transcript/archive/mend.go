package archive

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// cure is a source file that is proved to start as a generation does, which is
// damaged or torn.
type cure struct {
	src   live
	proof io.ReaderAt // src as the generation has it, which may be less redacted
	upTo  int64
	rest  int64 // where the generation's torn secret starts, or else its size
}

// covers reports whether a piece is to be taken from the source again.
func (c cure) covers(p piece) bool {
	return (p.lost() || p.end() > c.rest) && c.upTo > 0 && p.end() <= c.upTo
}

// tornAt returns where a redacted secret starts that g ends in the middle of, or
// else g's size. A capture took it half-written, when it could not be recognised.
func (s Session) tornAt(g Generation, file SourceFile) int64 {
	at := g.Size
	if s.redactions.ID() == "" || at == 0 || file.Info.Size() <= at {
		return at
	}
	f, err := store.Open(file.Path)
	if err != nil {
		return at // the capture reports it
	}
	defer f.Close()
	_ = s.redactions.Find(f, g.Size, g.Size+1, func(start, _ int64) { at = min(at, start) })
	return at
}

func (s Session) torn(src Source) bool {
	return slices.ContainsFunc(src.Files, func(file SourceFile) bool {
		held, ok := s.File(file.Name)
		return ok && s.tornAt(held.Newest(), file) < held.Newest().Size
	})
}

// cures finds, by the id of each damaged generation, the file of src that still
// has some of what it has lost. done closes them.
func (w *Writer) cures(ctx context.Context, session Session, src Source) (cures map[string]cure, done func()) {
	cures = map[string]cure{}
	var open []io.Closer
	for _, file := range src.Files {
		held, _ := session.File(file.Name)
		for _, g := range held.chains() {
			rest := session.tornAt(g, file)
			if rest == g.Size && !slices.ContainsFunc(g.pieces, piece.lost) {
				continue
			}
			f, content, err := openSource(file, time.Time{})
			if err != nil {
				break // the capture reports it
			}
			open = append(open, f)
			content = content.redacted(session.redactions)
			c := cure{content, content, w.agreement(ctx, g, content), rest}
			if content.raw != nil {
				for _, proof := range []io.ReaderAt{content.raw, session.redactions.View(io.NewSectionReader(content.raw, 0, g.Size))} {
					if upTo := w.agreement(ctx, g, proof); upTo > c.upTo {
						c.proof, c.upTo = proof, upTo
					}
				}
			}
			if slices.ContainsFunc(g.pieces, c.covers) {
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
