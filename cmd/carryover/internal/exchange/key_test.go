package exchange

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAKeyIsFoundHoweverItWasSaved(t *testing.T) {
	k, err := newKey()
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(k.String() + "\r\n")
	for _, text := range []string{string(k.file()), wide, `"` + k.String() + `"`, strings.ToLower(k.String())} {
		if got, err := parseKey("sync.key", []byte(text)); err != nil || got.place("a") != k.place("a") {
			t.Errorf("%q: %v", text, err)
		}
	}
	cut := k.String()[:60]
	if _, err := parseKey("sync.key", []byte(cut)); err == nil || strings.Contains(err.Error(), cut[20:30]) {
		t.Errorf("a key that is cut short gave %v", err)
	}
}
