package exchange

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/carryover/carryover/transcript/store"
)

func TestAMachineThatIsOvertakenTriesAgain(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	var rounds int
	a.Refresh = func(context.Context) error { // a has fetched, and is about to push
		if rounds++; rounds < 3 {
			b.note(pin(fmt.Sprint("Note ", rounds)))
			b.sync()
		}
		return nil
	}
	if r := a.sync(); rounds != 3 || r.Sent.Sessions != 1 || r.Received.Notes != 2 {
		t.Errorf("%+v after %d rounds", r, rounds)
	}
	b.sync()
	b.has("s1", s.String())
	f.inStep(a, b)
}

func TestMachinesThatPushAtOnceAllSucceed(t *testing.T) {
	f := newForge(t)
	machines := []*machine{f.machine(), f.machine(), f.machine()}
	var fetched, done sync.WaitGroup
	fetched.Add(len(machines))
	for i, m := range machines {
		m.session(fmt.Sprint("s", i), "Add coupons")
		together := sync.OnceFunc(func() { fetched.Done(); fetched.Wait() })
		m.Refresh = func(context.Context) error { together(); return nil }
	}
	for _, m := range machines {
		done.Go(func() {
			if r, err := m.Sync(t.Context()); err != nil || r.Sent.Sessions != 1 {
				t.Errorf("%+v, %v", r, err)
			}
		})
	}
	done.Wait()
	for _, m := range machines {
		m.sync()
	}
	f.inStep(machines...)
}

func TestOneStoreSyncsOnceAtATime(t *testing.T) {
	a := newForge(t).machine()
	a.note(pin("Prices are in cents"))
	unlock, err := a.lock(t.Context())
	a.must(err)
	var steps []string
	a.Progress = func(label string, _, _ int64) {
		if steps = append(steps, label); len(steps) == 1 {
			unlock()
		}
	}
	if a.sync(); !slices.Equal(slices.Compact(steps), []string{"Waiting for another sync", "Fetching", "Sending"}) {
		t.Errorf("the steps were %q", steps)
	}
}

func TestARefusedPushLosesNothing(t *testing.T) {
	f, a, b := twoMachines(t)
	b.note(pin("Prices are in cents"))
	b.sync()
	s, tip, hook := a.session("s1", "Add coupons"), f.tip(), filepath.Join(f.dir, "hooks", "pre-receive")
	f.write(hook, "#!/bin/sh\necho over quota\nexit 1\n")
	if r := a.fails("over quota"); r.Sent.Files > 0 || r.Received.Notes != 1 || f.tip() != tip {
		t.Errorf("%+v", r)
	}
	f.same(f.opened(a.Store.Path("sync", "git")), b.synced())
	f.must(os.Remove(hook))
	a.sync()
	b.sync()
	b.has("s1", s.String())
	f.inStep(a, b)
}

func TestAnInterruptedSyncGoesOnFromItsLastPush(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.work(a.work(a.session("s1", "Add coupons"), 100), 100)
	a.batch = 1
	for pushes := 0; ; pushes++ {
		ctx, interrupt := context.WithCancel(t.Context())
		a.Progress = func(label string, done, _ int64) {
			if label == "Sending" && done == 2 {
				interrupt()
			}
		}
		r, err := a.Sync(ctx)
		if interrupt(); err == nil {
			if pushes < 3 {
				t.Fatalf("only %d syncs were interrupted", pushes)
			}
			break
		}
		if !errors.Is(err, context.Canceled) || r.Sent.Files != 1 {
			t.Fatalf("%+v, %v", r, err)
		}
		// What the other gets meanwhile is a start of the session, or nothing.
		if b.sync(); len(b.synced()) > 0 && !strings.HasPrefix(s.String(), b.generations("s1")[0]) {
			t.Fatal("it got something else")
		}
	}
	b.sync()
	b.has("s1", s.String())
	f.inStep(a, b)
}

// A sync is killed between receiving a session and redacting it, and a search follows.
func TestASecretThatAKillLeftIsRedacted(t *testing.T) {
	const secret = "walrus4tangerine"
	for _, elsewhereFirst := range []bool{false, true} {
		t.Run(fmt.Sprint(elsewhereFirst), func(t *testing.T) {
			f, a, b := twoMachines(t)
			f.must(b.Store.Redact([]byte(secret)))
			s := a.session("s1", "The door opens with "+secret)
			ctx, kill := context.WithCancel(t.Context())
			b.Refresh = func(context.Context) error { kill(); return nil }
			_, _ = b.Sync(ctx) // which has applied the redaction, and not sent it
			b.Refresh = nil
			a.sync()
			f.must(os.CopyFS(b.Store.Path("archive"), os.DirFS(a.Store.Path("archive"))))
			index := b.Store.Path("index", "index.db")
			f.write(index, secret)
			if elsewhereFirst {
				f.must(os.CopyFS(a.Store.Path("redactions"), os.DirFS(b.Store.Path("redactions"))))
				a.sync()
			}
			b.sync()
			b.has("s1", strings.ReplaceAll(s.String(), secret, "****************"))
			if data, _ := os.ReadFile(index); strings.Contains(string(data), secret) {
				t.Error("the index still has it")
			}
			a.sync()
			f.inStep(a, b)
		})
	}
}

