package hooks

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/testdata/fake"
)

// afterWork returns a new session in a project whose last one added coupons.
func afterWork(t *testing.T, config string) *rig {
	r := newRig(t)
	last := fake.New("c0ffee00-last")
	last.User("Add coupons")
	last.Edit("cart/coupon.go")
	last.Compact(strings.Repeat("A long story. ", 2000))
	last.Agent("Expiry is still to do.")
	last.Save(t, r.env.ClaudeDir)
	if err := r.env.Store.Create(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(r.env.Store.ConfigPath(), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) opening(source string) (context, message string) {
	out := r.fire("SessionStart", fake.Fields{"source": source})
	return gjson.Get(out, "hookSpecificOutput.additionalContext").Str, gjson.Get(out, "systemMessage").Str
}

func TestTheLastSessionIsOffered(t *testing.T) {
	for _, source := range []string{"startup", "clear"} {
		r := afterWork(t, "")
		context, message := r.opening(source)
		r.expect(context, `"Add coupons" (`, " days ago)", "resume c0ffee00-last`", "!Expiry")
		r.expect(message, `"Add coupons" (`, "/carryover-resume")
		if context, _ := r.opening(source); context != "" {
			t.Errorf("a second registration said it again: %s", context)
		}
	}
}

func TestTheLastSessionIsInjectedOnRequest(t *testing.T) {
	r := afterWork(t, "handoff: inject\n")
	context, _ := r.opening("clear")
	r.expect(context, "A long story.", "Expiry is still to do.")
	entries, err := journal.Read(r.env.Store, "c0ffee00-last")
	if wording.Units(context) > 9500 || err != nil || len(entries) != 1 || entries[0].Kind != journal.Resumed {
		t.Errorf("%d units, and the journal has %+v, %v", wording.Units(context), entries, err)
	}
}

func TestNoSessionIsOffered(t *testing.T) {
	idle := newRig(t)
	last := fake.New("last")
	last.User("Add coupons")
	last.Agent("Which kind?")
	last.Save(t, idle.env.ClaudeDir)
	for r, source := range map[*rig]string{afterWork(t, "handoff: off\n"): "clear", afterWork(t, ""): "resume", idle: "startup"} {
		if context, message := r.opening(source); strings.Contains(context+message, "coupons") {
			t.Errorf("at %s: %s %s", source, context, message)
		}
	}
}
