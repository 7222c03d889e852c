package main

import (
	"cmp"
	"net/url"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/carryover/carryover/hooks/cues"
)

const cuesManual = "https://github.com/carryover/carryover/blob/main/docs/cues.md"

// sarifLog is the part of SARIF 2.1.0 that code scanning needs.
type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	Version        string      `json:"version"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	Name             string    `json:"name"`
	ShortDescription sarifText `json:"shortDescription"`
	Help             sarifText `json:"help"`
	HelpURI          string    `json:"helpUri"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// newSARIF names files from base. The tool is called memhooks, so that code
// scanning matches these findings with the ones that it has on record.
func newSARIF(base string, found []cues.Diagnostic) sarifLog {
	info, _ := debug.ReadBuildInfo()
	driver := sarifDriver{Name: "memhooks", Version: versionOf(version, info), InformationURI: cuesManual, Rules: []sarifRule{}}
	run := sarifRun{Results: []sarifResult{}}
	for _, d := range found {
		id, rule := string(d.Code), d.Code.Rule()
		if !slices.ContainsFunc(driver.Rules, func(r sarifRule) bool { return r.ID == id }) {
			driver.Rules = append(driver.Rules, sarifRule{id, rule.Name, sarifText{rule.Summary}, sarifText{rule.Help}, cuesManual + "#findings"})
		}
		path := d.Path
		if rel, err := filepath.Rel(base, path); err == nil {
			path = rel
		}
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: filepath.ToSlash(path)}).String()
		at.Physical.Region.Line, at.Physical.Region.Column = cmp.Or(d.Line, 1), cmp.Or(d.Column, 1)
		run.Results = append(run.Results, sarifResult{id, d.Severity, sarifText{d.Message}, []sarifLocation{at}})
	}
	slices.SortFunc(driver.Rules, func(a, b sarifRule) int { return cmp.Compare(a.ID, b.ID) })
	run.Tool.Driver = driver
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}
