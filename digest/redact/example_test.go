package redact_test

import (
	"fmt"
	"strings"

	"github.com/carryover/carryover/digest/redact"
)

func ExampleMask() {
	password := strings.Repeat("x9", 4)
	fmt.Println(redact.Mask("psql postgres://shop:" + password + "@db.example/shop"))
	// Output: psql postgres://shop:[redacted password]@db.example/shop
}
