package cues

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/cues/internal/maintain"
)

// ask is a question as it is put to the history, for all the folders that have it.
type ask struct {
	Cue
	text    string     // the part of the question that says what it is about
	about   []string   // the cue's own names
	setting []string   // the folder's, for a question that names nothing
	exclude [][]string // of each folder
}

// key is the same wherever a question is inherited.
func (a ask) key() string {
	return strings.Join(slices.Concat([]string{"cue", strings.TrimSpace(a.Question)}, a.about), "\n")
}

// agenda returns the questions of some plans, the highest priority first and
// those without one last. Among equals the earlier plan leads, then the nearer
// file. A question that several folders inherit is asked once, under the
// exclusions of them all.
func agenda(plans []Plan) (list []ask) {
	place := map[string]int{}
	for _, p := range plans {
		setting := p.names()
		if slices.Reverse(setting); p.Folder != p.Root {
			setting = slices.Insert(setting, 0, filepath.Base(p.Folder))
		}
		cues := slices.Clone(p.Cues)
		slices.SortStableFunc(cues, func(a, b Cue) int { return cmp.Compare(len(b.Source), len(a.Source)) })
		for _, cue := range cues {
			a := ask{Cue: cue, text: cue.Question, about: cue.names(), setting: setting, exclude: [][]string{p.Exclude}}
			if maintain.IsGenerated(cue.Question) {
				a.text, _, _ = strings.Cut(cue.Question, " [scope: ")
				slices.Reverse(a.about) // its newest files are last
			}
			if i, ok := place[a.key()]; !ok {
				place[a.key()], list = len(list), append(list, a)
			} else {
				list[i].exclude = append(list[i].exclude, p.Exclude)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b ask) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return list
}

func (c Cue) urgency() float64 {
	if c.Priority == nil {
		return -1
	}
	return *c.Priority
}

// names returns what people would call the entities and resources. Tags are
// labels such as "project:shop", which nobody says.
func (t Terms) names() []string {
	names := slices.Clone(t.Entities)
	for _, resource := range t.Resources {
		names = append(names, path.Base(resource))
	}
	return names
}
