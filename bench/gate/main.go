// Gate replays transcripts through the real Stop hook, and prints each nudge.
//
//	go run ./bench/gate [-json] PATH...
//
// A PATH is a transcript (.jsonl or .gz), or a folder to search for them. Each
// session is attended, starts with an empty store, and stops wherever a turn
// ends in a reply. Its compactions count as having had their digests.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

type report struct {
	Schema   int       `json:"schema"`
	Sessions []session `json:"sessions"`
}

func main() {
	asJSON := flag.Bool("json", false, "report as JSON")
	flag.Parse()
	if err := run(flag.Args(), *asJSON, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "gate:", err)
		os.Exit(1) //nolint:forbidigo // this is a program's main
	}
}

func run(paths []string, asJSON bool, out io.Writer) error {
	r := report{Schema: 1}
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "agent-") || !strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".jsonl") {
				return err
			}
			data, err := load(path)
			if err != nil {
				return err
			}
			s, err := replay(context.Background(), data)
			s.Path = path
			r.Sessions = append(r.Sessions, s)
			return err
		})
		if err != nil {
			return err
		}
	}
	if len(r.Sessions) == 0 {
		return errors.New("no transcripts; the form is `gate [-json] PATH...`")
	}
	if asJSON {
		return json.NewEncoder(out).Encode(r)
	}
	stops, fired := 0, 0
	for _, s := range r.Sessions {
		if stops += s.Stops; s.Nudge != "" {
			fired++
			fmt.Fprintf(out, "%s, stop %d of %d\n%s\n\n", s.Path, s.At, s.Stops, s.Nudge)
		}
	}
	fmt.Fprintf(out, "The gate fired in %d of %d sessions (%d stops).\n", fired, len(r.Sessions), stops)
	return nil
}

func load(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, ".gz") {
		return data, err
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(r)
}