func TestAWrongKeyChangesNothing(t *testing.T) {
	f, a, b := twoMachines(t)
	a.session("s1", "Add coupons")
	a.sync()
	other, err := newKey()
	f.must(err)
	path := filepath.Join(b.home, "other.key")
	f.write(path, string(other.file()))
	b.note(pin("Prices are in cents"))
	before, tip := b.data(), f.tip()
	if _, err := b.Init(t.Context(), f.dir, path); !errors.Is(err, errWrongKey) {
		t.Errorf("init gave %v", err)
	}
	f.same(b.data(), before)

	f.must(os.Rename(path, KeyPath(b.Store)))
	before = b.data()
	for _, b.ReplaceHistory = range []bool{false, true} {
		b.fails("the key does not open this remote")
	}
	if f.same(b.data(), before); f.tip() != tip {
		t.Error("the remote was changed")
	}

	// The right key takes its place, and it is kept: it may open another remote.
	setup, err := b.Init(t.Context(), f.dir, KeyPath(a.Store))
	f.must(err)
	if kept, err := readKey(setup.OldKey); err != nil || kept.String() != other.String() {
		t.Errorf("the earlier key is lost: %v", err)
	}
}

func TestADamagedRemoteChangesNothingAndCanBeMended(t *testing.T) {
	flip := func(f *forge, path string, at int) {
		data, err := os.ReadFile(path)
		data[(at+len(data))%len(data)] ^= 1
		f.must(err, os.WriteFile(path, data, 0o600))
	}
	for name, damage := range map[string]func(f *forge, head string, files []string){
		"a bit of a file":       func(f *forge, _ string, files []string) { flip(f, files[0], -1) },
		"a file cut short":      func(f *forge, _ string, files []string) { f.must(os.Truncate(files[0], 300)) },
		"a file gone":           func(f *forge, _ string, files []string) { f.must(os.Remove(files[0])) },
		"a file in plain text":  func(f *forge, _ string, files []string) { f.write(files[0]+".age", "{}") },
		"a bit of the head":     func(f *forge, head string, _ []string) { flip(f, head, -1) },
		"the head's key stanza": func(f *forge, head string, _ []string) { flip(f, head, len("age-encryption.org/v1\n-> X")) },
		"the head gone":         func(f *forge, head string, _ []string) { f.must(os.Remove(head)) },
		"two files swapped": func(f *forge, head string, files []string) {
			f.must(os.Rename(files[0], head+"2"), os.Rename(files[1], files[0]), os.Rename(head+"2", files[1]))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, a, b := twoMachines(t)
			s := a.session("s1", "Add coupons")
			a.note(pin("Prices are in cents"))
			a.sync()
			f.edit(func(dir string) {
				files, _ := filepath.Glob(filepath.Join(dir, "data", "*", "*"))
				damage(f, filepath.Join(dir, headFile), files)
			})
			for _, m := range []*machine{a, b} {
				before, tip := m.data(), f.tip()
				m.fails("the remote is damaged")
				if f.same(m.data(), before); f.tip() != tip {
					t.Error("the remote was changed")
				}
			}
			a.ReplaceHistory = true
			a.sync()
			a.ReplaceHistory = false
			b.sync()
			b.has("s1", s.String())
			f.inStep(a, b)
		})
	}
}

func TestARepositoryThatGitCannotReadChangesNothing(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	a.sync()
	id := f.git(f.dir, "rev-parse", branch+":"+headFile)
	f.must(os.Remove(filepath.Join(f.dir, "objects", id[:2], id[2:])))
	before := b.data()
	b.fails("the remote cannot be read")
	f.same(b.data(), before)

	// The way out is a new one.
	f.dir = t.TempDir()
	f.git(f.dir, "init", "--bare")
	for _, m := range []*machine{a, b} {
		_, err := m.Init(t.Context(), f.dir, "")
		f.must(err)
		m.sync()
	}
	b.has("s1", s.String())
}

func TestAFetchThatFailsOnceIsRepeated(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	a.sync()
	once := filepath.Join(b.home, "once")
	f.write(once, "#!/bin/sh\nmkdir \"$0.failed\" && exit 1\nexec \"$@\"\n")
	f.write(filepath.Join(b.home, ".gitconfig"), "[uploadpack]\npackObjectsHook="+once+"\n")
	b.sync()
	b.has("s1", s.String())
	f.must(os.Remove(once + ".failed"))
}

func TestARemoteThatLostCommitsIsFilledAgain(t *testing.T) {
	for _, loss := range [][]string{{"update-ref", branch, branch + "~"}, {"update-ref", "-d", branch}} {
		t.Run(loss[1], func(t *testing.T) {
			f, a, b := twoMachines(t)
			s := a.session("s1", "Add coupons")
			a.sync()
			a.work(s, 100)
			a.sync()
			f.git(f.dir, loss...)
			a.sync()
			b.sync()
			b.has("s1", s.String())
			f.inStep(a, b)
		})
	}
}

