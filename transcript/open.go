package transcript

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript/store"
)

// packed ends the name of a transcript that its host has compressed.
const packed = ".zst"

const maxRecent = 128 << 10

// Content is the bytes of a transcript, as they were before any compression.
type Content struct {
	file *os.File

	mu      sync.Mutex // guards the rest
	decoder *zstd.Decoder
	at      int64  // how much decoder has given
	recent  []byte // the last of that, for a reader that looks back a little
}

// Open opens a transcript, which must be a regular file. Reading a compressed
// one far backwards starts again from its top.
func Open(path string) (*Content, error) {
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	c := &Content{file: f}
	if strings.HasSuffix(path, packed) && HostOf(path) == Codex {
		if c.decoder, err = zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return c, nil
}

// ReadAt is io.ReaderAt's.
func (c *Content) ReadAt(p []byte, offset int64) (n int, err error) {
	if c.decoder == nil {
		return c.file.ReadAt(p, offset)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if back := c.at - offset; back > 0 && back <= int64(len(c.recent)) {
		n = copy(p, c.recent[len(c.recent)-int(back):])
	} else {
		err = c.seek(offset)
	}
	for err == nil && n < len(p) {
		var m int
		m, err = c.decoder.Read(p[n:])
		c.recent = newest(append(c.recent, newest(p[n:n+m], maxRecent)...), maxRecent)
		n, c.at = n+m, c.at+int64(m)
	}
	return n, c.named(err)
}

// Size returns how many bytes there are now. For a compressed file it reads them all.
func (c *Content) Size() (int64, error) {
	if c.decoder == nil {
		info, err := c.file.Stat()
		if err != nil {
			return 0, err
		}
		return info.Size(), nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	n, err := io.Copy(io.Discard, struct{ io.Reader }{c.decoder})
	c.at, c.recent = c.at+n, nil
	return c.at, c.named(err)
}

func (c *Content) seek(offset int64) error {
	if offset == c.at {
		return nil
	}
	if c.recent = nil; offset < c.at {
		if err := c.decoder.Reset(io.NewSectionReader(c.file, 0, 1<<62)); err != nil {
			return err
		}
		c.at = 0
	}
	n, err := io.CopyN(io.Discard, c.decoder, offset-c.at)
	c.at += n
	return err
}

func (c *Content) named(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("unpacking %s: %w", c.file.Name(), err)
}

// Stat describes the file as it is on the disk.
func (c *Content) Stat() (os.FileInfo, error) { return c.file.Stat() }

// Close closes the file.
func (c *Content) Close() error {
	if c.decoder != nil {
		c.decoder.Close()
	}
	return c.file.Close()
}
