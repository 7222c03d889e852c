package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/cues"
)

const cueAnswerLimit = 10 * time.Second

type cueAnswersReport struct {
	Schema  int            `json:"schema"`
	Preface string         `json:"preface"`
	Folder  string         `json:"folder"`
	Context string         `json:"context"` // what a model would be given
	Items   []cues.Item    `json:"items"`
	Silent  []cues.Silence `json:"silent"`
}

// printAnswers shows what a new session would be told in a plan's folder.
func (c *cuesExplainCmd) printAnswers(a *app, plan cues.Plan) error {
	s, err := a.store()
	if err != nil {
		return err
	}
	config, err := s.Config()
	if err != nil {
		return err
	}
	if len(c.Role) > 0 {
		config.CueRoles = c.Role
	}
	ctx, cancel := context.WithTimeout(context.Background(), cueAnswerLimit)
	defer cancel()
	d, err := cues.Answer(ctx, cues.Request{Env: cueEnv(), Store: s, Config: config, Cwd: sessionFolder(plan.Folder), Folders: []string{plan.Folder}})
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		a.aside.Error("answers may be missing: "+cueLine(first), "`carryover doctor` says how to mend it")
	}
	if c.wantsJSON() {
		return printJSON(a.stdout, cueAnswersReport{
			schema, recall.Preface, plan.Folder, cues.Context(d.Items, ""), append([]cues.Item{}, d.Items...), append([]cues.Silence{}, d.Silent...),
		})
	}
	if len(d.Items)+len(d.Silent) == 0 {
		a.out.Wrapped("", "No cues hold in "+cueLine(plan.Folder)+". `carryover cues note --query QUESTION` adds one.")
		return nil
	}
	a.out.Line(a.out.Faint(recall.Preface))
	printCueItems(a.out, d.Items)
	printSilentCues(a.out, d.Silent, cueLine(plan.Sensitivity), s.ConfigPath())
	return nil
}

// sessionFolder returns where a session that works in folder would have been
// started. Outside git, that is all there is to name its project.
func sessionFolder(folder string) string {
	cwd, _ := os.Getwd() // without one, folder stands for itself
	cwd, _ = filepath.EvalSymlinks(cwd)
	for at := folder; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil || at == cwd {
			return at
		}
	}
	return folder
}

func printCueItems(p *ui.Printer, items []cues.Item) {
	for _, item := range items {
		p.Line()
		if item.Guidance != "" {
			p.Wrapped("", p.Bold("Guidance")+" in "+cueLine(item.Source))
			p.Wrapped("  ", item.Guidance)
			continue
		}
		p.Wrapped("", p.Bold(item.Question))
		for _, quote := range item.Answers {
			p.Wrapped("  ", p.Faint(quote.Label()))
			p.Wrapped("    ", quote.Text)
		}
	}
}

func printSilentCues(p *ui.Printer, silent []cues.Silence, sensitivity, configPath string) {
	for _, group := range []struct {
		reason  cues.Reason
		heading string
	}{
		{cues.Unanswered, "No good answer in the notes or the index:"},
		{cues.NoRoom, "Answered, but there is no room:"},
		{cues.Outranked, "Not asked, since others have a higher priority:"},
		{cues.Withheld, "Not asked, since cues.sensitivity in " + configPath + ` does not list "` + sensitivity + `":`},
	} {
		list := slices.DeleteFunc(slices.Clone(silent), func(s cues.Silence) bool { return s.Reason != group.reason })
		if len(list) > 0 {
			p.Line()
			p.Wrapped("", p.Faint(group.heading))
		}
		for _, s := range list {
			p.Wrapped("  - ", s.Question)
		}
	}
}