func TestABranchThatIsNotOursIsLeftAlone(t *testing.T) {
	f := newForge(t)
	a := f.machine()
	f.edit(func(dir string) { f.write(filepath.Join(dir, "README.md"), "My history") })
	a.note(pin("Prices are in cents"))
	if a.sync(); f.git(f.dir, "show", branch+":README.md") != "My history" {
		t.Error("the user's file is gone")
	}
	f.edit(func(dir string) { f.git(dir, "rm", "-r", "data", headFile) })
	tip := f.tip()
	a.ReplaceHistory = true
	if a.fails("holds nothing that sync can read"); f.tip() != tip {
		t.Error("it was changed")
	}
}

func TestARemoteOfALaterReleaseIsLeftAlone(t *testing.T) {
	f := newForge(t)
	a := f.machine()
	k, err := readKey(f.key)
	sealed, sealErr := k.seal(headName, []byte(`{"v":2}`))
	f.must(err, sealErr)
	f.edit(func(dir string) { f.write(filepath.Join(dir, headFile), string(sealed)) })
	a.ReplaceHistory = true
	a.fails(store.ErrNewer.Error())
}

func TestNoNameLeadsOutOfTheSyncedFolders(t *testing.T) {
	f, a, b := twoMachines(t)
	a.note(pin("Prices are in cents"))
	a.sync()
	k, err := readKey(f.key)
	f.must(err)
	c := clone{a.Store.Path("sync", "git"), f.dir, a.Env}
	r, err := fetchRemote(t.Context(), c, k)
	r.close()
	var ch change
	for _, name := range []string{"config.yaml", "hooks/on-learning-written", "notes/../config.yaml", "links/../config.yaml", "../outside", "links/.", "/etc"} {
		sealed, err := k.seal(name, []byte("{}"))
		f.must(err)
		ch.add(k.place(name), sealed)
		r.blobs[k.place(name)] = ""
	}
	f.must(err, r.advance(t.Context(), c, &ch, false))
	if got := b.sync(); got.Received.Files != 1 || got.Removed > 0 || b.holds("config.yaml") || b.holds("../outside") {
		t.Errorf("%+v", got)
	}
}

func TestADamagedFileIsNotPassedOn(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	a.note(pin("Prices are in cents"))
	path := s.Save(t, a.ClaudeDir)
	segments, _ := filepath.Glob(a.Store.Path("archive", "s1", "*.zst"))
	f.must(os.Remove(path), os.Truncate(segments[0], 20))
	a.fails("is damaged, and was not sent")
	if b.sync(); !slices.Equal(b.notes(), a.notes()) || len(b.notes()) != 1 {
		t.Errorf("the notes are %q", b.notes())
	}
	s.Save(t, a.ClaudeDir)
	a.sweep() // which mends it
	a.sync()
	b.sync()
	b.has("s1", s.String())
	f.inStep(a, b)
}

func TestTheCloneAndTheStateAreCaches(t *testing.T) {
	f := newForge(t)
	a := f.machine()
	a.session("s1", "Add coupons")
	a.sync()
	for _, damage := range []func(){
		func() { f.must(os.RemoveAll(a.Store.Path("sync", "git"))) },
		func() { f.must(os.RemoveAll(a.Store.Path("sync", "git", "objects", f.tip()[:2]))) },
		func() { f.write(a.Store.Path("sync", "git", "HEAD"), "") },
		func() { f.write(a.Store.Path("sync", "git", "shallow.lock"), "") },
		func() { f.write(statePath(a.Store), "{") },
	} {
		damage()
		f.inStep(a)
	}
}

func TestTheUsersRepositoryAndSettingsDoNotInterfere(t *testing.T) {
	f := newForge(t)
	a, b := f.machine(), f.stranger()
	s := a.session("s1", "Add coupons")
	a.sync()
	own := t.TempDir()
	f.git(own, "init", "--bare")
	b.Env = append(b.Env, "GIT_DIR="+own, "GIT_OBJECT_DIRECTORY="+own+"/objects", "GIT_DEFAULT_HASH=sha256") // as in a git hook
	f.write(filepath.Join(b.home, ".gitconfig"), "[core]\nautocrlf=true\n[commit]\ngpgSign=true\n[push]\ngpgSign=true\n[fetch]\nfsckObjects=true\nunpackLimit=1\n"+
		"[safe]\nbareRepository=explicit\n[url \""+f.dir+"\"]\ninsteadOf=forge:history\n")
	_, err := b.Init(t.Context(), "forge:history", f.key)
	f.must(err)
	b.note(pin("Prices are in cents"))
	b.sync()
	a.sync()
	b.has("s1", s.String())
	if f.inStep(a, b); !strings.HasPrefix(f.git(own, "count-objects"), "0 objects") {
		t.Error("the user's repository was written to")
	}
}
