// Package plugin is carryover as a Claude Code plugin: this folder is what the
// client installs. The Go code gives init the same skill.
package plugin

import (
	_ "embed"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// Name is the plugin's name in its manifest.
	Name = "carryover"
	// SkillName names the skill outside the plugin, where "recall" may be taken.
	SkillName = "carryover-recall"

	launcher = `sh "${CLAUDE_PLUGIN_ROOT}/scripts/carryover"`
)

//go:embed skills/recall/SKILL.md
var skill string

// Skill returns the recall skill for use without the plugin, with commands that
// run binary.
func Skill(binary string) string {
	if quoted, err := syntax.Quote(binary, syntax.LangBash); err == nil {
		binary = quoted
	}
	return strings.NewReplacer(launcher, binary, "name: recall", "name: "+SkillName).Replace(skill)
}
