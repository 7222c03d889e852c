package transcript

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// thread is what a Cursor remembers for a host whose lines, unlike Claude
// Code's, do not each say where they belong. It has exported fields for package flat alone.
type thread struct {
	ID, Session, Cwd, Branch, Version string
	Headless, Subagent                bool
	Said                              []saying // the messages in the user's role that still count

	Codex  codexState
	Gemini geminiState
}

// saying stands for a message, which a compaction names only by repeating its text.
type saying struct {
	Sum id
	Seq int64
}

// aside is what a decoder tells the Cursor, beyond what a Record shows.
type aside struct {
	sum    id   // of a message in the user's role
	sums   []id // of the messages that a Boundary kept
	codex  codexAside
	gemini geminiAside
}

// sumOf stands for the text of a message.
func sumOf(text string) id { return idOf(strings.TrimSpace(text)) }

// enter admits a record to a thread.
func (s *cursorState) enter(r *Record) bool {
	t := &s.Thread
	r.Session, r.Cwd, r.Branch, r.Version = t.Session, cmp.Or(r.Cwd, t.Cwd), t.Branch, t.Version
	r.Headless, r.sidechain = t.Headless, t.Subagent
	if !s.admit(r) {
		return false
	}
	if r.aside.sum != 0 {
		t.Said = newest(append(t.Said, saying{r.aside.sum, r.Seq}), maxPrompts)
	}
	for i := range r.Calls {
		t.settle(r, &r.Calls[i])
	}
	for i := range r.Results {
		t.settle(r, &r.Results[i].Call)
	}
	return true
}

// settle makes a call's path whole, and gives its record the folder that it ran in.
func (t *thread) settle(r *Record, c *Call) {
	if c.Does == Shell {
		r.Cwd = under(t.Cwd, cmp.Or(c.Arg(r.Host.client().facts().workdir), t.Cwd))
	}
	c.Path = under(t.Cwd, c.Path)
}

// under joins a relative name to dir. Both may be another system's.
func under(dir, name string) string {
	switch {
	case dir == "" || name == "" || name[0] == '/' || name[0] == '\\' || len(name) > 1 && name[1] == ':':
		return name
	case dir[0] != '/':
		return dir + `\` + strings.ReplaceAll(name, "/", `\`)
	}
	return path.Join(dir, name)
}

// repeated returns the Seq of each message that sums repeat, the latest first.
// A compaction keeps the end, so of two equal messages it means the later.
func (t *thread) repeated(sums []id) (seqs []int64) {
	said := t.Said
	for _, sum := range slices.Backward(sums) {
		for i, s := range slices.Backward(said) {
			if s.Sum == sum {
				seqs, said = append(seqs, s.Seq), said[:i]
				break
			}
		}
	}
	return seqs
}

// goBack marks r as the point at which the records from seq on stopped counting.
func (s *cursorState) goBack(r *Record, seq int64) {
	r.Abandons, r.prepared = seq, nil
	s.Prompts = slices.DeleteFunc(s.Prompts, func(p int64) bool { return p >= seq })
	s.Thread.Said = slices.DeleteFunc(s.Thread.Said, func(w saying) bool { return w.Seq >= seq })
}

// pairInOrder is for a host that writes no result above its call. Calls that
// share an id, as the files of a patch do, share the result.
func (s *cursorState) pairInOrder(r *Record) {
	s.Open = newest(append(s.Open, r.Calls...), maxOpenCalls)
	if len(r.Results) == 0 {
		return
	}
	id := r.Results[0].Call.ID
	if result := r.Results[0]; result.Call.Tool == "" {
		r.Results = nil
		for _, call := range s.Open {
			if result.Call = call; call.ID == id {
				r.Results = append(r.Results, result)
			}
		}
	}
	s.Open = slices.DeleteFunc(s.Open, func(c Call) bool { return c.ID == id })
}
