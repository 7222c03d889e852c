package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/transcript"
)

const (
	maxTasks = 64
	maxTitle = 100
)

// Task is an open entry of the agent's task list, at its latest update.
type Task struct {
	Origin
	ID      string
	Title   string
	Started bool
}

// Plan is a plan that the person approved.
type Plan struct {
	Origin
	Title string
	Gist  string
	Path  string
}

// Intent is the agent's own word on what it will do.
type Intent struct {
	Origin
	Text  string
	Later bool // it looks beyond the next call
}

func (l *Ledger) foldTasks(r transcript.Result) {
	switch c := r.Call; c.Tool {
	case "TodoWrite":
		l.Tasks = nil
		for _, todo := range gjson.Get(c.Input, "todos").Array() {
			l.setTask(Task{Title: Line(todo.Get("content").Str, maxTitle)}, todo.Get("status").Str)
		}
	case "TaskCreate":
		_, numbered, _ := strings.Cut(r.Output(), "#")
		number, _, _ := strings.Cut(numbered, " ")
		l.setTask(Task{ID: Line(cmp.Or(r.Detail("task.id"), number), maxTitle), Title: Line(c.Arg("subject"), maxTitle)}, "")
	case "TaskUpdate":
		if t, ok := l.takeTask(c.Arg("taskId")); ok && c.Arg("owner") == "" { // another agent's progress is not in this transcript
			t.Title = cmp.Or(Line(c.Arg("subject"), maxTitle), t.Title)
			l.setTask(t, c.Arg("status"))
		}
	case "TaskList":
		for line := range strings.Lines(r.Output()) {
			if id, rest, _ := strings.Cut(strings.TrimPrefix(line, "#"), " "); strings.HasPrefix(rest, "[completed]") {
				l.takeTask(id)
			}
		}
	case "TeamDelete":
		l.Tasks = nil
		drop(&l.Mishaps, func(m *Mishap) bool { return m.Tool == "SendMessage" }) // nobody is left to address
	case "ExitPlanMode":
		l.addPlan(cmp.Or(r.Detail("plan"), c.Arg("plan")), r.Detail("filePath"))
	}
}

func (l *Ledger) takeTask(id string) (Task, bool) {
	i := slices.IndexFunc(l.Tasks, func(t Task) bool { return t.ID == id })
	if i < 0 {
		return Task{}, false
	}
	t := l.Tasks[i]
	l.Tasks = slices.Delete(l.Tasks, i, i+1)
	return t, true
}

func (l *Ledger) setTask(t Task, status string) {
	if t.Title != "" && (status == "" || status == "pending" || status == "in_progress") {
		t.Origin, t.Started = l.Now, status == "in_progress" || status == "" && t.Started
		add(&l.Tasks, t, maxTasks)
	}
}

func (l *Ledger) addPlan(text, path string) {
	text = masked(text)
	if title := firstLine(text); title != "" {
		_, rest, _ := strings.Cut(text, title)
		add(&l.Plans, Plan{Origin: l.Now, Title: Line(title, maxTitle), Gist: Line(strings.ReplaceAll(rest, "#", ""), 240), Path: Line(path, 200)}, 4)
	}
}

// foldIntent keeps the end of the latest reply. Few replies stay the latest, so it
// is read only on demand; but an intent that looks further ahead outlives the
// remarks that the agent makes on the way.
func (l *Ledger) foldIntent(reply string) {
	l.Intents = slices.DeleteFunc(l.Intents, func(old Intent) bool { return !old.Later || l.Resting && old.Call < l.Now.Call })
	l.Reply, l.Opening = Intent{Origin: l.Now, Text: prose.Ending(reply)}, prose.Opening(reply)
	if prose.MayLookAhead(l.Reply.Text) {
		if intent, ok := l.latestIntent(); ok {
			l.Intents = []Intent{intent}
		}
	}
}

func (l *Ledger) latestIntent() (Intent, bool) {
	sentence, later := prose.Intent(masked(l.Reply.Text))
	return Intent{Origin: l.Reply.Origin, Text: Cut(sentence, 240), Later: later}, sentence != ""
}

// NextSteps returns what the agent last said that it would do, if anything.
func (l *Ledger) NextSteps() []Intent {
	if intent, ok := l.latestIntent(); ok {
		return []Intent{intent}
	}
	return l.Intents
}
