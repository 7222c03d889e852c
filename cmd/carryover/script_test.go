package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/carryover/carryover/testdata/sandbox"
)

var update = flag.Bool("update", false, "rewrite golden files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"carryover": main})
}

// TestScripts runs the real main against each script, in a home of its own.
func TestScripts(t *testing.T) {
	stores, err := filepath.Abs("../../testdata/stores")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/scripts",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			bin, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
			env.Vars = append(env.Vars, sandbox.Env(home)...)
			env.Setenv("PATH", bin+":/usr/bin:/bin")
			env.Setenv("STORES", stores)
			return os.MkdirAll(filepath.Join(home, ".claude"), 0o700)
		},
	})
}
