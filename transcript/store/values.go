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

	"go.yaml.in/yaml/v3"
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

// words takes a list, or a single word for a list of one.
func words(n *yaml.Node) ([]string, error) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	var list []string
	for _, item := range items {
		if item.Kind != yaml.ScalarNode || item.Value == "" {
			return nil, expected(item, "a list such as [a, b]")
		}
		list = append(list, item.Value)
	}
	return list, nil
}

func folders(n *yaml.Node) ([]string, error) {
	list, err := words(n)
	for i, dir := range list {
		// A folder stands for all that is below it anyway.
		dir = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(dir, "/**"), "/*"), " ")
		list[i] = filepath.Clean(dir)
		slashed := strings.ReplaceAll(dir, `\`, "/")
		// One store can serve several systems, so another's path is no fault.
		absolute := strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1
		if !absolute && dir != "~" && !strings.HasPrefix(slashed, "~/") {
			return nil, fmt.Errorf("%q must be an absolute path, or start with ~/", dir)
		}
		if strings.Contains(dir, "*") {
			return nil, fmt.Errorf("%q is a pattern; name the folder, which covers all below it", dir)
		}
	}
	return list, err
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
