package shell

import (
	"slices"
	"strings"
	"testing"
)

func only(t *testing.T, script string) Step {
	t.Helper()
	steps := Parse(script).Steps
	if len(steps) != 1 {
		t.Fatalf("%q has %d steps", script, len(steps))
	}
	return steps[0]
}

func TestCore(t *testing.T) {
	for script, want := range map[string]string{
		"cd /a && go test ./... 2>&1 | tail -5":      "go test ./...",
		"cd a; make 2>/dev/null | grep x | head":     "make",
		"cd a && make 2>&1 && make test 2>&1 | tail": "make && make test",
		"# why\nnpm test":                            "npm test",
		"echo '2>&1 | tail' > f":                     "echo '2>&1 | tail' > f",
		"make | sort > f":                            "make | sort > f",
		"cd a && python <<E | tail\nx\nE":            "python <<E | tail\nx\nE",
		"a \"$(cat <<E\nx\nE\n)\" 2>&1 | tail":       "a \"$(cat <<E\nx\nE\n)\"",
		"cd a":                                       "cd a",
		"echo 'open":                                 "echo 'open",
	} {
		if got := Parse(script).Core; got != want {
			t.Errorf("Core of %q = %q, want %q", script, got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for kind, scripts := range map[Kind][]string{
		Look: {"ls -l", "git -C x --no-pager log", "git branch -a", "git stash list", "gh pr view 3", "gh api repos/a/b", "gh api graphql -f query='{a}'",
			"gh api -X GET search -f q=x", "cargo test --help", "sed -n 1p f", "command -v go", "jj log", "docker compose ps", "cd x", "[[ -f x ]]", "pytest --co"},
		Test: {"go test ./...", "uv run --extra dev python3 -m pytest", "timeout 60 npx vitest run", "pnpm --filter web test:unit", "cargo +nightly nextest run",
			"./gradlew :app:testDebugUnitTest", "mvn -q verify", "dotnet test", "bundle exec rspec", "MIX_ENV=test mix test", "mise run test:ci", "make -C x lint test",
			"docker compose exec -T web bin/rails test", "./scripts/test.sh", "bash run_tests.sh", "python manage.py test", "swift test", "vendor/bin/phpunit",
			"node --test", "bash -c 'go test'", "mise exec -- just test"},
		Build:   {"go build", "cargo check", "npx tsc --noEmit", "make -j 4", "npm run type-check", "mvn package -DskipTests", "cargo test --no-run", "dotnet publish"},
		Lint:    {"go vet ./...", "cargo fmt -- --check", "ruff check .", "gofmt -l .", "yarn format:check", "mix credo"},
		Format:  {"cargo fmt", "gofmt -w .", "npm run lint:fix", "ruff check --fix", "./gradlew spotlessApply"},
		Install: {"npm ci", "uv pip install x", "go mod tidy", "bundle", "sudo apt-get install -y jq", "mix deps.get"},
		Git:     {"git commit -m x", "git push", "git branch -D x", "git tag -a v1 -m x", "git stash", "jj git push"},
		Outside: {"gh pr create -t x", "glab mr merge", "gh api repos/a/b/issues -f title=x", "gh api -XDELETE x", "npm publish", "docker push x", "kubectl apply -f x"},
		Edit:    {"sed -i s/a/b/ f", "cat > f <<E\nx\nE", "mkdir x", "> f"},
		Inline:  {"python3 -c 'print(1)'", "node -e 1", "python - <<E\nx\nE", "ruby <<E\nx\nE"},
		Run:     {"go run .", "npm run dev", "npm run test:watch", "cargo publish --dry-run", "./latest.sh", "curl x", "python app.py", "make clean"},
	} {
		for _, script := range scripts {
			if got := only(t, script).Kind; got != kind {
				t.Errorf("%q is %v, want %v", script, got, kind)
			}
		}
	}
}

// Each step is its program, then Decides, Certain, Filtered and Background by initial.
func TestPositions(t *testing.T) {
	for script, want := range map[string]string{
		"a && b":                      "a:DC b:DC",
		"a; b":                        "a:C b:DC",
		"a && b; c":                   "a:C b: c:DC",
		"a || true":                   "a:C true:D",
		"a || exit 1":                 "a:DC",
		"a 2>&1 | tail && b":          "a:CF b:DC",
		"a | b":                       "a:CF b:DC",
		"set -eo pipefail; a; b | wc": "a:C b:DCF",
		"a >log & b":                  "a:CFB b:DC",
		"! a":                         "a:C",
		"if a; then b; fi":            "a:C b:D",
		"for x in y; do a; done":      "a:",
		"f() { a; }; b":               "a: b:DC",
		"a && exit 0; b":              "a:C b:D",
		"(a && b) | head":             "a:CF b:F",
	} {
		var got []string
		for _, s := range Parse(script).Steps {
			text := s.Words[0] + ":"
			for i, on := range []bool{s.Decides, s.Certain, s.Filtered, s.Background} {
				if on {
					text += "DCFB"[i : i+1]
				}
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}

func TestStepFields(t *testing.T) {
	for _, c := range []struct{ script, text, key, dir, words, writes string }{
		{"cd a && cd b && A=1 timeout 9 uv run  pytest -q 'x' 2>&1 | tee log", "A=1 timeout 9 uv run  pytest -q 'x'", "A=1 uv run pytest x", "a/b", "pytest,-q,x", "log"},
		{"(cd a); cargo test -- --nocapture", "cargo test -- --nocapture", "cargo test", "", "cargo,test,--,--nocapture", ""},
		{"cd a; git -C /r mv x y", "git -C /r mv x y", "git -C /r mv x y", "/r", "git,mv,x,y", "x,y"},
		{"/bin/sed -i '' s/a/b/ f $g >/dev/null", "/bin/sed -i '' s/a/b/ f $g", "/bin/sed -i '' s/a/b/ f $g", "", "sed,-i,,s/a/b/,f,$g", "f"},
		{`cp -r a b\ c`, `cp -r a b\ c`, "cp -r a 'b c'", "", "cp,-r,a,b c", "b c"},
	} {
		s := only(t, c.script)
		got := []string{s.Text, s.Key, s.Dir, strings.Join(s.Words, ","), strings.Join(s.Writes, ",")}
		if want := []string{c.text, c.key, c.dir, c.words, c.writes}; !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", c.script, got, want)
		}
	}
	if got := only(t, "git commit -m \"$(cat <<'EOF'\nDon't (ever)\n\nWhy\nEOF\n)\"").Words[3]; got != "Don't (ever)\n\nWhy" {
		t.Errorf("message %q", got)
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		later, earlier string
		want           bool
	}{
		{"go test ./...", "go test -v -count=1 ./x -run T", true},
		{"go test ./x/", "go test ./x -run=T", true},
		{"uv run pytest", "pytest tests/a.py::t -x", true},
		{"pytest tests", "pytest tests/a.py -k b", true},
		{"cargo test --workspace", "cargo test -p a --lib name -- --nocapture", true},
		{"npm run test", "npm test -- a.test.ts", true},
		{"./gradlew test", "./gradlew test --tests A", true},
		{"go test ./...", "go test -tags e2e ./x", false},
		{"go test ./...", "go test -race ./x", false},
		{"go test", "go test ./x", false},
		{"go test ./x", "go test ./x/y", false},
		{"cd a && go test ./...", "go test ./x", false},
		{"pytest tests/a", "pytest tests/ab", false},
		{"cargo test -p a", "cargo test -p b", false},
		{"npm test", "npm run test:e2e", false},
		{"make test", "make test-e2e", false},
	} {
		later, earlier := only(t, c.later), only(t, c.earlier)
		if got := Covers(later, earlier); got != c.want {
			t.Errorf("Covers(%q, %q) = %v", c.later, c.earlier, got)
		}
		if Covers(earlier, later) {
			t.Errorf("Covers(%q, %q) = true", c.earlier, c.later)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, unit := range []string{"( ", "$(", "$((", "{ ", "a && ", "a | ", "if ", `"${a:-`, "( echo ')'; ", "xxxxxxxxxxxxxxx"} {
		if steps := Parse(strings.Repeat(unit, 80_000) + "a").Steps; len(steps) > 0 {
			t.Errorf("%q repeated gives %d steps", unit, len(steps))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{"cd a && A=1 timeout 5 uv run pytest -k x 2>&1 | tee f", "git -C a commit -m \"$(cat <<E\nx\nE\n)\"", "set -o pipefail; if a; then bash -c 'b &'; fi > f", "docker compose exec a npm run b"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, s := range Parse(script).Steps {
			if len(s.Words) == 0 || !Covers(s, s) || s.Background && s.Decides {
				t.Fatalf("%q gives %+v", script, s)
			}
			Covers(s, Step{Words: s.Words[:1], Kind: s.Kind, Dir: s.Dir})
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("cd /home/dev/shop && go test ./cart/ -run TestTotal -v 2>&1 | tail -20")
	}
}
