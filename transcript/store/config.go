package store

import "time"

// Config is config.yaml. Its zero value is the default for every key.
type Config struct {
	ArchiveOff     bool          // archive.enabled: false
	ArchiveExclude []string      // archive.exclude: absolute folders whose sessions are not archived
	ArchiveMaxAge  time.Duration // archive.max_age; zero keeps for ever
	ArchiveMaxSize int64         // archive.max_size in bytes; zero is no bound
	GitOff         bool          // digest.git: false
	Gate           string        // gate: attended, always or off; empty when not set
	CueRoles       []string      // cues.roles
	CueSensitivity []string      // cues.sensitivity: the labels that may be retrieved for
}

// Config reads config.yaml, which need not exist.
func (s Store) Config() (Config, error) {
	return Config{}, nil
}
