package capture

import (
	"os"
	"path/filepath"

	"github.com/carryover/carryover/transcript/store"
)

// Terms says what the user should know of the archive before it fills.
func Terms(s store.Store) string {
	return "carryover keeps a copy of your transcripts in " + s.Path("archive") + ". " +
		"The copy is raw (secrets are not masked), private to your user account, and kept for longer than the host keeps its own. " +
		"`carryover forget SESSION` erases one session, and `archive: {enabled: false}` in " + s.ConfigPath() + " turns it off."
}

// Notice returns the Terms for a systemMessage, once, to a user whom init has
// not told. Otherwise it returns nothing, for the price of one stat.
func (c Capturer) Notice() string {
	if exists(toldPath(c.Store)) {
		return ""
	}
	if config, _ := c.Store.Config(); config.ArchiveOff || c.Store.Create() != nil {
		return ""
	}
	if first, _ := c.Store.Claim(toldPath(c.Store)); !first {
		return ""
	}
	return Terms(c.Store) + " Only sessions from now on are copied; `carryover watch --once` adds the earlier ones."
}

// MarkTold records that the user has been shown the Terms, and reports whether
// this was the first time.
func MarkTold(s store.Store) (first bool, err error) {
	if err := s.Create(); err != nil {
		return false, err
	}
	return s.Claim(toldPath(s))
}

// Accept records that every session may be archived, and not only those in
// which our hooks fired.
func Accept(s store.Store) error {
	if _, err := MarkTold(s); err != nil {
		return err
	}
	_, err := s.Claim(s.Path("consent", "accepted"))
	return err
}

// Accepted reports whether Accept was called.
func Accepted(s store.Store) bool { return exists(s.Path("consent", "accepted")) }

func toldPath(s store.Store) string { return s.Path("consent", "told") }

func hookedPath(s store.Store, session string) string {
	return filepath.Join(s.SessionDir(session), "hooked")
}

func hooked(s store.Store, session string) bool { return exists(hookedPath(s, session)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
