package transcript_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/carryover/carryover/transcript"
)

// A cursor pairs each result with its call, and stops before a half-written line.
func ExampleCursor() {
	const records = `{"type":"user","uuid":"1","message":{"content":"Run the tests"}}
{"type":"assistant","uuid":"2","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make test"}}]}}
{"type":"user","uuid":"3","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"1 failed","is_error":true}]}}
{"type":"assistant","uuid":"4","mess`
	var cursor transcript.Cursor
	err := cursor.Advance(context.Background(), strings.NewReader(records), func(r *transcript.Record) {
		for _, words := range r.Words {
			fmt.Println("user:", words.Text)
		}
		for _, result := range r.Results {
			fmt.Printf("%s: %s\n", result.Call.Command, result.Output())
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("still to read:", records[cursor.Offset():])
	// Output:
	// user: Run the tests
	// make test: 1 failed
	// still to read: {"type":"assistant","uuid":"4","mess
}
