package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionOf(t *testing.T) {
	for _, c := range []struct{ linked, module, want string }{
		{"v1.2.0", "v1.1.0+dirty", "v1.2.0"},
		{"", "v1.1.0+dirty", "v1.1.0+dirty"},
		{"", "(devel)", "devel"},
		{"", "", "devel"},
	} {
		if got := versionOf(c.linked, &debug.BuildInfo{Main: debug.Module{Version: c.module}}); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
