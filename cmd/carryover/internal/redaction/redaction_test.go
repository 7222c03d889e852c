package redaction_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/redaction"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func quiet(_, _ int64) {}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func capture(t *testing.T, s store.Store, session *fake.Transcript) {
	t.Helper()
	src, err := archive.Gather(session.Save(t, t.TempDir()))
	must(t, err)
	_, err = archive.Capture(t.Context(), s, src, time.Now())
	must(t, err)
}

func TestReadTakesWhatShellsAndEditorsGive(t *testing.T) {
	const line = "QUJDREVGR0hJSktMTU5PUFFS"
	for input, want := range map[string][]string{
		"hunter2":             {"hunter2"},
		"\ufeff hunter2 \r\n": {"hunter2"},
		"\xff\xfeh\x00u\x00n\x00t\x00e\x00r\x002\x00\r\x00\n\x00": {"hunter2"},
		"a key\r\n" + line + "\r\n":                               {"a key\n" + line, "a key\r\n" + line, line},
		"\n":                                                      nil,
		"1234":                                                    nil,
		"********":                                                nil,
		"caf\xe9 au lait":                                         nil,
		"h\x00u\x00n\x00t\x00":                                    nil,
		strings.Repeat("long", store.MaxSecret):                   nil,
	} {
		secret, err := redaction.Read(strings.NewReader(input))
		if (err != nil) != (want == nil) || !slices.EqualFunc(secret, want, func(a []byte, b string) bool { return string(a) == b }) {
			t.Errorf("%.40q gives %.40q, %v", input, secret, err)
		}
	}
}

func TestScanCountsEachSecretOnceUntilItIsRedacted(t *testing.T) {
	s, session := sandbox.Store(t), fake.New("5e551011")
	token, password := "ghp"+"_"+strings.Repeat("aB3dE6", 6), "Zq7"+"Lm2Vx9Kd4"
	session.Turn("Nothing here")
	session.Bash("cat .env", "GH="+token+"\nDB_PASSWORD="+password+"\n")
	session.Turn("Use " + token)
	capture(t, s, session)
	kinds := func() (all []string) {
		findings, err := redaction.Scan(t.Context(), s, quiet)
		must(t, err)
		for _, f := range findings {
			if all = append(all, f.Kind); f.Count != 1 || f.Session != "5e551011" || f.Line < 3 {
				t.Errorf("%+v", f)
			}
		}
		return all
	}
	if got := kinds(); !slices.Equal(got, []string{"github token", "password"}) {
		t.Errorf("found %q", got)
	}
	must(t, s.Redact([]byte(password)))
	must(t, redaction.Apply(t.Context(), s, quiet))
	if got := kinds(); !slices.Equal(got, []string{"github token"}) {
		t.Errorf("after the redaction, found %q", got)
	}
}

func TestNoteThatAUnionBringsBackIsRedactedAgain(t *testing.T) {
	s := sandbox.Store(t)
	must(t, s.Redact([]byte("walrus-pie")))
	var first []string
	for range 2 {
		must(t, s.Disk.WriteFile(s.Path("notes", "p", "000007-0123456789abcdef.json"), []byte(`{"text":"Bake walrus-pie"}`+"\n")))
		must(t, redaction.Apply(t.Context(), s, quiet))
		paths, _ := filepath.Glob(s.Path("notes", "p", "*"))
		data, err := os.ReadFile(paths[0])
		if first == nil {
			first = paths
		}
		if err != nil || len(paths) != 1 || paths[0] != first[0] || !strings.Contains(paths[0], "000007-") || !strings.Contains(string(data), "Bake **********") {
			t.Fatalf("%v: %s, %v", paths, data, err)
		}
	}
}
