// Package ledger folds a conversation into the facts that a digest is made of.
//
// Each kind of fact has a list in the order of the conversation and a file that
// extracts it. A fact's text is masked before it is cut. The lists are bounded,
// and pruned by counts alone, so that folding a transcript in pieces gives what
// folding it at once does.
package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript"
)

// Origin is the place in the conversation that a fact rests on.
type Origin struct {
	Seq    int64
	UUID   string
	Offset int64
	Window int // how many boundaries stood above it
	Turn   int // how many prompts
	Call   int // how many finished calls
}

func (o Origin) seq() int64 { return o.Seq }

// Ledger is the working state of one conversation.
type Ledger struct {
	Now     Origin // the last record
	Time    time.Time
	Session string
	Root    string // the folder in which the session began
	Cwd     string
	Branch  string

	Boundary    string // the uuid of the boundary above the present window
	WindowStart int64  // the Seq of that window's first record
	// Closing is the uuid of a boundary below which nothing has been said yet, and
	// ClosingSummary its summary, not yet masked: a client may write both before it
	// asks for the digest.
	Closing, ClosingSummary string

	Acted     int64  // the Seq of the last call that did more than look
	Delegated int64  // the Seq at which a subagent that can edit was last heard of
	Rewritten int64  // the Seq of the last command that changed files
	Reply     Intent // the end of the last reply, not yet masked
	Opening   string // its start, the same
	Resting   bool   // the agent's last record was a reply, and not a call
	Stopped   bool   // the person interrupted or refused, and has said nothing since
	Refused   string // what they refused

	Said     []Said
	Runs     []Run
	Habits   []Habit
	Lessons  []Lesson
	Mishaps  []Mishap
	Touches  []Touch
	Reverts  []Revert
	Drafts   []Draft
	Changes  []Change
	Tasks    []Task
	Plans    []Plan
	Jobs     []Job
	Reports  []Report
	Deeds    []Deed
	Intents  []Intent
	Trailers []Trailer
	Ignored  []string // files and folders, by git
	Gone     []string // worktrees that were removed

	parsed []parsedCall
}

// Masked returns a copy without the raw texts that wait to be needed.
func (l *Ledger) Masked() Ledger {
	saved := *l
	saved.ClosingSummary, saved.Reply.Text, saved.Opening = masked(l.ClosingSummary), masked(l.Reply.Text), masked(l.Opening)
	return saved
}

// Fold adds the next record of the conversation.
func (l *Ledger) Fold(r *transcript.Record) { l.fold(r, nil) }

func (l *Ledger) fold(r *transcript.Record, prompt *reading) {
	if r.Abandons != 0 {
		l.abandon(r.Abandons)
	}
	l.Now.Seq, l.Now.UUID, l.Now.Offset = r.Seq, r.UUID, r.Offset
	if !r.Time.IsZero() {
		l.Time = r.Time
	}
	if l.Root == "" && r.Cwd != "" {
		l.Root, l.Cwd = slashed(r.Cwd), slashed(r.Cwd)
	}
	if l.Closing != "" && (r.Kind == transcript.Agent || r.Kind == transcript.Boundary || len(r.Words)+len(r.Results) > 0) {
		l.Now.Window++
		l.WindowStart = r.Seq
		l.Boundary, l.Closing, l.ClosingSummary = l.Closing, "", ""
	}
	switch r.Kind {
	case transcript.Boundary:
		l.Closing = cmp.Or(r.UUID, "unnamed")
	case transcript.Summary:
		if l.Closing != "" {
			l.ClosingSummary = r.Text
		}
	case transcript.Link:
		l.foldLink(r.Text)
	case transcript.Agent:
		l.foldReply(r)
	}
	l.Stopped = l.Stopped || r.Interrupted
	for _, notice := range r.Notices {
		l.foldNotice(notice)
	}
	for _, result := range r.Results {
		l.foldResult(result)
	}
	l.foldWords(r, prompt)
	// Last, since a result's record has the folder in which its command ended.
	if r.Kind == transcript.User || r.Kind == transcript.Agent {
		l.foldPlace(r)
	}
}

func (l *Ledger) foldPlace(r *transcript.Record) {
	if r.Cwd != "" && r.Cwd != l.Cwd {
		l.Cwd = slashed(r.Cwd)
	}
	if r.Session != "" {
		l.Session = r.Session
	}
	if r.Branch != "" && r.Branch != l.Branch {
		last := len(l.Changes) - 1
		for last >= 0 && (l.Changes[last].Op == Pull || l.Changes[last].Op == Merge) {
			last--
		}
		if last >= 0 && l.Changes[last].Op == Branch && l.Changes[last].Branch == "" {
			l.Changes[last].Branch = r.Branch
		} else if l.Branch != "" {
			l.addChange(Change{Op: Switch, Branch: r.Branch})
		}
		l.Branch = r.Branch
	}
}

