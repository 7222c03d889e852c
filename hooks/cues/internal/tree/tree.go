// Package tree holds YAML and JSON as values that remember their order and
// their place in the source. Values are never changed in place, so they can
// be shared.
package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind int

// The kinds. Those before List are scalars.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a number", "a string", "a list", "a map"}[k]
}

// Position counts lines and characters from 1. It is zero for a value that
// was made rather than read.
type Position struct{ Line, Column int }

// Value is a scalar, a list or a map. The zero Value is null.
type Value struct {
	Kind   Kind
	Text   string // a scalar, as it was spelt
	Items  []Value
	Fields []Field
	At     Position
	block  bool   // a list or map that was written one child a line
	tag    string // a YAML tag that means nothing here, kept for rewriting
}

// Field is one entry of a map.
type Field struct{ Key, Value Value }

// Text returns a string.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Boolean returns true or false.
func Boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Integer returns a whole number.
func Integer(n int) Value { return Value{Kind: Int, Text: strconv.Itoa(n)} }

// Number returns a float.
func Number(f float64) Value { return Value{Kind: Float, Text: formatFloat(f)} }

// ListOf returns a list.
func ListOf(items ...Value) Value { return Value{Kind: List, Items: items} }

// MapOf returns a map.
func MapOf(fields ...Field) Value { return Value{Kind: Map, Fields: fields} }

// Pair returns a field with a string for its key.
func Pair(key string, v Value) Field { return Field{Text(key), v} }

// Each returns the list of what convert makes of each item.
func Each[T any](items []T, convert func(T) Value) Value {
	list := make([]Value, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return ListOf(list...)
}

// Texts returns a list of strings.
func Texts(items []string) Value { return Each(items, Text) }

// Scalar reports whether v is neither list nor map.
func (v Value) Scalar() bool { return v.Kind < List }

// Len counts the children of a list or map.
func (v Value) Len() int { return len(v.Items) + len(v.Fields) }

// Strings returns the text of a list's items.
func (v Value) Strings() []string {
	var texts []string
	for _, item := range v.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

// Field finds a map's entry.
func (v Value) Field(key string) (Field, bool) {
	if i := v.index(key); i >= 0 {
		return v.Fields[i], true
	}
	return Field{}, false
}

// Get returns the value of a map's entry, or null.
func (v Value) Get(key string) Value {
	f, _ := v.Field(key)
	return f.Value
}

// With returns the map with key set. A new key goes last, or, if order lists
// it, right after the last of the keys that order puts before it.
func (v Value) With(key string, value Value, order ...string) Value {
	v.Fields = slices.Clone(v.Fields)
	if i := v.index(key); i >= 0 {
		v.Fields[i].Value = value
		return v
	}
	at := len(v.Fields)
	if rank := slices.Index(order, key); rank >= 0 {
		for at > 0 && !slices.Contains(order[:rank], v.Fields[at-1].Key.Text) {
			at--
		}
	}
	v.Fields = slices.Insert(v.Fields, at, Pair(key, value))
	return v
}

// Without returns the map less one key.
func (v Value) Without(key string) Value {
	if i := v.index(key); i >= 0 {
		v.Fields = slices.Delete(slices.Clone(v.Fields), i, i+1)
	}
	return v
}

// Sorted returns the map with its own keys in order.
func (v Value) Sorted() Value {
	v.Fields = slices.Clone(v.Fields)
	slices.SortStableFunc(v.Fields, func(a, b Field) int { return strings.Compare(a.Key.Text, b.Key.Text) })
	return v
}

func (v Value) index(key string) int {
	return slices.IndexFunc(v.Fields, func(f Field) bool { return f.Key.Scalar() && f.Key.Text == key })
}

// Identity is the same for two values exactly if they are equal. Spelling,
// position and the order of a map's keys do not count.
func (v Value) Identity() string {
	var parts []string
	switch v.Kind {
	case List:
		for _, item := range v.Items {
			parts = append(parts, item.Identity())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case Map:
		for _, f := range v.Fields {
			parts = append(parts, f.Key.Identity()+":"+f.Value.Identity())
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case String:
		return strconv.Quote(v.Text)
	default:
		return v.canonical()
	}
}

// Merge lays near over far. Two maps merge key by key, in first-seen order;
// in every other pairing near wins, even if it is null.
func Merge(far, near Value) Value {
	if far.Kind != Map || near.Kind != Map {
		return near
	}
	if len(near.Fields) == 0 {
		return far
	}
	far.Fields = slices.Clone(far.Fields)
	index := make(map[string]int, len(far.Fields))
	for i, f := range far.Fields {
		index[f.Key.Identity()] = i
	}
	for _, f := range near.Fields {
		if i, ok := index[f.Key.Identity()]; ok {
			far.Fields[i].Value = Merge(far.Fields[i].Value, f.Value)
		} else {
			far.Fields = append(far.Fields, f)
		}
	}
	return far
}

// Union returns have, followed by those of more whose identity is new.
func Union[T any](have, more []T, identity func(T) string) []T {
	if len(more) == 0 {
		return have
	}
	seen := make(map[string]bool, len(have))
	for _, item := range have {
		seen[identity(item)] = true
	}
	have = slices.Clip(have)
	for _, item := range more {
		if id := identity(item); !seen[id] {
			seen[id] = true
			have = append(have, item)
		}
	}
	return have
}

// UnionStrings is Union for strings.
func UnionStrings(have, more []string) []string {
	return Union(have, more, func(s string) string { return s })
}
