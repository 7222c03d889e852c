package settings

import "github.com/tailscale/hujson"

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
// that left none where there had been some. Comments around them stay.
func deleteFunc(v *hujson.Value, drop func(name string, child *hujson.Value) bool) (emptied bool) {
	list := children(v)
	if len(list) == 0 {
		return false
	}
	first := *lead(v, 0)
	var orphans []byte // comments, on their way to the next child that stays
	dropped := func(name string, before *hujson.Extra, child *hujson.Value) bool {
		if !drop(name, child) {
			*before, orphans = afterComments(orphans, *before), nil
			return false
		}
		for _, between := range [][]byte{*before, child.AfterExtra} {
			if comments, _ := splitComments(between); len(comments) > 0 {
				orphans = afterComments(orphans, comments)
			}
		}
		return true
	}
	switch c := v.Value.(type) {
	case *hujson.Object:
		c.Members = without(c.Members, func(m *hujson.ObjectMember) bool { return dropped(key(*m), &m.Name.BeforeExtra, &m.Value) })
	case *hujson.Array:
		c.Elements = without(c.Elements, func(e *hujson.Value) bool { return dropped("", &e.BeforeExtra, e) })
	}
	*tail(v) = afterComments(orphans, *tail(v))
	if list = children(v); len(list) == 0 {
		return true
	}
	if !hasComments(first) && !hasComments(*lead(v, 0)) {
		*lead(v, 0) = first
	}
	last := list[len(list)-1]
	comments, _ := splitComments(last.AfterExtra)
	*tail(v), last.AfterExtra = afterComments(comments, *tail(v)), nil // or hujson writes a trailing comma
	return false
}

// without is slices.DeleteFunc with a test that may change what it keeps.
func without[T any](list []T, drop func(*T) bool) []T {
	kept := list[:0]
	for i := range list {
		if !drop(&list[i]) {
			kept = append(kept, list[i])
		}
	}
	return kept
}
