package main

import (
	"fmt"
	"strings"

	"github.com/carryover/carryover/hooks/projects"
	"github.com/carryover/carryover/transcript/links"
)

// linksStatus says which other paths are this project, or may be.
type linksStatus struct {
	Remote string   `json:"remote,omitempty"`
	Linked []string `json:"linked,omitempty"`
	// Unconfirmed says that link has something to ask here.
	Unconfirmed bool               `json:"unconfirmed,omitempty"`
	Orphans     []projects.Project `json:"orphans,omitempty"`
}

func readLinksStatus(w workplace) linksStatus {
	st := links.Look(w.Store, w.project)
	return linksStatus{st.Remote, st.Linked[1:], st.Suspended || len(st.Offered) > 0 && !st.Apart, projects.Orphans(w.Store, projects.Known(w.Store))}
}

func (a *app) drawLinks(l linksStatus, field func(label, text string)) {
	if len(l.Linked) > 0 {
		field("Linked", a.somePaths(l.Linked))
	}
	if l.Unconfirmed {
		field("Remote", a.out.Warn("!")+" "+shown(l.Remote)+a.out.Code("; `carryover link` shares the notes and history of its other folders"))
	}
	var paths []string
	for _, p := range l.Orphans {
		paths = append(paths, p.Path)
	}
	if len(paths) > 0 {
		field("Orphans", a.somePaths(paths)+a.out.Code("; if this folder was one of them, run `carryover link OLD`"))
	}
}

func (a *app) somePaths(paths []string) string {
	const most = 3
	text := a.tilde(shown(strings.Join(paths[:min(len(paths), most)], ", ")))
	if len(paths) > most {
		text += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return text
}
