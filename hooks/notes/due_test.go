package notes

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWhenANoteIsDue(t *testing.T) {
	project := resolved(t.TempDir())
	run := func(line string) Occasion { return Occasion{Command: line} }
	edit := func(path string) Occasion { return Occasion{File: filepath.Join(project, path)} }
	gave := func(text string) Occasion { return Occasion{Output: text} }
	secret, filler := "ghp_"+strings.Repeat("a1B2", 9), strings.Repeat("ok\n", maxOutput)
	for _, c := range []struct {
		moment      Moment
		quote       string
		due, notDue []Occasion
	}{
		{"run npm", "", []Occasion{run("cd web && CI=1 npm i | tail"), run("sudo npm i"), run("/usr/bin/npm"), run("(npm i)")},
			[]Occasion{run("pnpm i"), run("echo 'npm i'"), run("npmrc"), run("cat <<E\nnpm i\nE"), edit("npm"), gave("npm")}},
		{"run git push", "", []Occasion{run(`git "push" origin`)}, []Occasion{run("git"), run("git pushy"), run("git log push")}},
		{"run git push --force", "", []Occasion{run("git push --force"), run("git push origin main --force")},
			[]Occasion{run("git push"), run("git push --force-with-lease"), run("git clean --force")}},
		{"run tee", "", []Occasion{run("make | tee log"), run("echo $(tee x)")}, []Occasion{run("echo tee")}},
		{"run cd", "", []Occasion{run("cd web && ls")}, []Occasion{run("ls cd")}},
		{"run sudo rm", "", []Occasion{run("sudo rm x")}, []Occasion{run("rm x")}},
		{"run ./scripts/test.sh", "", []Occasion{run("scripts/test.sh -v"), run("./scripts/test.sh")}, []Occasion{run("other/test.sh")}},
		{"run a b c d e f g h i j", "", []Occasion{run("a b c d e f g h i j k")}, []Occasion{run("a b c d e f g h i x")}},
		{"edit *.sql", "", []Occasion{edit("1.sql"), edit("db/1.sql")}, []Occasion{edit("1.sqlx"), edit("../1.sql")}},
		{"edit migrations/", "", []Occasion{edit("migrations/2026/a.go")}, []Occasion{edit("migrations.go")}},
		{"edit services/*", "", []Occasion{edit("services/a.go")}, []Occasion{edit("services/a/b.go"), edit("x/services/a.go")}},
		{"edit **/generated/**/*.{ts,js}", "", []Occasion{edit("generated/a.ts"), edit("web/generated/x/a.js")}, []Occasion{edit("generated/a.go")}},
		{"edit app/[id]/page.tsx", "", []Occasion{edit("app/[id]/page.tsx")}, []Occasion{edit("app/id/page.tsx")}},
		{"edit app/[id]/**", "", []Occasion{edit("app/[id]/page.tsx")}, []Occasion{edit("app/page.tsx")}},
		{Moment("edit " + filepath.ToSlash(project) + "/etc/*"), "", []Occasion{edit("etc/hosts")}, []Occasion{edit("hosts")}},
		{Moment("edit " + filepath.ToSlash(filepath.Dir(project)) + "/etc/*"), "", []Occasion{edit("../etc/hosts")}, []Occasion{edit("etc/hosts")}},
		{OnError, "OOM", []Occasion{gave("killed: oom")}, []Occasion{gave("fine"), run("oom")}},
		{OnError, "cannot find module 'x'", []Occasion{gave("Cannot find\nmodule \"x\""), gave(filler + "cannot find module x")}, []Occasion{gave("cannot find module y")}},
		{OnError, "token " + secret + " has expired", []Occasion{gave("token " + secret + " has expired")}, []Occasion{gave("token is fine")}},
	} {
		m := newMachine(t)
		_, _, err := Add(m.Capturer, Note{Text: "x", Project: project, Moment: c.moment, Quote: c.quote})
		m.must(err)
		for i, o := range append(c.due, c.notDue...) {
			if list, err := Due(m.Store, project, o); err != nil || (len(list) == 1) != (i < len(c.due)) {
				t.Errorf("%s %s at %.80q: %d notes, %v", c.moment, c.quote, o.Command+o.File+o.Output, len(list), err)
			}
		}
	}
}

func TestOneQuoteIsToldOnceAtACall(t *testing.T) {
	m := newMachine(t)
	m.learn(rule("run npm", usePnpm, 1))
	m.learn(rule("run npm install", usePnpm, 1))
	m.learn(rule("run npm", "Ask before you add a package.", 2))
	m.add(Note{Text: "one pin", Moment: "run npm"})
	m.add(Note{Text: "another", Moment: "run npm"})
	if due, err := Due(m.Store, shop, Occasion{Command: "npm install"}); err != nil || len(due) != 4 {
		t.Errorf("%+v, %v", due, err)
	}
}
