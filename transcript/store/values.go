package store

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// The kinds of value in config.yaml.

func expected(n *yaml.Node, what string) error {
	if n.Kind != yaml.ScalarNode {
		return errors.New("expected " + what)
	}
	return fmt.Errorf("expected %s, not %.60q", what, n.Value)
}

func isOff(n *yaml.Node) (bool, error) {
	switch strings.ToLower(n.Value) {
	case "true", "yes", "on":
		return false, nil
	case "false", "no", "off":
		return true, nil
	}
	return false, expected(n, "true or false")
}

func isOn(n *yaml.Node) (bool, error) {
	off, err := isOff(n)
	return !off, err
}

// oneOf takes one of some words, the last of which is "off".
func oneOf(choices ...string) func(*yaml.Node) (string, error) {
	return func(n *yaml.Node) (string, error) {
		switch value := strings.ToLower(n.Value); {
		case slices.Contains(choices, value):
			return value, nil
		case value == "false", value == "no": // as a YAML 1.1 tool saves off
			return "off", nil
		}
		return "", expected(n, strings.Join(choices[:len(choices)-1], ", ")+" or off")
	}
}

func holdsRules(n *yaml.Node) (bool, error) {
	value, err := oneOf("rules", "off")(n)
	return value == "rules", err
}

// listed takes a list, or one value that may hold several, as split finds them.
func listed(n *yaml.Node, split func(*yaml.Node) ([]string, error)) ([]string, error) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	var list []string
	for _, item := range items {
		if item.Kind == yaml.AliasNode {
			item = item.Alias
		}
		if item.Kind != yaml.ScalarNode || item.Value == "" {
			return nil, expected(item, "a list such as [a, b]")
		}
		values, err := split(item)
		if err != nil {
			return nil, err
		}
		list = append(list, values...)
	}
	return list, nil
}

// separators part the values of a list that was typed without brackets.
const separators = ",;|\n，、"

func isQuoted(n *yaml.Node) bool { return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 }

func splitList(text string) []string {
	var list []string
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if piece = strings.TrimSpace(piece); piece != "" {
			list = append(list, piece)
		}
	}
	return list
}

func words(n *yaml.Node) ([]string, error) {
	return listed(n, func(item *yaml.Node) ([]string, error) {
		if isQuoted(item) {
			return []string{item.Value}, nil
		}
		if strings.Contains(item.Value, " - ") {
			return nil, fmt.Errorf("%q runs two items together; indent their dashes alike", item.Value)
		}
		return splitList(item.Value), nil
	})
}

func folders(n *yaml.Node) ([]string, error) {
	return listed(n, func(item *yaml.Node) ([]string, error) {
		list := splitList(item.Value)
		// A name such as "Acme, Inc" is whole, but only quotes can say so.
		if i := slices.IndexFunc(list, func(dir string) bool { return !isRooted(dir) }); i > 0 {
			if !isQuoted(item) {
				return nil, fmt.Errorf("%q must start with / or ~/; if %q is one folder, put it in quotes", list[i], item.Value)
			}
			list = []string{item.Value}
		}
		for i, dir := range list {
			var err error
			if list[i], err = folder(dir); err != nil {
				return nil, err
			}
		}
		return list, nil
	})
}

// isRooted takes any system's absolute paths, since one store can serve several.
func isRooted(dir string) bool {
	slashed := strings.ReplaceAll(dir, `\`, "/")
	return dir == "~" || strings.HasPrefix(slashed, "~/") || strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1
}

// folder refuses what would name no folder, and so exclude nothing without a word.
func folder(dir string) (string, error) {
	if !isRooted(dir) {
		return "", fmt.Errorf("%q must be an absolute path, or start with ~/", dir)
	}
	if strings.HasPrefix(dir, `~\`) { // written on Windows, and perhaps read elsewhere
		dir = strings.ReplaceAll(dir, `\`, "/")
	} else if strings.HasPrefix(strings.TrimPrefix(dir, "~"), "/") { // as a shell completes it
		dir = strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")", `\&`, "&", `\'`, "'").Replace(dir)
	}
	for i, r := range dir {
		if (unicode.IsSpace(r) || r == ':' && i > 1 && dir[0] != '\\') && isRooted(dir[i+utf8.RuneLen(r):]) {
			return "", fmt.Errorf("%q runs two folders together; write them as [a, b]", dir)
		}
	}
	// A folder stands for all that is below it anyway.
	for _, below := range [...]string{"/...", "/*", "/**", `\*`, `\**`} {
		dir = strings.TrimSuffix(dir, below)
	}
	if strings.ContainsAny(strings.TrimPrefix(dir, `\\?`), "*?") || strings.Contains(dir, "{") && strings.Contains(dir, ",") {
		return "", fmt.Errorf("%q is a pattern; name the folder, which covers all below it", dir)
	}
	return filepath.Clean(dir), nil
}

func age(n *yaml.Node) (time.Duration, error) {
	const day = float64(24 * time.Hour)
	// There is no "m", which could be minutes or months, and this value erases data.
	value, ok := quantity(n, map[string]float64{
		"h": day / 24, "hour": day / 24, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
		"month": 30 * day, "y": 365 * day, "year": 365 * day,
	})
	if !ok {
		return 0, expected(n, "an age such as 90d, 12w or 2y")
	}
	return time.Duration(value), nil
}

func size(n *yaml.Node) (int64, error) {
	value, ok := quantity(n, map[string]float64{
		"b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "t": 1e12, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	})
	if !ok {
		return 0, expected(n, "a size such as 500MB or 2GB")
	}
	return value, nil
}

// quantity reads a number and its unit, which only zero may leave out.
func quantity(n *yaml.Node, units map[string]float64) (int64, bool) {
	text := strings.ToLower(n.Value)
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	unit = strings.TrimSpace(unit)
	if len(unit) > 3 {
		unit = strings.TrimSuffix(unit, "s")
	}
	value := number * units[unit]
	return int64(value), err == nil && (value >= 1 || number == 0) && value < math.MaxInt64
}
