package main

import (
	"encoding/json"
	"io"
)

// schema is the version that every --json report carries as "schema".
const schema = 1

func printJSON[T any](w io.Writer, report T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(report)
}
