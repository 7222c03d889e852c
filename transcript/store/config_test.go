package store_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/carryover/carryover/transcript/store"
)

const fullConfig = `# settings
archive:
  enabled: true
  exclude:
    - /work/café
    - ~/private
  max_age: 90d
  max_size: 2GB
digest:
  git: false
gate: off
sync:
  watch: true
cues:
  roles: [reviewer]
  sensitivity: internal
`

func readConfig(t *testing.T, text string) (store.Config, error) {
	t.Helper()
	s := store.Store{Dir: t.TempDir()}
	if err := os.WriteFile(s.ConfigPath(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return s.Config()
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestConfigAsEditorsSaveIt(t *testing.T) {
	want := store.Config{
		ArchiveExclude: []string{filepath.Clean("/work/café"), filepath.Clean("~/private")}, ArchiveMaxAge: 90 * 24 * time.Hour, ArchiveMaxSize: 2e9,
		GitOff: true, SyncWatch: true, Gate: "off", CueRoles: []string{"reviewer"}, CueSensitivity: []string{"internal"},
	}
	crlf := strings.ReplaceAll(fullConfig, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":            fullConfig,
		"CRLF":             crlf,
		"byte-order mark":  "\uFEFF" + crlf,
		"mark, then a key": "\uFEFF" + strings.TrimPrefix(fullConfig, "# settings\n"),
		"UTF-16LE":         inUTF16(crlf, binary.LittleEndian),
		"UTF-16BE":         inUTF16(crlf, binary.BigEndian),
		"no last newline":  strings.TrimSpace(fullConfig),
		"trailing spaces":  strings.ReplaceAll(fullConfig, "\n", "  \n"),
		"two documents":    "---\n" + strings.Replace(fullConfig, "gate:", "---\ngate:", 1) + "---\n",
		"other spellings":  strings.NewReplacer("true", "Yes", "false", `"no"`, "90d", "3 months", "2GB", "2000 mb", "café", "café/**", "digest:\n  git", "digest.git").Replace(fullConfig),
	} {
		if got, err := readConfig(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	for _, text := range []string{"", "\uFEFF", "# nothing yet\n", "archive:\n", "archive:\n  max_age:\n  max_size: 0\n  exclude: []\n"} {
		if got, err := readConfig(t, text); err != nil || !reflect.DeepEqual(got, store.Config{}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestConfigFaultsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		text, want string
		paused     bool
	}{
		{"archive:\n  exlude: [/a]\n", `config.yaml:2:3: unknown key "archive.exlude" (did you mean "archive.exclude"?)`, true},
		{"archive:\n  maxAge: 1d\n", `did you mean "archive.max_age"`, true},
		{"archive:\nenabled: false\n", `did you mean "archive.enabled"`, true},
		{"archiv:\n  enabled: false\n", `did you mean "archive"`, true},
		{"gaet: off\n", `did you mean "gate"`, false},
		{"telemetry: no\n", "the keys are archive.enabled,", false},
		{"gate: sometimes\n", `1:7: gate: expected attended, always or off, not "sometimes"`, false},
		{"gate: off\ngate: always\n", "gate is set twice", false},
		{"archive: false\n", "archive takes keys, not a value", true},
		{"archive:\n\tenabled: false\n", "indent with spaces", true},
		{"archive:\n  exclude: [\"C:\\Users\\dev\"]\n", "without double quotes", true},
		{"archive:\n  exclude: [/work/caf\xe9]\n", "saved as UTF-8", true},
		{"archive:\n  exclude: [shop]\n", "must be an absolute path", true},
		{"archive:\n  exclude: [/work/*-secret]\n", "is a pattern", true},
		{"archive:\n  exclude: ~/a, b\n", `"b" must start with / or ~/`, true},
		{"archive:\n  exclude: ~/a ~/b\n", "runs two folders together", true},
		{"archive:\n  exclude: ~/a:/b\n", "runs two folders together", true},
		{"archive:\n  exclude:\n  - ~/a\n    - ~/b\n", "runs two folders together", true},
		{"archive:\n  exclude: '~/{a,b}'\n", "is a pattern", true},
		{"cues:\n  roles:\n  - a\n    - b\n", "runs two items together", false},
		{"sync:\n  watch: hourly\n", "sync.watch: expected true or false", false},
		{"archive:\n  max_age: 30\n", "an age such as 90d", true},
		{"archive:\n  max_age: 6m\n", "an age such as 90d", true},
		{"archive:\n  max_age: -1d\n", "an age such as 90d", true},
		{"archive:\n  max_age: 9999y\n", "an age such as 90d", true},
		{"archive:\n  max_size: 500\n", "a size such as 500MB", true},
		{"archive:\n  enabled:\u00a0true\n  max_age: 1d\n", "no-break space", true},
		{"```yaml\ngate: off\n```\n", "delete the lines of ```", true},
		{"gate:off\n", "a colon needs a space", true},
		{"archive: &a\n  exclude: *a\n", "expected a list", true},
		{strings.Repeat("#", 2<<20), "larger than the limit", true},
	} {
		config, err := readConfig(t, c.text)
		if err == nil {
			t.Errorf("%.40q was accepted", c.text)
			continue
		}
		message := err.Error()
		var hinted interface{ Hint() string }
		if errors.As(err, &hinted) {
			message += "\n" + hinted.Hint()
		}
		if !strings.Contains(message, c.want) || config.ArchiveOff != c.paused {
			t.Errorf("%.40q: ArchiveOff is %v, and it says %s", c.text, config.ArchiveOff, message)
		}
	}
}

func TestConfigKeepsWhatItCouldRead(t *testing.T) {
	if config, err := readConfig(t, "colour: red\ngate: always\n"); err == nil || config.Gate != "always" {
		t.Errorf("%+v, %v", config, err)
	}
}

func TestListsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string][]string{
		"~/a, ~/b":                 {"~/a", "~/b"},
		"~/a,/b c;":                {"~/a", "/b c"},
		`"~/a, ~/b"`:               {"~/a", "~/b"},
		"[~/a; ~/b\u00a0]":         {"~/a", "~/b"},
		"|\n    ~/a\n    ~/b/**/*": {"~/a", "~/b"},
		"\n  - ~/a,\n  - ~/b":      {"~/a", "~/b"},
		"~":                        {"~"},
		`~\a\b | ~/c/...`:          {"~/a/b", "~/c"},
		`"~/Acme, Inc"`:            {"~/Acme, Inc"},
		`~/My\ Work\ \(old\)`:      {"~/My Work (old)"},
		`C:\a b\*; \\?\D:\c`:       {`C:\a b`, `\\?\D:\c`},
	} {
		got, err := readConfig(t, "archive:\n  exclude: "+text+"\n")
		if err != nil || !slices.EqualFunc(got.ArchiveExclude, want, func(a, b string) bool { return a == filepath.Clean(b) }) {
			t.Errorf("%q: %q, %v", text, got.ArchiveExclude, err)
		}
	}
	got, err := readConfig(t, "cues:\n  roles: code reviewer, tester\n  sensitivity: 'a, b'\n")
	if err != nil || !slices.Equal(got.CueRoles, []string{"code reviewer", "tester"}) || !slices.Equal(got.CueSensitivity, []string{"a, b"}) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestConfigUnderAnotherName(t *testing.T) {
	for _, name := range []string{"config.yml", "Config.YML", "config.yaml.txt", "config.yaml.yaml", "config", "config.json"} {
		s := store.Store{Dir: t.TempDir()}
		if err := s.WriteCache(s.Path(name), []byte("gate: off\n")); err != nil {
			t.Fatal(err)
		}
		if got, err := s.Config(); err != nil || got.Gate != "off" || s.ConfigPath() != s.Path(name) {
			t.Errorf("%s: %+v, %v, at %s", name, got, err, s.ConfigPath())
		}
		if err := s.WriteCache(s.Path("config.yaml"), nil); err != nil {
			t.Fatal(err)
		}
		if got, err := s.Config(); err == nil || !strings.Contains(err.Error(), name) || !got.ArchiveOff {
			t.Errorf("%s beside config.yaml: %+v, %v", name, got, err)
		}
	}
}

func TestABackupOfTheConfigIsNotRead(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	for name, text := range map[string]string{"config.yaml": "gate: off", "config.yaml.bak": "gate: always", "config.yaml~": "gate: always"} {
		if err := s.WriteCache(s.Path(name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := s.Config(); err != nil || got.Gate != "off" {
		t.Errorf("%+v, %v", got, err)
	}
}
