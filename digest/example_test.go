package digest_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/carryover/carryover/digest"
)

// A digest is what a ledger holds and a summary lacks.
func ExampleLedger_Digest() {
	const records = `{"type":"user","uuid":"1","message":{"content":"Keep prices in whole cents"}}
{"type":"user","uuid":"2","parentUuid":"1","message":{"content":"Add a coupon field"}}
`
	var ledger digest.Ledger
	if err := ledger.Advance(context.Background(), strings.NewReader(records)); err != nil {
		log.Fatal(err)
	}
	for _, item := range ledger.Digest(digest.Options{Summary: "The task: add a coupon field."}).Items {
		fmt.Println(item.Record, item.Quote)
	}
	// Output: 1 Keep prices in whole cents
}
