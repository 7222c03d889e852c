// Package ledger folds a conversation into the facts that a digest is made of:
// the user's messages, runs of commands, edits and links.
//
// Each kind of fact has a list in the order of the conversation. A fact's text
// is masked before it is cut. The lists are bounded, and pruned by counts alone,
// so that folding a transcript in pieces gives what folding it at once does.
package ledger

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/carryover/carryover/transcript"
)

// Origin is the place in the conversation that a fact rests on.
type Origin struct {
	Seq    int64
	UUID   string
	Offset int64
	Turn   int  // how many prompts stood above it
	Call   int  // how many finished calls
	Stayed bool // the newest boundary left its record in the context
}

func (o *Origin) origin() *Origin { return o }

// Record names the record by its uuid, or by "@" and its offset.
func (o Origin) Record() string { return cmp.Or(o.UUID, "@"+strconv.FormatInt(o.Offset, 10)) }

// Ledger is the working state of one conversation.
type Ledger struct {
	Now       Origin // the last record
	Session   string
	Root      string // the folder in which the session began
	Cwd       string
	Branch    string
	Headless  bool // a program drives the host
	Delegated bool // it is a subagent's, and so has none of the user's messages

	Boundary string // the uuid of the boundary above the present window
	Last     Origin // the newest boundary
	// Closing is the uuid of a boundary below which nothing has been said yet: a
	// host may write it and its summary before it asks for the digest.
	Closing        string
	ClosingSummary string // that boundary's, not yet masked

	Acted    bool   // some call may have changed a file
	Question string // the end of the agent's last reply, not yet masked
	Said     []Said
	Runs     []Run
	Files    []File
	Links    []Link
}

// Fold adds the next record of the conversation.
func (l *Ledger) Fold(r *transcript.Record) {
	if r.Abandons != 0 {
		l.abandon(r.Abandons)
	}
	l.Now.Seq, l.Now.UUID, l.Now.Offset = r.Seq, r.UUID, r.Offset
	if l.Root == "" && r.Cwd != "" {
		l.Root, l.Cwd = slashed(r.Cwd), slashed(r.Cwd)
	}
	if l.Closing != "" && (r.Kind == transcript.Agent || r.Kind == transcript.Boundary || len(r.Words)+len(r.Results) > 0) {
		l.Boundary, l.Closing, l.ClosingSummary = l.Closing, "", ""
	}
	switch r.Kind {
	case transcript.Boundary:
		l.Closing, l.Last, l.ClosingSummary = cmp.Or(r.UUID, "unnamed"), l.Now, ""
		l.each(func(o *Origin) { o.Stayed = r.Keeps(o.Seq) })
	case transcript.Summary:
		if l.Closing != "" {
			l.ClosingSummary = r.Text
		}
	case transcript.Link:
		l.addLink(r.Text, "")
	case transcript.Agent:
		l.Question = Question(r.Text)
	}
	for _, result := range r.Results {
		l.foldResult(result, slashed(r.Cwd))
	}
	l.foldWords(r)
	// Last, since a result's record has the folder in which its command ended.
	if r.Kind == transcript.User || r.Kind == transcript.Agent {
		if r.Cwd != "" && r.Cwd != l.Cwd {
			l.Cwd = slashed(r.Cwd)
		}
		l.Session, l.Branch = cmp.Or(r.Session, l.Session), cmp.Or(r.Branch, l.Branch)
	}
}

func (l *Ledger) foldResult(r transcript.Result, ended string) {
	l.Now.Call++
	l.Acted = l.Acted || r.Call.Does != transcript.Shell && r.Call.Does != transcript.Read && r.Call.Does != transcript.Ask
	switch {
	case r.Call.Does == transcript.Shell:
		l.foldRun(r, ended)
	case r.Call.Path != "" && !r.IsError:
		l.foldFile(r.Call)
	}
}

// each visits the origin of every fact.
func (l *Ledger) each(visit func(*Origin)) {
	visitAll(l.Said, visit)
	visitAll(l.Runs, visit)
	visitAll(l.Files, visit)
	visitAll(l.Links, visit)
}

// abandon forgets the turns that a rewind went back over. Links stay, since it
// does not undo what was done elsewhere.
func (l *Ledger) abandon(from int64) {
	l.Said = slices.DeleteFunc(l.Said, func(s Said) bool { return s.Seq >= from })
	l.Runs = slices.DeleteFunc(l.Runs, func(r Run) bool { return r.Seq >= from })
	l.Files = slices.DeleteFunc(l.Files, func(f File) bool { return f.Seq >= from })
}

func visitAll[T any, P interface {
	*T
	origin() *Origin
}](list []T, visit func(*Origin)) {
	for i := range list {
		visit(P(&list[i]).origin())
	}
}

// add appends a fact. From a full list it first forgets the older half of those
// that are not to be spared, or failing that the oldest.
func add[T any](list []T, fact T, limit int, spare func(*T) bool) []T {
	if len(list) >= limit {
		kept := list[:0]
		for i := range list {
			if i >= limit/2 || spare != nil && spare(&list[i]) {
				kept = append(kept, list[i])
			}
		}
		list = slices.Delete(kept, 0, max(0, len(kept)-limit*7/8))
	}
	return append(list, fact)
}
