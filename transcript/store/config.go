package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

const maxConfigSize = 1 << 20

// Config is config.yaml. Its zero value is the default for every key.
type Config struct {
	ArchiveOff     bool          // archive.enabled: false
	ArchiveExclude []string      // archive.exclude: folders whose sessions are not archived; absolute, or starting with ~
	ArchiveMaxAge  time.Duration // archive.max_age; zero keeps for ever
	ArchiveMaxSize int64         // archive.max_size in bytes; zero is no bound
	GitOff         bool          // digest.git: false
	Gate           string        // gate: attended, always or off; empty when not set
	Lessons        string        // lessons: attended, always or off; empty when not set
	HoldRules      bool          // hold: rules
	Handoff        string        // handoff: offer, inject or off; empty when not set
	RemindersOff   bool          // reminders: off
	SyncWatch      bool          // sync.watch: the watcher syncs too
	CueRoles       []string      // cues.roles
	CueSensitivity []string      // cues.sensitivity: the labels that may be retrieved for
}

// setting is one key, and how its value gets into a Config.
type setting struct {
	key  string
	read func(*yaml.Node) error
}

func (c *Config) settings() []setting {
	return []setting{
		{"archive.enabled", into(&c.ArchiveOff, isOff)},
		{"archive.exclude", into(&c.ArchiveExclude, folders)},
		{"archive.max_age", into(&c.ArchiveMaxAge, age)},
		{"archive.max_size", into(&c.ArchiveMaxSize, size)},
		{"digest.git", into(&c.GitOff, isOff)},
		{"gate", into(&c.Gate, oneOf("attended", "always", "off"))},
		{"lessons", into(&c.Lessons, oneOf("attended", "always", "off"))},
		{"reminders", into(&c.RemindersOff, isOff)},
		{"hold", into(&c.HoldRules, holdsRules)},
		{"handoff", into(&c.Handoff, oneOf("offer", "inject", "off"))},
		{"sync.watch", into(&c.SyncWatch, isOn)},
		{"cues.roles", into(&c.CueRoles, words)},
		{"cues.sensitivity", into(&c.CueSensitivity, words)},
	}
}

func into[T any](field *T, parse func(*yaml.Node) (T, error)) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		value, err := parse(n)
		if err == nil {
			*field = value
		}
		return err
	}
}

// ConfigPath returns the path of config.yaml, under whichever name it was saved.
func (s Store) ConfigPath() string { return s.configPaths()[0] }

// configPaths lists the files that were saved as the settings, or else where
// they would be.
func (s Store) configPaths() []string {
	entries, _ := os.ReadDir(s.Dir) // reading the file reports what is wrong with its folder
	var paths []string
	for _, entry := range entries {
		if isConfigName(entry.Name()) && !entry.IsDir() {
			paths = append(paths, s.Path(entry.Name()))
		}
	}
	if len(paths) == 0 {
		return []string{s.Path("config.yaml")}
	}
	return paths
}

// isConfigName takes the names that people and editors give the file: Notepad
// adds .txt, and hides an extension so that it is typed twice. JSON is YAML too,
// and what is not is refused with its cause. An editor's backup is no such name.
func isConfigName(name string) bool {
	parts := strings.Split(strings.ToLower(name), ".")
	return parts[0] == "config" && !slices.ContainsFunc(parts[1:], func(extension string) bool {
		return !slices.Contains([]string{"yaml", "yml", "json", "toml", "txt"}, extension)
	})
}

// Config reads config.yaml, which need not exist. Even with an error, the
// Config has every setting that could be read. If the fault may hide one of the
// archive's, ArchiveOff is set: nothing is copied or removed on a guess.
func (s Store) Config() (Config, error) {
	paths := s.configPaths()
	data, err := ReadFile(paths[0], maxConfigSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return Config{ArchiveOff: true}, err
	}
	r := configReader{path: paths[0], seen: map[string]bool{}}
	if r.doubt = len(paths) > 1; r.doubt {
		r.faults = append(r.faults, configError{"both " + paths[0] + " and " + paths[1] + " hold settings", "merge them into config.yaml, and delete the other"})
	}
	r.settings = r.config.settings()
	// The parser takes UTF-8 and UTF-16, with byte-order marks and any line ending.
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			r.faults = append(r.faults, configError{r.path + ": " + strings.TrimPrefix(err.Error(), "yaml: "), syntaxHint(data)})
			r.doubt = true
			break
		}
		r.read("", document.Content[0])
	}
	if r.doubt {
		r.config.ArchiveOff = true
		r.faults[0] = fmt.Errorf("%w; nothing is archived until this is mended", r.faults[0])
	}
	return r.config, errors.Join(r.faults...)
}

type configError struct{ message, hint string }

func (e configError) Error() string { return e.message }
func (e configError) Hint() string  { return e.hint }

func syntaxHint(data []byte) string {
	switch {
	case bytes.Contains(data, []byte("\n\t")):
		return "indent with spaces: YAML allows no tabs there"
	case bytes.Contains(data, []byte("\u00a0")):
		return "the file has a no-break space, as text from a web page does; YAML needs a plain one"
	case bytes.Contains(data, []byte("```")):
		return "delete the lines of ``` that were copied with the settings"
	case bytes.Contains(data, []byte(`:\`)) && bytes.Contains(data, []byte(`"`)):
		return `write a Windows path without double quotes, inside which \ starts an escape`
	}
	return "the file must be YAML, saved as UTF-8"
}

type configReader struct {
	path     string
	config   Config
	settings []setting
	seen     map[string]bool
	faults   []error
	doubt    bool // about the archive's settings
}

// fail records a fault in what was meant to be the key meant.
func (r *configReader) fail(n *yaml.Node, meant, message, hint string) {
	r.faults = append(r.faults, configError{fmt.Sprintf("%s:%d:%d: %s", r.path, n.Line, n.Column, message), hint})
	r.doubt = r.doubt || strings.HasPrefix(meant, "archive")
}

// read takes the keys of a section, whose name ends in a dot or is empty.
func (r *configReader) read(section string, n *yaml.Node) {
	if n.Tag == "!!null" {
		return
	}
	if n.Kind != yaml.MappingNode {
		if section == "" {
			r.fail(n, "archive", "expected lines of the form `key: value`", "a colon needs a space after it")
		} else {
			r.fail(n, section, strings.TrimSuffix(section, ".")+" takes keys, not a value", "its keys are "+r.keysOf(section))
		}
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		name, value := pair[0], pair[1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		key := section + name.Value
		i := slices.IndexFunc(r.settings, func(s setting) bool { return s.key == key })
		switch {
		case i < 0 && r.keysOf(key+".") != "":
			r.read(key+".", value)
		case i < 0:
			r.unknown(name, section)
		case r.seen[key]:
			r.fail(name, key, key+" is set twice", "keep one of them")
		case value.Tag != "!!null" || value.Value == "~" && key == "archive.exclude": // where it is the home folder, and not YAML's null
			r.seen[key] = true
			if err := r.settings[i].read(value); err != nil {
				r.fail(value, key, key+": "+err.Error(), "")
			}
		}
	}
}

func (r *configReader) keysOf(section string) string {
	var keys []string
	for _, s := range r.settings {
		if strings.HasPrefix(s.key, section) {
			keys = append(keys, s.key)
		}
	}
	return strings.Join(keys, ", ")
}
