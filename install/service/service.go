// Package service keeps `carryover watch` running under the user's own service
// manager: systemd on Linux, launchd on macOS.
package service

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Manager names a service manager.
type Manager string

// The service managers.
const (
	Systemd Manager = "systemd"
	Launchd Manager = "launchd"
)

// ErrNoManager is wrapped by the error for a system with neither manager.
var ErrNoManager = errors.New("neither a systemd user session nor launchd is running here")

// Service is the watcher as a service. Its paths are absolute, since a manager
// passes on neither the shell's PATH nor its variables.
type Service struct {
	Manager   Manager
	Binary    string
	ClaudeDir string
	StoreDir  string
	Home      string
	ConfigDir string // $XDG_CONFIG_HOME, if it is set

	// The values of the variables that move the other hosts' folders, if they are set.
	CodexHome, GeminiHome string
}

// A variable is a path in the service's environment.
type variable struct{ name, path string }

func (s Service) variables() []variable {
	moved := []variable{{transcript.Codex.Variable(), s.CodexHome}, {transcript.Gemini.Variable(), s.GeminiHome}}
	return append([]variable{{transcript.ClaudeCode.Variable(), s.ClaudeDir}, {"CARRYOVER_HOME", s.StoreDir}},
		slices.DeleteFunc(moved, func(v variable) bool { return v.path == "" })...)
}

// Path returns where the manager looks for the service's file.
func (s Service) Path() string {
	if s.Manager == Launchd {
		return filepath.Join(s.Home, "Library", "LaunchAgents", label+".plist")
	}
	config := s.ConfigDir
	if !filepath.IsAbs(config) {
		config = filepath.Join(s.Home, ".config")
	}
	return filepath.Join(config, "systemd", "user", unitName)
}

// Text returns the service's file.
func (s Service) Text() (string, error) {
	for _, v := range append(s.variables(), variable{path: s.Binary}) {
		if !filepath.IsAbs(v.path) || strings.ContainsFunc(v.path, unicode.IsControl) {
			return "", fmt.Errorf("a service needs absolute paths without control characters, not %q", v.path)
		}
	}
	if s.Manager == Launchd {
		return s.agent(), nil
	}
	return s.unit()
}

// Installed reports whether the service's file is in place.
func (s Service) Installed() bool {
	_, err := os.Lstat(s.Path())
	return err == nil
}

// Install writes the service's file, and starts or restarts the service.
func (s Service) Install() error {
	if err := s.reachable(); err != nil {
		return err
	}
	text, err := s.Text()
	if err != nil {
		return err
	}
	err = store.Disk{}.WriteFunc(s.Path(), 0o644, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		return err
	}
	if s.Manager == Launchd {
		if err := unload(time.Sleep); err != nil {
			return err
		}
		return run("launchctl", "bootstrap", domain(), s.Path())
	}
	for _, args := range [][]string{{"daemon-reload"}, {"enable", unitName}, {"restart", unitName}} {
		if err := systemctl(args...); err != nil {
			return err
		}
	}
	return nil
}

// Remove stops the service and deletes its file. With no manager to reach, as
// in a container that shares the home folder, the files still go.
func (s Service) Remove() error {
	paths := []string{s.Path()}
	managed := s.reachable() == nil
	if s.Manager == Launchd {
		if err := unload(time.Sleep); err != nil {
			return err
		}
	} else {
		paths = append(paths, filepath.Join(filepath.Dir(s.Path()), target+".wants", unitName))
		if managed {
			if err := systemctl("disable", "--now", unitName); err != nil {
				return err
			}
		}
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if managed && s.Manager == Systemd {
		return systemctl("daemon-reload")
	}
	return nil
}

func (s Service) reachable() error {
	probe := func() error { return systemctl("show-environment") }
	if s.Manager == Launchd {
		probe = func() error { return run("launchctl", "print", domain()) }
	}
	switch err := probe(); {
	case errors.Is(err, exec.ErrNotFound):
		return ErrNoManager
	case err != nil:
		return fmt.Errorf("%w: %w", ErrNoManager, err)
	}
	return nil
}

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func systemctl(args ...string) error { return run("systemctl", append([]string{"--user"}, args...)...) }

func run(program string, args ...string) error {
	out, err := exec.Command(program, args...).CombinedOutput()
	if err == nil {
		return nil
	}
	if out = bytes.TrimSpace(out); len(out) > 0 {
		err = errors.New(string(out))
	}
	return fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
}
