package tree

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON returns v as compact JSON, with its keys in order and no more escapes
// than JSON demands. It fails on a key that JSON cannot hold.
func (v Value) JSON() ([]byte, error) { return v.appendJSON(nil) }

func (v Value) appendJSON(b []byte) (_ []byte, err error) {
	switch v.Kind {
	case List:
		b = append(b, '[')
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			if b, err = item.appendJSON(b); err != nil {
				return nil, err
			}
		}
		return append(b, ']'), nil
	case Map:
		b = append(b, '{')
		for i, f := range v.Fields {
			if !f.Key.Scalar() || f.Key.Kind == Null {
				return nil, fmt.Errorf("%s is used as a map key on line %d, which JSON cannot hold", f.Key.Kind, f.Key.At.Line)
			}
			if i > 0 {
				b = append(b, ',')
			}
			if b, err = f.Value.appendJSON(append(appendString(b, f.Key.canonical()), ':')); err != nil {
				return nil, err
			}
		}
		return append(b, '}'), nil
	case String:
		return appendString(b, v.Text), nil
	}
	if f, ok := v.Float(); ok && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return append(b, "null"...), nil
	}
	return append(b, v.canonical()...), nil
}

// appendString differs from encoding/json in leaving U+2028 and U+2029 alone,
// which byte equality with plan-v1 needs.
func appendString(b []byte, s string) []byte {
	const short, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	b = append(b, '"')
	for _, c := range []byte(strings.ToValidUTF8(s, "\uFFFD")) {
		if i := strings.IndexByte(short, c); i >= 0 {
			b = append(b, '\\', letters[i])
		} else if c < ' ' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}

// ParseJSON reads one JSON value. Of two equal keys the later counts.
func ParseJSON(text string) (Value, error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return Value{}, err
	}
	return fromJSON(gjson.Parse(text), 1)
}

func fromJSON(r gjson.Result, depth int) (v Value, err error) {
	switch {
	case depth > MaxDepth:
		return v, fmt.Errorf("nested more than %d levels deep", MaxDepth)
	case r.Type == gjson.String:
		return Text(r.Str), nil
	case r.Type != gjson.JSON:
		if v = (Value{Kind: plainKind(r.Raw), Text: r.Raw}); v.Kind == String {
			err = fmt.Errorf("the number %s is out of range", r.Raw)
		}
		return v, err
	case r.IsArray():
		v = ListOf()
	default:
		v = MapOf()
	}
	r.ForEach(func(key, element gjson.Result) bool {
		var child Value
		if child, err = fromJSON(element, depth+1); v.Kind == List {
			v.Items = append(v.Items, child)
		} else {
			v = v.With(key.Str, child)
		}
		return err == nil
	})
	return v, err
}
