package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// version is set by the Makefile, through the linker.
var version string

type versionFlag bool

// BeforeReset runs before kong asks for a command.
func (versionFlag) BeforeReset(k *kong.Kong) error {
	info, _ := debug.ReadBuildInfo()
	if _, err := fmt.Fprintf(k.Stdout, "carryover %s (%s, %s/%s)\n", versionOf(version, info), runtime.Version(), runtime.GOOS, runtime.GOARCH); err != nil {
		return err
	}
	k.Exit(exitOK)
	return nil
}

// versionOf prefers what the Makefile said, then what Go knows: the module's
// version after go install, or the tag or commit of the clone it was built in.
func versionOf(linked string, info *debug.BuildInfo) string {
	switch {
	case linked != "":
		return linked
	case info == nil || info.Main.Version == "" || info.Main.Version == "(devel)":
		return "devel"
	}
	return info.Main.Version
}
