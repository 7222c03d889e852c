package hooks

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
)

func TestTheSummariserMayHaveTheSessionsAgentType(t *testing.T) {
	for agentType, want := range map[string]string{"reviewer": "!" + ask, "Explore": ask} {
		r := newRig(t)
		r.Turn(grams)
		r.Turn(ask)
		r.save().fire("PreCompact", fake.Fields{"agent_type": "reviewer"})
		r.fire("SubagentStop", fake.Fields{"agent_id": "a0", "agent_type": agentType, "last_assistant_message": "<summary>" + ask + "</summary>"})
		r.expect(r.start(), grams, want)
	}
}

// age makes every mark of a compaction older.
func (r *rig) age(by time.Duration) {
	marks, _ := filepath.Glob(filepath.Join(r.env.Store.SessionDir(r.Session), compacting, "*"))
	for _, path := range marks {
		info, err := os.Stat(path)
		if err != nil || os.Chtimes(path, time.Time{}, info.ModTime().Add(-by)) != nil {
			r.t.Fatalf("cannot age %s", path)
		}
	}
}

func TestAPreparedSummaryWaits(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(r *rig)
		want      []string
	}{
		"for hours":                {func(*rig) {}, []string{grams, "!" + ask}},
		"past a second PreCompact": {func(r *rig) { r.fire("PreCompact") }, []string{grams, "!" + ask}},
		"until a newer one":        {func(r *rig) { r.summarise(grams) }, []string{"!" + grams, ask}},
		"until a boundary":         {func(r *rig) { r.Compact(ask); r.Turn("Go on with it"); r.save() }, []string{grams, ask}},
		"past a subagent's compaction": {func(r *rig) {
			helper := r.Subagent("a7")
			helper.User("Look for the scales")
			helper.Save(r.t, r.env.ClaudeDir)
			r.expect(r.digest(grams, fake.Fields{"agent_id": "a7"}), "the scales")
		}, []string{grams, "!" + ask}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Turn(grams)
			r.Turn(ask)
			r.save().fire("PreCompact")
			r.summarise(ask)
			r.age(3 * time.Hour)
			c.meanwhile(r)
			r.expect(r.start(), c.want...)
		})
	}
}
