package main

import (
	"encoding/json"
	"io"
)

// schema is the version that every --json report carries as "schema".
const schema = 1

// printJSON escapes "<", so that an agent that runs a command meets none of its host's tags.
func printJSON[T any](w io.Writer, report T) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(report)
}
