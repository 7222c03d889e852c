package store

import (
	"os"

	"golang.org/x/sys/unix"
)

func syncAtOnce(paths []string) bool {
	return withOpen(paths[0], func(f *os.File) error { return unix.Syncfs(int(f.Fd())) }) == nil
}
