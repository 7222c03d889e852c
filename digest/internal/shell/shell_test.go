package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestCore(t *testing.T) {
	for script, want := range map[string]string{
		"cd /a && go test ./... 2>&1 | tail -5":        "go test ./...",
		"cd a; make 2>/dev/null | grep x | head":       "make",
		"cd a && make 2>&1 && make test 2>&1 | tail":   "make && make test",
		"a 2>/dev/null > x.txt && b x.txt 2>/dev/null": "a > x.txt && b x.txt",
		"# why\nnpm test":                              "npm test",
		"echo '2>&1 | tail' > f":                       "echo '2>&1 | tail'",
		"cd a && python <<E | tail\nx\nE":              "python <<E | tail\nx\nE",
		"cd a":                                         "cd a",
		"echo 'open":                                   "echo 'open",
	} {
		if got := Parse(script).Core; got != want {
			t.Errorf("Core of %q = %q, want %q", script, got, want)
		}
	}
}

func TestEffects(t *testing.T) {
	for effect, scripts := range map[Effect][]string{
		Looks: {"echo hi", "cargo test --help", "[[ -f x ]]", "cat > f <<E\nx\nE"},
		Shows: {"ls -l", "git -C x --no-pager log", "git branch -a", "git stash list", "gh pr view 3", "gh api x", "sed -n 1p f", "sudo curl x | jq .", "/bin/cat f"},
		Works: {"go test ./...", "git branch -D x", "git stash", "gh pr create", "sed -i s/a/b/ f", "bash -c 'make'", "git commit -m \"$(cat <<E\nx\nE\n)\"", "./unknown"},
	} {
		for _, script := range scripts {
			if steps := Parse(script).Steps; len(steps) != 1 || steps[0].Effect != effect {
				t.Errorf("%q has %+v, want the effect %d", script, steps, effect)
			}
		}
	}
}

func TestWhichStepsDecide(t *testing.T) {
	for script, want := range map[string]string{
		"a && b": "ab", "a; b": "b", "a || b": "b", "a | b": "b", "a | tail": "", "set -o pipefail; a | tail": "a", "a & b": "b", "! a": "",
		"(a && b) && c": "abc", "if a; then b; fi": "b", "b $(a)": "b",
	} {
		got := ""
		for _, step := range Parse(script).Steps {
			if step.Decides {
				got += step.Words[0]
			}
		}
		if got != want {
			t.Errorf("%q: %q decide, want %q", script, got, want)
		}
	}
}

func TestWordsAndFolder(t *testing.T) {
	step := Parse(`cd a && (cd x) && CI=1 timeout 5 git -C b "push" origin`).Steps[0]
	if got := fmt.Sprint(step.Typed, step.Words, step.Dir); got != "[timeout 5 git -C b push origin] [git push origin]a/b" {
		t.Error(got)
	}
}

func TestADeepScriptDoesNotParse(t *testing.T) {
	for _, script := range []string{strings.Repeat("(", 100_000) + "a" + strings.Repeat(")", 100_000), strings.Repeat("a && ", 5000) + "a"} {
		if s := Parse(script); len(s.Steps) != 0 || s.Core != script {
			t.Errorf("%.20q has %d steps", script, len(s.Steps))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("cd a && X=$(b) sudo -u c d 2>&1 | tail <<E\nx\nE")
	f.Fuzz(func(t *testing.T, script string) {
		for _, step := range Parse(script).Steps {
			if len(step.Words) == 0 {
				t.Error("a step without a program")
			}
		}
	})
}
