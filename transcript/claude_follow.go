package transcript

import (
	"slices"
	"strings"
)

func (claude) follow(f *follower, r *Record) {
	if f.admit(r) {
		f.pass(r)
	}
}

// earlyResult stood above its call.
type earlyResult struct {
	ID, Output, Detail string
	IsError, Rejected  bool
	Ending             ending
}

func (claude) pair(s *cursorState, r *Record) {
	results := r.Results[:0]
	for _, result := range r.Results {
		id := result.Call.ID
		if i := slices.IndexFunc(s.Open, func(c Call) bool { return c.ID == id }); i >= 0 {
			result.Call = s.Open[i]
			s.Open = slices.Delete(s.Open, i, i+1)
			results = append(results, result)
		} else if id != userCall {
			s.Early = newest(append(s.Early, earlyResult{id, result.output, result.detail, result.IsError, result.Rejected, result.ending}), maxOpenCalls/8)
		}
	}
	for _, call := range r.Calls {
		if i := slices.IndexFunc(s.Early, func(e earlyResult) bool { return e.ID == call.ID }); i >= 0 {
			e := s.Early[i]
			results = append(results, Result{Call: call, IsError: e.IsError, Rejected: e.Rejected, output: e.Output, detail: e.Detail, ending: e.Ending})
			s.Early = slices.Delete(s.Early, i, i+1)
			continue
		}
		s.Open = slices.DeleteFunc(s.Open, func(c Call) bool { return c.ID == call.ID })
		s.Open = newest(append(s.Open, call), maxOpenCalls)
	}
	r.Results = results
	for i, result := range results {
		if c := result.Call; c.Does == Shell && strings.Contains(c.Input, "run_in_b") && c.Arg("run_in_background") == "true" {
			results[i].ending.Unfinished = true
		}
	}
}
