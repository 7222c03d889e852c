package outcome

import (
	"strings"
	"testing"
)

func TestFailed(t *testing.T) {
	for output, want := range map[string]bool{
		"--- FAIL: TestA (0.00s)": true, "==== 1 failed, 18 passed in 2.31s ====": true, " Tests  2 failed | 21 passed (23)": true,
		"8 examples, 1 failure": true, "a.ts(3,1): error TS2532: no": true, "bash: uv: command not found": true,
		"test result: ok. 4 passed; 0 failed; 0 ignored": false, "    --- FAIL: in a test's own log": false,
		"Retried the upload since 1 failed on the first of the nights": false, "ok  \tshop/failures": false,
	} {
		if Failed("start\n"+output+"\r\n") != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}

func TestTail(t *testing.T) {
	for output, want := range map[string]string{
		"one\n\n  two  words\n":            "one" + Break + "two words",
		"====== 1 failed ======\n======\n": "1 failed",
		"a first line that is long\nlast":  "last",
		strings.Repeat("é", 30):            strings.Repeat("é", 12) + "…",
	} {
		if got := Tail(output, 25); got != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
}

func TestLink(t *testing.T) {
	for output, want := range map[string]string{
		"Creating it\n\nhttps://a.example/1\n": "https://a.example/1", "Preview: https://a.example/2 [3s]\nDone": "https://a.example/2",
		"Report it at:\nhttps://a.example/issues": "", "npm notice Changelog: https://a.example/v11": "",
		"For more, see https://a.example/help": "", "https://a.example\n1\n2\n3": "",
	} {
		if got := Link(output); got != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
}