func (l *Ledger) foldReply(r *transcript.Record) {
	for _, call := range r.Calls {
		l.Resting = false
		l.foldDraft(call)
	}
	if strings.TrimSpace(r.Text) == "" {
		return
	}
	l.Resting = len(r.Calls) == 0
	l.noteReply(r.Text)
	l.foldIntent(r.Text)
	if len(r.Text) >= minAccount {
		l.useReports()
	}
}

func (l *Ledger) foldResult(r transcript.Result) {
	l.Now.Call++
	switch {
	case r.Rejected:
		l.Stopped, l.Refused = true, l.describe(r.Call)
		l.settleDraft(l.pathOf(r.Call))
	case r.Call.Tool == "Bash" || r.Call.Tool == "PowerShell":
		l.foldRun(r)
	case r.IsError || isRefusal(r):
		l.foldMishap(r)
	default:
		if !slices.Contains([]string{"Read", "Grep", "Glob", "ToolSearch", "TodoWrite", "TaskUpdate"}, r.Call.Tool) {
			l.Acted = l.Now.Seq
		}
		file := l.pathOf(r.Call)
		l.foldCure(r.Call, file)
		l.foldFile(r.Call, file)
		l.foldTasks(r)
		l.foldJobs(r)
		l.foldToolDeed(r)
	}
}

// abandon forgets the turns that a rewind went back over.
func (l *Ledger) abandon(from int64) {
	before(&l.Said, from)
	before(&l.Runs, from)
	before(&l.Habits, from)
	before(&l.Lessons, from)
	before(&l.Mishaps, from)
	before(&l.Touches, from)
	before(&l.Reverts, from)
	before(&l.Drafts, from)
	before(&l.Tasks, from)
	before(&l.Plans, from)
	before(&l.Reports, from)
	before(&l.Intents, from)
	l.Reply = Intent{}
	drop(&l.Changes, func(c *Change) bool { return c.Op == Merge && c.Seq >= from })
	// Commits, jobs and outside actions stay: a rewind does not undo them.
}

func before[T interface{ seq() int64 }](list *[]T, seq int64) {
	*list = slices.DeleteFunc(*list, func(fact T) bool { return fact.seq() >= seq })
}

// index is slices.IndexFunc without a copy of each fact, some of which are large.
func index[T any](list []T, fits func(*T) bool) int {
	for i := range list {
		if fits(&list[i]) {
			return i
		}
	}
	return -1
}

// drop is the same for slices.DeleteFunc.
func drop[T any](list *[]T, fits func(*T) bool) {
	kept := 0
	for i := range *list {
		if fits(&(*list)[i]) {
			continue
		}
		if kept < i {
			(*list)[kept] = (*list)[i]
		}
		kept++
	}
	*list = slices.Delete(*list, kept, len(*list))
}

// add appends a fact, and forgets the oldest quarter of a full list.
func add[T any](list *[]T, fact T, limit int) {
	if len(*list) >= limit {
		*list = slices.Delete(*list, 0, limit/4)
	}
	*list = append(*list, fact)
}

// slashed gives paths one spelling, whichever system recorded them.
func slashed(p string) string {
	if len(p) > 2 && (p[1] == ':' || p[0] == '\\') {
		p = strings.ReplaceAll(p, `\`, "/")
	}
	return path.Clean(p)
}

// resolve makes p absolute, as far as its text allows.
func resolve(dir, p string) string {
	if p == "" && dir != "" {
		return dir
	}
	if p = slashed(p); strings.ContainsAny(p[:1], "/~$") || len(p) > 1 && p[1] == ':' {
		return p
	}
	return path.Join(dir, p)
}

// Short spells a path from the working folder, if it lies below or beside that.
func (l *Ledger) Short(p string) string {
	if rest, ok := strings.CutPrefix(p, strings.TrimSuffix(l.Cwd, "/")+"/"); ok {
		return rest
	}
	if rest, ok := strings.CutPrefix(p, path.Dir(l.Cwd)+"/"); ok {
		return "../" + rest
	}
	return p
}

// InProject reports whether a path is part of the work, and not a scratch file
// or one of the client's own.
func (l *Ledger) InProject(p string) bool {
	for _, dir := range [...]string{l.Cwd, l.Root} {
		if rest, ok := strings.CutPrefix(p, dir); ok && strings.HasPrefix(rest, "/") {
			return !strings.HasPrefix(rest, "/.git/") && !strings.HasPrefix(rest, "/.claude/projects/") && !strings.HasPrefix(rest, "/.claude/plans/")
		}
	}
	return false
}
