package install

import (
	"bytes"
	"embed"
	"errors"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/hooks/cmdline"
)

//go:embed plugin/skills
var pluginSkills embed.FS

// skillMark tells a skill that init wrote from one that the user has taken over.
const skillMark = "<!-- `carryover init` replaces and removes this file. Delete this line to make it yours. -->\n"

// skill is one of the plugin's skills, as init writes it.
type skill struct {
	source string   // its name in the plugin
	names  []string // outside the plugin; it gets the first that the user has not taken
}

func recallSkill() skill { return skill{"recall", []string{"carryover-recall"}} }

func skills() []skill {
	return []skill{recallSkill(), {"pin", []string{"pin", "carryover-pin"}}, {"resume", []string{"carryover-resume"}}}
}

// text returns the skill under a name, with commands that run binary.
func (k skill) text(name, binary string) string {
	const launcher = `sh "${CLAUDE_PLUGIN_ROOT}/scripts/carryover"`
	data, _ := pluginSkills.ReadFile("plugin/skills/" + k.source + "/SKILL.md") // it is embedded
	return strings.NewReplacer(launcher, cmdline.Join(binary), "name: "+k.source, "name: "+name).Replace(string(data))
}

func skillPath(dir, name string) string { return filepath.Join(dir, "skills", name, "SKILL.md") }

// AddSkill plans to put the recall skill beside the settings file, or to bring
// it up to date.
func (s Setup) AddSkill() (Change, error) {
	changes, err := s.planSkill(recallSkill(), true, nil)
	return changes[0], err
}

// RemoveSkill plans to undo AddSkill.
func (s Setup) RemoveSkill() (Change, error) {
	changes, err := s.planSkill(recallSkill(), false, nil)
	return changes[0], err
}

// planSkills is AddSkill or RemoveSkill for every skill. It takes no name that a
// skill or command has beside the settings file or in one of the other folders,
// since one would hide the other.
func (s Setup) planSkills(wanted bool, others []string) ([]Change, error) {
	var all []Change
	for _, k := range skills() {
		changes, err := s.planSkill(k, wanted, others)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	return all, nil
}

// ownSkills returns the paths of the skills that are ours once changes are made.
func (s Setup) ownSkills(changes []Change) (paths []string) {
	if changes == nil { // none are planned, but an earlier run may have written some
		changes, _ = s.planSkills(false, nil)
		for i := range changes {
			changes[i].after = changes[i].before
		}
	}
	for _, c := range changes {
		if marked(c.after) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// planSkill returns a Change for each of the skill's names.
func (s Setup) planSkill(k skill, wanted bool, others []string) (changes []Change, err error) {
	dir := filepath.Dir(s.Settings)
	for i, name := range k.names {
		c, readErr := unchanged(skillPath(dir, name))
		// The last name is ours alone, so only an earlier one can be another's.
		yields := i < len(k.names)-1 && taken(name, append([]string{dir}, others...))
		switch {
		case readErr != nil && !yields:
			err = errors.Join(err, readErr)
		case wanted && !yields:
			if c.first = !c.before.Exists; c.first || marked(c.before) {
				c.after = content{Exists: true, Data: []byte(k.text(name, s.Binary) + "\n" + skillMark)}
			}
			wanted = false
		case marked(c.before):
			c.after, c.last = content{}, true
		}
		changes = append(changes, c)
	}
	return changes, err
}

// taken reports whether one of the folders has a skill or command of the user's by that name.
func taken(name string, dirs []string) bool {
	for _, dir := range dirs {
		c, _ := read(skillPath(dir, name))
		if c.Exists && !marked(c) || !missing(filepath.Join(dir, "commands", name+".md")) {
			return true
		}
	}
	return false
}

func marked(c content) bool { return bytes.Contains(c.Data, bytes.TrimSpace([]byte(skillMark))) }
