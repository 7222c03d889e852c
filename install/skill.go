package install

import (
	"bytes"
	"path/filepath"

	"github.com/carryover/carryover/install/plugin"
)

// skillMark tells a skill that init wrote from one that the user has taken over.
const skillMark = "<!-- `carryover init` replaces and removes this file. Delete this line to make it yours. -->\n"

func (s Setup) skillPath() string {
	return filepath.Join(filepath.Dir(s.Settings), "skills", plugin.SkillName, "SKILL.md")
}

// AddSkill plans to put the recall skill beside the settings file, or to bring
// it up to date.
func (s Setup) AddSkill() (Change, error) {
	c, err := unchanged(s.skillPath())
	if c.first = !c.before.Exists; c.first || marked(c.before) {
		c.after = content{Exists: true, Data: []byte(plugin.Skill(s.Binary) + "\n" + skillMark)}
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
