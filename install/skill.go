package install

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

//go:embed plugin/skills/recall/SKILL.md
var pluginSkill string

// skillName names the skill outside the plugin, where "recall" may be taken.
const skillName = "carryover-recall"

// skillMark tells a skill that init wrote from one that the user has taken over.
const skillMark = "<!-- `carryover init` replaces and removes this file. Delete this line to make it yours. -->\n"

// skillFor returns the plugin's skill with commands that run binary.
func skillFor(binary string) string {
	const launcher = `sh "${CLAUDE_PLUGIN_ROOT}/scripts/carryover"`
	if quoted, err := syntax.Quote(binary, syntax.LangBash); err == nil {
		binary = quoted
	}
	return strings.NewReplacer(launcher, binary, "name: recall", "name: "+skillName).Replace(pluginSkill)
}

func (s Setup) skillPath() string {
	return filepath.Join(filepath.Dir(s.Settings), "skills", skillName, "SKILL.md")
}

// AddSkill plans to put the recall skill beside the settings file, or to bring
// it up to date.
func (s Setup) AddSkill() (Change, error) {
	c, err := unchanged(s.skillPath())
	if c.first = !c.before.Exists; c.first || marked(c.before) {
		c.after = content{Exists: true, Data: []byte(skillFor(s.Binary) + "\n" + skillMark)}
	}
	return c, err
}

// RemoveSkill plans to undo AddSkill.
func (s Setup) RemoveSkill() (Change, error) {
	c, err := unchanged(s.skillPath())
	if c.last = marked(c.before); c.last {
		c.after = content{}
	}
	return c, err
}

func marked(c content) bool { return bytes.Contains(c.Data, bytes.TrimSpace([]byte(skillMark))) }
