// Package flat saves the state of a reader in a cache.
//
// The form is the exported fields in order, with no names and no types, so the
// caller must mark it with a version. Every hook would pay for encoding/gob at
// start-up, and a digest several times more than this for decoding.
package flat

import (
	"encoding/binary"
	"errors"
	"reflect"
	"time"
)

var errMalformed = errors.New("the saved state is malformed")

// Append adds the form of *v to b. A T is made of structs, slices, strings,
// integers, booleans and times; anything else is a panic.
func Append[T any](b []byte, v *T) []byte { return appendValue(b, reflect.ValueOf(v).Elem()) }

func appendValue(b []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return append(binary.AppendUvarint(b, uint64(v.Len())), v.String()...)
	case kind == reflect.Bool && v.Bool():
		return append(b, 1)
	case kind == reflect.Bool:
		return append(b, 0)
	case v.CanInt():
		return binary.AppendUvarint(b, uint64(v.Int()))
	case v.CanUint():
		return binary.AppendUvarint(b, v.Uint())
	case isBytes(v):
		return append(binary.AppendUvarint(b, uint64(v.Len())), v.Bytes()...)
	case kind == reflect.Slice:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		for i := range v.Len() {
			b = appendValue(b, v.Index(i))
		}
	case asTime(v) != nil:
		return binary.AppendUvarint(binary.AppendUvarint(b, uint64(asTime(v).Unix())), uint64(asTime(v).Nanosecond()))
	default:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				b = appendValue(b, field)
			}
		}
	}
	return b
}

// Read fills an empty *v from what Append wrote. Its strings share the memory
// of data, its times are in UTC, and its empty slices are nil.
func Read[T any](data string, v *T) error {
	r := reader{rest: data}
	if r.value(reflect.ValueOf(v).Elem()); r.failed || r.rest != "" {
		return errMalformed
	}
	return nil
}

type reader struct {
	rest   string
	failed bool
}

func (r *reader) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(r.text())
	case kind == reflect.Bool:
		v.SetBool(r.number() != 0)
	case v.CanInt():
		v.SetInt(int64(r.number()))
	case v.CanUint():
		v.SetUint(r.number())
	case isBytes(v):
		v.SetBytes(append([]byte(nil), r.text()...))
	case kind == reflect.Slice:
		n := r.length()
		v.Grow(n)
		v.SetLen(n)
		for i := 0; i < n && !r.failed; i++ {
			r.value(v.Index(i))
		}
	case asTime(v) != nil:
		*asTime(v) = time.Unix(int64(r.number()), int64(r.number())).UTC()
	default:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				r.value(field)
			}
		}
	}
}

func (r *reader) number() (n uint64) {
	for i := range min(len(r.rest), binary.MaxVarintLen64) {
		c := r.rest[i]
		if n |= uint64(c&0x7f) << (7 * i); c < 0x80 {
			r.rest = r.rest[i+1:]
			return n
		}
	}
	r.rest, r.failed = "", true
	return 0
}

// length reads a count of things that each take at least a byte.
func (r *reader) length() int {
	if n := r.number(); n <= uint64(len(r.rest)) {
		return int(n)
	}
	r.rest, r.failed = "", true
	return 0
}

func (r *reader) text() (text string) {
	n := r.length()
	text, r.rest = r.rest[:n], r.rest[n:]
	return text
}

func isBytes(v reflect.Value) bool { return v.Type() == reflect.TypeFor[[]byte]() }

func asTime(v reflect.Value) *time.Time {
	if v.Type() != reflect.TypeFor[time.Time]() {
		return nil
	}
	t, _ := reflect.TypeAssert[*time.Time](v.Addr())
	return t
}
