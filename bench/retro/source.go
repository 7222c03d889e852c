package retro

import (
	"context"
	"io"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Source is a transcript to measure.
type Source struct {
	Name string
	Path string // where a fork's ancestors are looked for; may be empty
	Size int64  // its weight in the progress
	// Open gives the transcript from its start, and is called several times.
	Open func() (io.ReadCloser, error)

	ancestors []transcript.File
}

// outline also returns the source to go on with, which for a fork starts with
// what its ancestors held, as the live hook's ledger does.
func (s Source) outline(ctx context.Context) (Source, transcript.Outline, error) {
	var o transcript.Outline
	read := func(r io.Reader) (err error) { o, err = transcript.ReadOutline(ctx, r); return err }
	err := s.read(read)
	if err != nil || s.Path == "" || len(o.Compactions) < 2 || !o.Compactions[0].Inherited {
		return s, o, err
	}
	s.ancestors = transcript.Ancestors(ctx, s.Path)
	var start int64 // of the fork's own records
	for _, f := range s.ancestors {
		start += f.Size
	}
	copied := o.Compactions[0].Offset + start
	err = s.read(read)
	// Up to the copy that the fork starts with, boundaries are the ancestors' to count.
	for i, c := range o.Compactions {
		o.Compactions[i].Inherited = c.Offset <= copied
	}
	return s, o, err
}

func (s Source) read(use func(io.Reader) error) error {
	var parts []io.Reader
	for _, ancestor := range s.ancestors {
		f, err := store.Open(ancestor.Path)
		if err != nil {
			return err
		}
		defer f.Close()
		parts = append(parts, io.LimitReader(f, ancestor.Size))
	}
	r, err := s.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return use(io.MultiReader(append(parts, r)...))
}
