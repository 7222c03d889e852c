package tree

import (
	"math"
	"strconv"
	"strings"
)

// plainKind gives an unquoted scalar its type as MemHooks does. The YAML
// library would also take dates, 1_000 and 0777 for something other than text.
func plainKind(s string) Kind {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	digits := strings.TrimLeft(s, "+-")
	leadingZero := len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == ""
	if leadingZero || strings.Contains(s, "_") {
		return String
	}
	if _, ok := decimal(s); ok {
		return Int
	}
	if _, ok := parseFloat(s); ok {
		return Float
	}
	return String
}

// decimal respells an integer of up to 64 bits in base ten.
func decimal(s string) (string, bool) {
	if strings.ContainsAny(s, "XO") || strings.HasPrefix(strings.TrimLeft(s, "+-"), "0B") {
		return "", false // YAML's prefixes are lower case
	}
	if n, err := strconv.ParseInt(s, 0, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	n, err := strconv.ParseUint(s, 0, 64)
	return strconv.FormatUint(n, 10), err == nil
}

func parseFloat(s string) (float64, bool) {
	switch s {
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	}
	if strings.Trim(s, "0123456789+-.eE") != "" || strings.ContainsAny(s, "xX") {
		return 0, false
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil
}

// Float returns the value of a number of either kind.
func (v Value) Float() (float64, bool) {
	if v.Kind != Int && v.Kind != Float {
		return 0, false
	}
	text := v.Text
	if v.Kind == Int {
		text, _ = decimal(text)
	}
	return parseFloat(text)
}

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.Kind == Bool && strings.EqualFold(v.Text, "true") }

// canonical is the one spelling of a scalar.
func (v Value) canonical() string {
	switch v.Kind {
	case Null:
		return "null"
	case Bool:
		return strconv.FormatBool(v.True())
	case Int:
		text, _ := decimal(v.Text)
		return text
	case Float:
		f, _ := v.Float()
		return formatFloat(f)
	default:
		return v.Text
	}
}

// formatFloat spells a float as memhooks/plan-v1 does: 1.0, 0.00001, 1e-6, 1e16.
func formatFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	case size != 0 && (size < 1e-5 || size >= 1e16):
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		n, _ := strconv.Atoi(exponent)
		return digits + "e" + strconv.Itoa(n)
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}
