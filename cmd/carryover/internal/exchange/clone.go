package exchange

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

const (
	branch   = "refs/heads/carryover"
	outgoing = "refs/heads/outgoing"
)

// errClone is wrapped by failures that a new clone would not have.
var errClone = errors.New("the store's clone of the remote cannot be used")

var errNoGit = hinted{errors.New("sync needs git, which is not on PATH"), "install git"}

// clone is a bare repository with the remote's newest commit and no other. Its
// objects are loose, so that dropping the superseded ones rewrites nothing.
type clone struct {
	dir, remote string
	env         []string
}

func (c clone) command(ctx context.Context, args ...string) *exec.Cmd {
	line := []string{"--git-dir", c.dir}
	for _, setting := range []string{
		"fetch.unpackLimit=2000000000", "fastimport.unpackLimit=2000000000", "gc.auto=0", "maintenance.auto=false", "core.logAllRefUpdates=false",
		"fetch.writeCommitGraph=false", "core.compression=0", "pack.window=0", // encrypted files neither shrink nor resemble each other
	} {
		line = append(line, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(line, args...)...)
	cmd.Dir = filepath.Dir(c.dir)
	// Inside a git hook, these name the user's repository.
	cmd.Env = slices.DeleteFunc(slices.Clone(c.env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{
			"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
			"GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_QUARANTINE_PATH",
		}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files") // as forges, and prepare, expect
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }              // so that it removes its locks
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (c clone) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a shared ssh connection stays on
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", errNoGit
	case stderr.Len() > 0:
		err = errors.New(strings.Join(strings.Fields(stderr.String()), " "))
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

// local runs a command that needs nothing but the clone.
func (c clone) local(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	out, err := c.run(ctx, stdin, args...)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errNoGit) {
		err = fmt.Errorf("%w: %w", errClone, err)
	}
	return out, err
}

// prepare makes the clone, or clears what a killed git has left. The caller holds the lock.
func (c clone) prepare(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(c.dir, "HEAD")); err != nil {
		if err := errors.Join(os.RemoveAll(c.dir), os.MkdirAll(c.dir, 0o700)); err != nil {
			return err
		}
		_, err := c.run(ctx, nil, "init", "--quiet", "--bare", "--template=", "--shared=0600")
		return err
	}
	for _, dir := range []string{c.dir, filepath.Join(c.dir, "refs", "heads")} {
		entries, _ := os.ReadDir(dir) // git reports a folder that cannot be read
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "fast_import_crash_") {
				_ = os.Remove(filepath.Join(dir, name)) // or git names it
			}
		}
	}
	return nil
}

// remoteTip returns the remote's newest commit, or nothing if it has none.
func (c clone) remoteTip(ctx context.Context) (string, error) {
	out, err := c.run(ctx, nil, "ls-remote", "--", c.remote, branch)
	if err != nil && !errors.Is(err, errNoGit) {
		return "", hinted{err, "the remote must be a git repository that exists, and that `git ls-remote` can read"}
	}
	for line := range strings.Lines(out) {
		if id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); ref == branch {
			return id, nil
		}
	}
	return "", err
}

func (c clone) tip(ctx context.Context) (string, error) {
	out, err := c.local(ctx, nil, "for-each-ref", "--format=%(objectname)", branch)
	return strings.TrimSpace(out), err
}

