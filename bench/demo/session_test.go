package demo

import (
	"flag"
	"os"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

var update = flag.Bool("update", false, "rewrite session.jsonl")

func TestSessionIsCurrent(t *testing.T) {
	s := fake.New("5e1f0c2a-7b3d-4c8e-9a46-d20b81f7c3e5")
	s.Extra = fake.Fields{"gitBranch": "partial-refunds"}
	partialRefunds(s)
	safeRetries(s)
	if *update {
		if err := os.WriteFile("session.jsonl", s.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if s.String() != session {
		t.Error("session.jsonl is not what this file writes; run `go test ./bench/demo -update`")
	}
}

func read(s *fake.Transcript, name, text string) {
	s.Call("Read", fake.Fields{"file_path": s.Cwd + "/" + name}, fake.Result{Output: text})
}

func edit(s *fake.Transcript, name, before, after string) {
	path := s.Cwd + "/" + name
	s.Call("Edit", fake.Fields{"file_path": path, "old_string": before, "new_string": after}, fake.Result{Output: "The file " + path + " has been updated."})
}

// partialRefunds is the first window. Its summary still has the user's rules,
// and names two of them as lessons.
func partialRefunds(s *fake.Transcript) {
	s.User("Add partial refunds to the billing API. Keep all money in integer cents, no floats.")
	s.Agent("I'll start with how refunds work today.")
	read(s, "billing/refunds.py", "1\tdef refund(order):\n2\t    return gateway.refund(order.charge_id, order.total_cents)")
	read(s, "billing/api.py", "1\t@app.post(\"/orders/{order_id}/refunds\")\n2\tdef create_refund(order_id: int):")
	s.Agent("A refund always covers the whole order. I could add an amount column with a migration, or use the existing payments table.")

	s.User("Use the payments table. Don't ever touch migrations/, the DBA owns it.")
	edit(s, "billing/refunds.py", "def refund(order):", "def refund(order, amount_cents):")
	edit(s, "billing/api.py", "def create_refund(order_id: int):", "def create_refund(order_id: int, amount_cents: int):")
	edit(s, "tests/test_refunds.py", "def test_full_refund(", "def test_partial_refund(order):\n    assert refund(order, 500).amount_cents == 500\n\n\ndef test_full_refund(")
	s.Fail("pytest tests/", "ImportError while loading conftest '/home/dev/shop/tests/conftest.py'.\ntests/conftest.py:3: in <module>\n    import psycopg\nE   ModuleNotFoundError: No module named 'psycopg'")
	s.Agent("That pytest is outside the project's environment.")
	s.Bash("uv run pytest tests/", "tests/test_orders.py ..........\ntests/test_refunds.py .......\n\n======== 17 passed in 1.92s ========")
	s.Agent("The tests pass. The dev database still has refunds in the old shape, so I'll reset it before trying the endpoint.")
	s.Reject("Bash", fake.Fields{"command": "docker compose down -v"}, "no, that volume is our only copy of the seed data")
	s.Agent("I'll leave it as it is. Old rows read as full refunds, so nothing needs resetting. Partial refunds work, and all 17 tests pass.")

	s.User("looks good, commit it")
	s.Bash(`git commit -am "Add partial refunds"`, "[partial-refunds 3f9c2d1] Add partial refunds\n 3 files changed, 41 insertions(+), 6 deletions(-)")
	s.Agent("Committed as 3f9c2d1.")
	s.Compact(`1. Request: add partial refunds to the billing API. "Keep all money in integer cents, no floats." Use the payments table and leave migrations/ alone.
2. Done: refund() in billing/refunds.py and the endpoint in billing/api.py take amount_cents; tests in tests/test_refunds.py. All 17 pass. Committed as 3f9c2d1.
3. Errors: pytest needed the project's environment. The user declined a reset of the dev database.
4. Pending: nothing.

Keep:
rule | run docker compose down | no, that volume is our only copy of the seed data | Never pass -v.
rule | session | Don't ever touch migrations/, the DBA owns it. | Make no migration.`)
}

// safeRetries is the second window. Its summary is a fair account of it, and
// has next to nothing of the first.
func safeRetries(s *fake.Transcript) {
	s.User("Now make refunds safe to retry: the same Idempotency-Key must refund once.")
	read(s, "billing/refunds.py", "1\tdef refund(order, amount_cents):\n2\t    return gateway.refund(order.charge_id, amount_cents)")
	s.Agent("The payments table has a reference column that can hold the key.")
	edit(s, "billing/refunds.py", "def refund(order, amount_cents):", "def refund(order, amount_cents, key):\n    if earlier := payments.by_reference(key):\n        return earlier")
	edit(s, "billing/payments.py", "def by_order(", "def by_reference(key):\n    return db.one(\"select * from payments where reference = %s\", key)\n\n\ndef by_order(")
	edit(s, "tests/test_refunds.py", "def test_partial_refund(", "def test_retry(order):\n    ...\n\n\ndef test_race(order):\n    ...\n\n\ndef test_partial_refund(")
	s.Bash("uv run pytest tests/ 2>&1 | tail -5", "tests/test_refunds.py:58: AssertionError\n======== short test summary info ========\n"+
		"FAILED tests/test_refunds.py::test_race - assert 1000 == 500\n======== 1 failed, 18 passed in 2.31s ========")
	read(s, "billing/payments.py", "1\tdef by_reference(key):\n2\t    return db.one(\"select * from payments where reference = %s\", key)")
	s.Agent("Two requests at once both miss the lookup. Next I'll lock the order row before looking up the key.")
	s.Compact(`1. Request: "Now make refunds safe to retry: the same Idempotency-Key must refund once." From earlier: "Keep all money in integer cents, no floats."
2. Done: partial refunds, stored in the payments table. refund() in billing/refunds.py now returns the earlier refund for a key it has seen.
3. Current work: tests for retries are in tests/test_refunds.py.
4. Next step: lock the order row before looking up the key.

Keep:`)
}
