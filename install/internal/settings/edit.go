package settings

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// container returns the object ("{}") or list ("[]") at a path, and makes it and
// the objects above it where they are missing.
func (f *File) container(empty string, path ...string) (*hujson.Value, error) {
	l, v := layoutOf(&f.root), &f.root
	for depth, name := range path {
		source, kind := "{}", "an object"
		if depth == len(path)-1 && empty == "[]" {
			source, kind = empty, "a list"
		}
		child := find(v, name)
		if child == nil {
			child = l.add(v, depth, name, source)
		}
		if v = child; v.Value.Kind() != hujson.Kind(source[0]) {
			fault := faultAt(f.text, v.StartOffset, fmt.Sprintf("%q is not %s", name, kind))
			fault.hint = "mend it, or leave the tools out with --no-mcp"
			return nil, fmt.Errorf("%s:%w", f.path, fault)
		}
	}
	return v, nil
}

// drop deletes the stale children of the value at a path. What that empties goes
// too, unless it stood empty in original.
func (f *File) drop(original *File, path []string, stale func(name string, v *hujson.Value) bool) {
	emptied := deleteFunc(find(&f.root, path...), stale)
	for ; emptied && goes(original, find(&f.root, path...), path...) && len(path) > 0; path = path[:len(path)-1] {
		empty := find(&f.root, path...).Value
		emptied = deleteFunc(find(&f.root, path[:len(path)-1]...), func(_ string, v *hujson.Value) bool { return v.Value == empty })
	}
}

// goes gives a value that was emptied its old white space, or reports that it is
// ours to delete. original is the file before our first change, or nil if unknown.
func goes(original *File, v *hujson.Value, path ...string) bool {
	comments, _ := splitComments(*tail(v))
	if len(comments) == 0 {
		*tail(v) = nil
	}
	var old *hujson.Value
	if original != nil {
		old = find(&original.root, path...)
	}
	if old == nil || old.Value.Kind() != v.Value.Kind() || len(children(old)) > 0 {
		return len(comments) == 0
	}
	if before, _ := splitComments(*tail(old)); bytes.Equal(before, comments) {
		*tail(v) = *tail(old)
	}
	return false
}

// Include adds those words that the list at a path lacks.
func (f *File) Include(words []string, path ...string) error {
	list, err := f.container("[]", path...)
	if err != nil {
		return err
	}
	for _, word := range words {
		if !slices.Contains(f.List(path...), word) {
			layoutOf(&f.root).add(list, len(path), "", quoted(word))
		}
	}
	return nil
}

// Exclude undoes Include. A word that original had there is the user's, and stays.
func (f *File) Exclude(words []string, original *File, path ...string) {
	f.drop(original, path, func(_ string, v *hujson.Value) bool {
		return slices.Contains(words, text(v)) && (original == nil || !slices.Contains(original.List(path...), text(v)))
	})
}

func quoted(s string) string { return string(hujson.String(s)) }
