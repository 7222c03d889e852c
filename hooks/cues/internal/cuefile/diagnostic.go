package cuefile

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// Code names a kind of finding. The codes are those of MemHooks.
type Code string

// The codes that other packages raise.
const (
	Unreadable   Code = "MH000"
	NoFiles      Code = "MH013"
	Unresolvable Code = "MH024"
	BadAutoPaths Code = "MH028"
	NotRegular   Code = "MH029"
	WalkFailed   Code = "MH030"
)

// Rule explains a code.
type Rule struct {
	Severity string // "error" or "warning"
	Name     string
	Summary  string
	Help     string
}

// Rule returns the explanation of c.
func (c Code) Rule() Rule {
	const e, w = "error", "warning"
	for _, r := range []struct {
		code Code
		rule Rule
	}{
		{"MH000", Rule{e, "unreadable-file", "The file cannot be read as frontmatter and a body", "Save it as UTF-8, with valid YAML between two lines of ---."}},
		{"MH001", Rule{e, "wrong-schema", "The schema is missing or is not memhooks/v2", "Set schema: memhooks/v2."}},
		{"MH002", Rule{w, "unknown-field", "A top-level key is unknown", "Correct its spelling, or move it under backends."}},
		{"MH003", Rule{e, "blank-query", "A query has no text", "Write the question, or remove the item."}},
		{"MH004", Rule{e, "priority-range", "A priority is not between 0 and 1", "Use a number from 0 to 1."}},
		{"MH005", Rule{w, "unknown-query-field", "A key in a query is unknown", "Correct its spelling, or move it under backends."}},
		{"MH006", Rule{e, "blank-role", "A role is blank", "Name the role, or remove it."}},
		{"MH007", Rule{w, "unknown-condition", "A key under when is unknown", "The only condition is roles."}},
		{"MH008", Rule{e, "blank-entity", "An entity has no name", "Name the entity, or remove it."}},
		{"MH009", Rule{e, "entity-salience-range", "An entity's salience is not between 0 and 1", "Use a number from 0 to 1."}},
		{"MH010", Rule{w, "duplicate-query", "A query is in the file twice", "Keep one; the later replaces the earlier."}},
		{"MH011", Rule{w, "duplicate-entity", "An entity is in the file twice", "Keep one."}},
		{"MH012", Rule{w, "excluded-query", "A query is also listed under exclude", "Remove one of the two."}},
		{"MH013", Rule{w, "no-files", "No MEMHOOKS.md was found", "Run `carryover cues init` to create one."}},
		{"MH014", Rule{w, "unknown-entity-field", "A key in an entity is unknown", "An entity has name, type and salience."}},
		{"MH015", Rule{w, "duplicate-resource", "A resource is in the file twice", "Keep one."}},
		{"MH016", Rule{e, "provider-field", "A provider's key is at the top level", "Move it under backends.<provider>."}},
		{"MH017", Rule{e, "provider-query-field", "A provider's key is directly in a query", "Move it under the query's backends.<provider>."}},
		{"MH018", Rule{e, "blank-provider", "A provider has no name", "Name the provider, or remove it."}},
		{"MH019", Rule{e, "provider-not-map", "A provider's settings are not a map", "Give it a map; {} is an empty one."}},
		{"MH020", Rule{e, "blank-resource", "A resource has no name", "Name the resource, or remove it."}},
		{"MH021", Rule{e, "resource-salience-range", "A resource's salience is not between 0 and 1", "Use a number from 0 to 1."}},
		{"MH022", Rule{w, "unknown-resource-field", "A key in a resource is unknown", "A resource has name, kind and salience."}},
		{"MH024", Rule{e, "unresolvable-path", "The target or MEMHOOKS_ROOT cannot be resolved", "Give a path that exists."}},
		{"MH025", Rule{e, "malformed-query", "A query or one of its keys has the wrong type", "A query is a string, or a map with query."}},
		{"MH026", Rule{e, "malformed-entity", "An entity or one of its keys has the wrong type", "An entity is a string, or a map with name."}},
		{"MH027", Rule{e, "malformed-resource", "A resource or one of its keys has the wrong type", "A resource is a string, or a map with name."}},
		{"MH028", Rule{e, "bad-auto-paths", "MEMHOOKS_AUTO_PATHS is invalid", "Use a whole number from 1 to 256."}},
		{"MH029", Rule{e, "not-regular-file", "A file is a symlink or a special file", "Replace it with a regular file."}},
		{"MH030", Rule{e, "walk-failed", "A folder cannot be listed", "Check its permissions, or ignore it."}},
	} {
		if r.code == c {
			return r.rule
		}
	}
	return Rule{Severity: e}
}

// Diagnostic is one finding. Line and Column are zero where unknown.
type Diagnostic struct {
	Code     Code   `json:"code"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Help     string `json:"help,omitempty"`
}

// Finding returns a diagnostic about a path as a whole.
func Finding(code Code, path, message string) Diagnostic {
	return Diagnostic{Code: code, Severity: code.Rule().Severity, Message: message, Path: path}
}

func (d Diagnostic) at(p tree.Position) Diagnostic {
	d.Line, d.Column = p.Line, p.Column
	return d
}

// IsError tells an error from a warning.
func (d Diagnostic) IsError() bool { return d.Severity == "error" }

func (d Diagnostic) Error() string { return fmt.Sprintf("%s: %s", d.Path, d.Message) }

// FirstError returns the first diagnostic that is an error, or nil.
func FirstError(diagnostics []Diagnostic) error {
	for _, d := range diagnostics {
		if d.IsError() {
			return d
		}
	}
	return nil
}

// Cause is the text of a file system error without the path, which a
// diagnostic gives already.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
