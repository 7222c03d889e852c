package synth

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript"
)

func made(t *testing.T, size int64) []byte {
	var b bytes.Buffer
	s := New(&b, "5e551011", "/home/dev/shop", 1)
	s.Work(size)
	if err := s.Flush(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestTheMixIsThatOfRealTranscripts(t *testing.T) {
	const size = 8e6
	data := made(t, size)
	for line := range bytes.Lines(data) {
		if !json.Valid(line) {
			t.Fatalf("not JSON: %s", line)
		}
	}
	var c transcript.Cursor
	var results, commands float64
	err := c.Advance(t.Context(), bytes.NewReader(data), func(r *transcript.Record) {
		for _, result := range r.Results {
			if results++; result.Call.Tool == "Bash" {
				commands++
			}
		}
	})
	n := c.Counts()
	if err != nil || n != (transcript.Counts{Records: n.Records}) {
		t.Errorf("%+v, %v", n, err)
	}
	packer, _ := zstd.NewWriter(nil) // only options can fail
	for name, v := range map[string]struct{ got, real float64 }{
		"bytes a record":      {size / float64(n.Records), 2530},
		"commands a megabyte": {commands / size * 1e6, 34},
		"share of Bash":       {commands / results, 0.44},
		"compression":         {size / float64(len(packer.EncodeAll(data, nil))), 6.6},
	} {
		if t.Log(name, v); v.got < v.real*0.8 || v.got > v.real*1.2 {
			t.Errorf("%s: %.2f, and in real transcripts %.2f", name, v.got, v.real)
		}
	}
}

func TestRepeatedRealRecordsAreNoReplays(t *testing.T) {
	dir := t.TempDir()
	if _, err := Find(dir); err == nil {
		t.Error("an empty folder passes")
	}
	if err := os.WriteFile(filepath.Join(dir, "a.jsonl"), bytes.TrimSpace(made(t, 1e5)), 0o600); err != nil {
		t.Fatal(err)
	}
	var joined bytes.Buffer
	r, err := Find(dir)
	if err == nil {
		err = r.Write(&joined, 1e6)
	}
	if err != nil || joined.Len() < 1e6 {
		t.Fatal(joined.Len(), err)
	}
	o, err := transcript.ReadOutline(t.Context(), &joined)
	if err != nil || o.Counts != (transcript.Counts{Records: o.Counts.Records}) {
		t.Errorf("%+v, %v", o.Counts, err)
	}
}
