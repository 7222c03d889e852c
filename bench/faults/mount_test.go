//go:build linux

package faults

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// withMounts reruns the test as root in a mount namespace of its own, and
// reports whether this is that run.
func withMounts(t *testing.T) bool {
	const inside = "FAULTS_IN_NAMESPACE"
	if os.Getenv(inside) != "" {
		return true
	}
	t.Parallel()
	touchSources()
	cmd := exec.Command("/proc/self/exe", "-test.v", "-test.run", "^"+t.Name()+"$", "-binary", *binary)
	cmd.Env = []string{inside + "=1", "TMPDIR=" + os.TempDir()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS} // which also makes all mounts private
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil, strings.Contains(string(out), "--- SKIP"):
		t.Skipf("cannot mount in a namespace here: %v\n%s", err, out)
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

// mountStore puts the store on a small disk.
func (w *world) mountStore() {
	w.must(os.Mkdir(w.store, 0o700))
	err := syscall.Mount("tmpfs", w.store, "tmpfs", 0, "size=4m,mode=700")
	if errors.Is(err, os.ErrPermission) {
		w.Skip(err)
	}
	w.must(err)
	w.Cleanup(func() { w.must(syscall.Unmount(w.store, 0)) })
}

// fill leaves so many bytes free on the store's disk.
func (w *world) fill(free int64) {
	f, err := os.Create(w.store + "/ballast")
	w.must(err)
	n, err := f.Write(make([]byte, 5<<20))
	if !errors.Is(err, syscall.ENOSPC) {
		w.Fatalf("the disk did not fill: %v", err)
	}
	w.must(f.Truncate(int64(n)-free), f.Close())
}

func TestFullDisk(t *testing.T) {
	if !withMounts(t) {
		return
	}
	w := newWorld(t)
	w.mountStore()
	s := w.lived()
	s.grow(256 << 10)
	w.fill(0)
	s.unwritable("no space left")
	// Room comes back bit by bit, so that the writes fail at ever later steps.
	for free := int64(4 << 10); free < 256<<10; free += max(4<<10, free/2) {
		w.fill(free)
		s.compact()
		s.fire(end)
		w.try("watch", "--once")
		w.run("verify")
	}
	w.must(os.Remove(w.store + "/ballast"))
	w.sound(s)
	w.noLitter(w.store)
}

func TestDiskIsFullBeforeTheStoreExists(t *testing.T) {
	if !withMounts(t) {
		return
	}
	w := newWorld(t)
	w.mountStore()
	w.fill(0)
	s := w.session("5e551011")
	s.compact()
	w.must(os.Remove(w.store + "/ballast"))
	w.sound(s)
}

func TestReadOnlyStoreOfRoot(t *testing.T) {
	if !withMounts(t) {
		return
	}
	w := newWorld(t)
	w.mountStore()
	s := w.lived()
	s.grow(64 << 10)
	w.must(syscall.Mount("", w.store, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	s.unwritable("read-only file system")
	w.must(syscall.Mount("", w.store, "", syscall.MS_REMOUNT, ""))
	w.sound(s)
}