// fetch returns the remote's newest commit, which the clone then has, or nothing.
func (c clone) fetch(ctx context.Context) (string, error) {
	ours, err := c.tip(ctx)
	if err != nil {
		return "", err
	}
	theirs, err := c.remoteTip(ctx)
	if err != nil || theirs == "" || theirs == ours {
		return theirs, err
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow"}
	if ours == "" { // later, a depth would make some servers send every file again
		args = append(args, "--depth=1")
	}
	args = append(args, "--", c.remote, "+"+branch+":"+branch)
	if _, err = c.run(ctx, nil, args...); err != nil { // the git of a killed sync may have been at work here
		_, err = c.run(ctx, nil, args...)
	}
	if err != nil {
		return "", c.blame(ctx, hinted{
			fmt.Errorf("the remote cannot be read, so nothing was changed here: %w", err),
			"try again; if the repository is damaged, make an empty one, and run `carryover sync init` with it on each machine",
		})
	}
	return c.tip(ctx)
}

// blame returns the clone's damage if it has any, and otherwise a transfer's error.
func (c clone) blame(ctx context.Context, transfer error) error {
	if _, err := c.local(ctx, nil, "fsck", "--connectivity-only", "--no-dangling"); err != nil {
		return err
	}
	return transfer
}

// files returns the id of each blob of a commit, by its path.
func (c clone) files(ctx context.Context, commit string) (map[string]string, error) {
	out, err := c.local(ctx, nil, "ls-tree", "-r", "-z", commit)
	files := map[string]string{}
	for line := range strings.SplitSeq(out, "\x00") {
		if about, path, ok := strings.Cut(line, "\t"); ok && strings.Contains(about, " blob ") {
			files[path] = about[strings.LastIndex(about, " ")+1:]
		}
	}
	return files, err
}

// change is a commit in the making, as git fast-import reads it.
type change struct{ bytes.Buffer }

func (ch *change) add(path string, data []byte) {
	fmt.Fprintf(ch, "M 100644 inline %s\ndata %d\n", path, len(data))
	ch.Write(data)
	ch.WriteByte('\n')
}

func (ch *change) remove(path string) { fmt.Fprintf(ch, "D %q\n", path) }

// commit applies a change to the files of base, if there is one. The commit has
// base for its parent unless it is to be a root. It names no person, machine or time zone.
func (c clone) commit(ctx context.Context, base string, root bool, ch *change) (string, error) {
	header := fmt.Sprintf("commit %s\nmark :1\ncommitter carryover <carryover@localhost> %d +0000\ndata 5\nSync\n", outgoing, time.Now().Unix())
	switch {
	case base != "" && root:
		tree, err := c.local(ctx, nil, "rev-parse", base+"^{tree}")
		if err != nil {
			return "", err
		}
		header += "M 040000 " + strings.TrimSpace(tree) + " \"\"\n"
	case base != "":
		header += "from " + base + "\n"
	}
	stream := io.MultiReader(strings.NewReader(header), bytes.NewReader(ch.Bytes()), strings.NewReader("\nget-mark :1\ndone\n"))
	out, err := c.local(ctx, stream, "fast-import", "--quiet", "--force", "--done", "--depth=0")
	return strings.TrimSpace(out), err
}

// push makes commit the remote's newest, if that is still base.
func (c clone) push(ctx context.Context, base, commit string) error {
	_, err := c.run(ctx, nil, "push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--force-with-lease="+branch+":"+base, "--", c.remote, commit+":"+branch)
	if err == nil {
		_, err = c.local(ctx, nil, "update-ref", branch, commit)
	}
	return err
}

// trim drops all but the newest commit.
func (c clone) trim(ctx context.Context) error {
	tip, err := c.tip(ctx)
	if err == nil && tip != "" {
		err = store.Disk{}.WriteFile(filepath.Join(c.dir, "shallow"), []byte(tip+"\n"))
	}
	if err == nil {
		_, err = c.local(ctx, nil, "update-ref", "-d", outgoing)
	}
	if err == nil {
		_, err = c.local(ctx, nil, "prune", "--expire=now")
	}
	return err
}

// blobs reads many blobs through one process.
type blobs struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (c clone) blobs(ctx context.Context) (*blobs, error) {
	cmd := c.command(ctx, "cat-file", "--batch")
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	return &blobs{cmd, requests, bufio.NewReader(replies)}, nil
}

// read returns no bytes for a blob that is too large to be ours.
func (b *blobs) read(id string) (data []byte, err error) {
	var size int64
	if _, err = fmt.Fprintln(b.requests, id); err == nil {
		_, err = fmt.Fscanf(b.replies, id+" blob %d\n", &size)
	}
	if err == nil && size <= maxFile {
		data = make([]byte, size)
		_, err = io.ReadFull(b.replies, data)
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, b.replies, size-int64(len(data))+1)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: blob %s: %w", errClone, id, err)
	}
	return data, nil
}

func (b *blobs) close() {
	b.requests.Close()
	_, _ = io.Copy(io.Discard, b.replies) // after a failure, it may be in the middle of one
	_ = b.cmd.Wait()                      // read has reported what matters
}
