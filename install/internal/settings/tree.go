package settings

import (
	"slices"

	"github.com/tailscale/hujson"
)

// These functions take nil, or a value of another type, as one with nothing in it.

func members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func elements(v *hujson.Value) []hujson.Value {
	if v != nil {
		if array, ok := v.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func literal(v *hujson.Value) (string, bool) {
	if v != nil {
		if l, ok := v.Value.(hujson.Literal); ok {
			return l.String(), true
		}
	}
	return "", false
}

func text(v *hujson.Value) string {
	s, _ := literal(v)
	return s
}

func key(m hujson.ObjectMember) string { return text(&m.Name) }

// find follows a path of keys. Of two equal keys the later counts, as it does
// for the client.
func find(v *hujson.Value, path ...string) *hujson.Value {
	for _, name := range path {
		list := members(v)
		v = nil
		for i := range list {
			if key(list[i]) == name {
				v = &list[i].Value
			}
		}
	}
	return v
}

// children returns the values in an object or array.
func children(v *hujson.Value) []*hujson.Value {
	var list []*hujson.Value
	for i := range members(v) {
		list = append(list, &members(v)[i].Value)
	}
	for i := range elements(v) {
		list = append(list, &elements(v)[i])
	}
	return list
}

// lead returns the white space before the i-th member or element.
func lead(v *hujson.Value, i int) *hujson.Extra {
	if list := members(v); list != nil {
		return &list[i].Name.BeforeExtra
	}
	return &elements(v)[i].BeforeExtra
}

// tail returns the white space before an object's or array's closing bracket.
func tail(v *hujson.Value) *hujson.Extra {
	if object, ok := v.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &v.Value.(*hujson.Array).AfterExtra
}

// deleteFunc deletes the children for which drop is true, and reports whether
// that left none where there had been some.
func deleteFunc(v *hujson.Value, drop func(name string, child *hujson.Value) bool) (emptied bool) {
	list := children(v)
	if len(list) == 0 {
		return false
	}
	first := *lead(v, 0)
	switch c := v.Value.(type) {
	case *hujson.Object:
		c.Members = slices.DeleteFunc(c.Members, func(m hujson.ObjectMember) bool { return drop(key(m), &m.Value) })
	case *hujson.Array:
		c.Elements = slices.DeleteFunc(c.Elements, func(e hujson.Value) bool { return drop("", &e) })
	}
	if list = children(v); len(list) == 0 {
		return true
	}
	*lead(v, 0) = first
	list[len(list)-1].AfterExtra = nil // or hujson writes a trailing comma
	return false
}
