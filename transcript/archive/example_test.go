package archive_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// A captured transcript can be read after its host has deleted it.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	path, s := filepath.Join(dir, "5e551011.jsonl"), store.Store{Dir: filepath.Join(dir, "store")}
	check(os.WriteFile(path, []byte(`{"type":"user","message":{"content":"Hello"}}`+"\n"), 0o600))

	source, err := archive.Gather(path)
	check(err)
	_, err = archive.Capture(context.Background(), s, source, time.Now())
	check(err)
	check(os.Remove(path))

	session, err := archive.Find(s, "5e55")
	check(err)
	file, _ := session.Transcript()
	r := file.Newest().Open()
	defer r.Close()
	data, err := io.ReadAll(r.From(0))
	check(err)
	fmt.Print(session.ID, " ", string(data))
	// Output: 5e551011 {"type":"user","message":{"content":"Hello"}}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
