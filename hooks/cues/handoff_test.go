package cues

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// handOff returns the whole text, and the JSON after its two-line header.
func handOff(t *testing.T, root string, limits Limits, files ...string) (string, gjson.Result) {
	t.Helper()
	payload, _ := json.Marshal(map[string]any{"hook_event_name": "pre_llm_call", "cwd": root, "active_files": files})
	text, err := Handoff(t.Context(), Env{}, payload, limits)
	if err != nil {
		t.Fatal(err)
	}
	if text == "" {
		return "", gjson.Result{}
	}
	lines := strings.Split(text, "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], "untrusted") || !json.Valid([]byte(lines[2])) {
		t.Fatalf("malformed handoff: %s", text)
	}
	return text, gjson.Parse(lines[2])
}

func expect(t *testing.T, body gjson.Result, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := body.Get(path).Raw; got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
}

func TestHandoffScopes(t *testing.T) {
	root := project(t, map[string]string{".": "recall_queries: [Shared]\n---\nProse", "a": "recall_queries: [Own]", "b": "-", "c": "exclude: [old]"})
	roomy := Limits{Chars: 100_000, GuidanceChars: 100}
	_, body := handOff(t, root, roomy, "gone", "../..")
	expect(t, body, map[string]string{
		"@keys":                  `["plan_version","root","target","sources","scope","sensitivity","recall_queries","entities","resources","tags","exclude","backends","guidance","omitted_queries"]`,
		"recall_queries.#.query": `["Shared"]`,
	})
	_, body = handOff(t, root, roomy, "code", "a/code", "b/code", "c/code")
	expect(t, body, map[string]string{
		"@keys":                     `["plan_version","root","sources","targets","contexts","recall_queries","guidance","omitted_queries"]`,
		"contexts.2.@keys":          `["target","scope","sensitivity","exclude","entities","resources","tags","backends"]`,
		"contexts.2.exclude":        `["old"]`,
		"sources.#":                 `3`,
		"targets.#":                 `3`,
		"recall_queries.#.query":    `["Shared","Own","Shared"]`,
		"recall_queries.#.contexts": `[["0","1"],["0"],["2"]]`,
		"guidance.#.contexts":       `[["0","1"],["2"]]`,
	})
}

func TestHandoffMasksThenCutsGuidance(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	root := project(t, map[string]string{".": "\n---\nshort", "a": "\n---\néé " + secret + strings.Repeat(" more", 20)})
	_, body := handOff(t, root, Limits{Chars: 100_000, GuidanceChars: 33}, "a/code")
	expect(t, body, map[string]string{
		"guidance.#.value":   `["short","éé [redacted\n[guidance truncated]"]`,
		"truncated":          `true`,
		"guidance_shortened": `1`,
		"budget_omissions":   ``,
	})
}

// TestHandoffBudget shrinks the cap from enough to nothing.
func TestHandoffBudget(t *testing.T) {
	root := project(t, map[string]string{".": `exclude: [öld]
entities: [Till]
recall_queries: [{query: top, priority: 1}, {query: low, priority: 0}, none, {query: tie, priority: 0}]
---
` + strings.Repeat("ü", 200)})
	whole, _ := handOff(t, root, Limits{Chars: 100_000, GuidanceChars: 200})
	var stages []string
	for limit := utf8.RuneCountInString(whole); limit > 0; limit-- {
		text, body := handOff(t, root, Limits{Chars: limit, GuidanceChars: 200})
		if n := utf8.RuneCountInString(text); n > limit {
			t.Fatalf("%d characters under a cap of %d", n, limit)
		}
		stage := body.Raw
		switch left := body.Get("recall_queries.#").Int(); {
		case body.Get("message").Exists():
			stage = "message " + body.Get("budget_omissions").Raw
		case body.Get("root").Exists():
			expect(t, body, map[string]string{"exclude": `["öld"]`})
			if gone := body.Get("budget_omissions.recall_queries").Int(); gone+left != 4 || body.Get("truncated").Bool() != (text != whole) {
				t.Fatalf("the omissions are misreported in %s", body.Raw)
			}
			stage = fmt.Sprint(body.Get("guidance.#"), body.Get("recall_queries.#.query"))
		}
		stages = append(stages, stage)
	}
	want := []string{
		`1 ["top","low","none","tie"]`, `0 ["top","low","none","tie"]`, `0 ["top","low","tie"]`, `0 ["top","tie"]`, `0 ["top"]`, `0 []`,
		`message {"recall_queries":4}`, `{}`, ``,
	}
	if got := slices.Compact(stages); !slices.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}
