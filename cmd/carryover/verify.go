package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

type verifyCmd struct {
	Sessions []string `arg:"" optional:"" name:"session" help:"Check only these: each an id, or the start of one."`
	JSON     bool     `help:"Report as JSON."`
}

type verifyReport struct {
	Schema      int               `json:"schema"`
	OK          bool              `json:"ok"`
	Sessions    int               `json:"sessions"`
	Generations int               `json:"generations"`
	Segments    int               `json:"segments"`
	Bytes       int64             `json:"bytes"`
	Problems    []archive.Problem `json:"problems"`
}

func (cmd *verifyCmd) Run(a *app) error {
	s, err := a.store()
	if err != nil {
		return err
	}
	ids, err := cmd.ids(s)
	if err != nil {
		return err
	}
	report := verifyReport{Schema: schema, Problems: []archive.Problem{}}
	progress := paced(a.aside)
	for i, id := range ids {
		progress("Verifying", int64(i), int64(len(ids)))
		one, err := archive.Verify(context.Background(), s, id)
		if err != nil {
			one.Problems = append(one.Problems, archive.Problem{Session: id, Path: s.Path("archive", id), Cause: err.Error()})
		}
		report.add(one)
	}
	progress("", 0, 0)
	if _, err := s.Redactions(); err != nil {
		report.Problems = append(report.Problems, archive.Problem{Path: s.Path("redactions"), Cause: err.Error()})
	}
	report.OK = len(report.Problems) == 0
	if !report.OK {
		_ = capture.Recheck(s) // a store that cannot be written cannot be mended either
	}
	if cmd.JSON {
		err = printJSON(a.stdout, report)
	} else {
		err = report.draw(a.out)
	}
	if err == nil && !report.OK {
		return exitCode(exitFailure)
	}
	return err
}

func (cmd *verifyCmd) ids(s store.Store) ([]string, error) {
	all, err := archive.IDs(s)
	if len(cmd.Sessions) == 0 {
		return all, err
	}
	var ids []string
	for _, prefix := range cmd.Sessions {
		id, findErr := archive.Complete(prefix, all)
		ids, err = append(ids, id), errors.Join(err, findErr)
	}
	return ids, sessionHint(err)
}

func (r *verifyReport) add(one archive.Report) {
	if one.Segments+len(one.Problems) > 0 { // else a first capture was cut short
		r.Sessions++
	}
	r.Generations += one.Generations
	r.Segments += one.Segments
	r.Bytes += one.Bytes
	r.Problems = append(r.Problems, one.Problems...)
}

func (r *verifyReport) draw(p *ui.Printer) error {
	if r.OK && r.Sessions == 0 {
		p.Wrapped("", p.Code(emptyArchive))
		return nil
	}
	if r.OK {
		p.Wrapped(p.Good("✓")+" ", fmt.Sprintf("The archive is intact: %s, %s, %s, %s.",
			ui.Count(r.Sessions, "session"), ui.Count(r.Generations, "generation"), ui.Count(r.Segments, "segment"), ui.Size(r.Bytes)))
		return nil
	}
	damaged := map[string]bool{}
	for _, problem := range r.Problems {
		damaged[problem.Session] = true
		p.Wrapped(p.Bad("✗")+" ", shown(problem.Error()))
	}
	return hinted{
		fmt.Errorf("%s in %d of %s", ui.Count(len(r.Problems), "problem"), len(damaged), ui.Count(r.Sessions, "session")),
		"`carryover watch --once` mends what the transcripts still have; copy any other damaged file from a backup",
	}
}
