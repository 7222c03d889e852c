// Package environ reads a list of variables in the form of os.Environ.
package environ

import (
	"slices"
	"strings"
)

// Lookup returns a variable's value, and whether it is set. Of two entries the
// later counts, as it would for a program started with env.
func Lookup(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func Get(env []string, name string) string {
	value, _ := Lookup(env, name)
	return value
}
