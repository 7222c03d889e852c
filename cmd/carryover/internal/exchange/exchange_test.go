package exchange

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
)

func (f *forge) size() (n int64) {
	f.must(filepath.WalkDir(filepath.Join(f.dir, "objects"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				n += info.Size()
			}
		}
		return err
	}))
	return n
}

func TestWorkFollowsTheNewBytes(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.work(fake.New("s1"), 4<<20)
	a.sync()
	b.sync()
	before := f.size()
	a.work(s, 1<<10)
	sent := a.sync().Sent
	var opened int
	b.Progress = func(label string, _, _ int64) {
		if label == "Checking" {
			opened++
		}
	}
	received := b.sync().Received
	if grown := f.size() - before; before < 1<<20 || grown > 16<<10 || sent.Files != 2 || received.Bytes != sent.Bytes || opened != 2 {
		t.Errorf("a remote of %d bytes grew by %d; sent %+v, received %+v, opened %d", before, grown, sent, received, opened)
	}
	b.has("s1", s.String())
}

func TestALargeSessionTravelsInSmallFilesAndPushes(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Load the dump")
	dump := make([]byte, maxFile+1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(dump) // it never fails
	f.write(filepath.Join(a.ClaudeDir, "projects", "-home-dev-shop", "s1", "tool-results", "dump.txt"), string(dump))
	a.work(s, 0)
	if sent := a.sync().Sent; sent.Bytes < maxFile || f.git(f.dir, "rev-list", "--count", branch) != "3" {
		t.Errorf("sent %+v, and not in two pushes", sent)
	}
	for line := range strings.Lines(f.git(f.dir, "cat-file", "--batch-all-objects", "--batch-check=%(objectsize)")) {
		var size int
		if _, err := fmt.Sscan(line, &size); err != nil || size > 17<<20 {
			t.Errorf("an object of %s bytes: %v", line, err)
		}
	}
	b.sync()
	f.same(b.synced(), a.synced())
}

func TestMergedSegmentsLeaveTheRemoteAndTheClones(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	a.sync()
	b.sync()
	for range 40 {
		a.work(s, 100)
	}
	if r := a.sync(); r.Removed == 0 || r.Erased {
		t.Errorf("%+v", r)
	}
	b.sync()
	b.has("s1", s.String())
	f.inStep(a, b)
}

func TestASessionContinuedOnBothKeepsBothEnds(t *testing.T) {
	f, a, b := twoMachines(t)
	here, there := a.session("s1", "Add coupons"), b.session("s1", "Add coupons")
	a.work(here, 100)
	b.work(there, 100)
	a.sync()
	b.sync()
	a.sync()
	if got := a.generations("s1"); len(got) != 2 || !slices.Contains(got, here.String()) || !slices.Contains(got, there.String()) {
		t.Errorf("%d generations, and not the two that were captured", len(got))
	}
	f.inStep(a, b)
}

// The first machine's host still has the shorter copy, which is no truncation.
func TestASessionResumedElsewhereIsOneHistory(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "Add coupons")
	a.sync()
	b.sync()
	b.work(s, 100)
	for _, m := range []*machine{b, a, b, a} {
		m.sync()
		m.sweep()
		m.has("s1", s.String())
	}
	f.inStep(a, b)
}

func TestSessionsOfOtherHosts(t *testing.T) {
	f, a, b := twoMachines(t)
	codex, gemini := fake.NewCodex("c0de0001", nil), fake.NewGemini("9e310001")
	codex.User("Let coupons stack")
	gemini.User("Round refunds down")
	codex.Save(t, filepath.Join(a.home, ".codex"))
	gemini.Save(t, filepath.Join(a.home, ".gemini"))
	for _, host := range []string{"codex", "gemini"} {
		f.write(a.Store.Path("consent", "hosts", host+".1"), filepath.Join(a.home, "."+host)+"\n")
	}
	a.sync()
	b.sync()
	b.has("c0de0001", codex.String())
	b.has("9e310001", gemini.String())
	f.inStep(a, b)
}

func TestNothingOfAnExcludedFolderTravels(t *testing.T) {
	f, a, b := twoMachines(t)
	client, hr := filepath.Join(a.home, "client"), shop+"/payroll"
	f.write(filepath.Join(client, ".git", "config"), "[remote \"origin\"]\nurl = https://forge.example/client/site\n")
	for id, cwd := range map[string]string{"client1": client, "payroll1": hr, "open1": shop} {
		s := fake.New(id)
		s.Cwd = cwd
		a.work(s, 0) // before it was excluded
	}
	a.note(notes.Note{Text: "The client pays late", Project: client, Source: notes.Person})
	a.note(notes.Note{Text: "Wages go out on Fridays", Project: shop, Path: "payroll", Source: notes.Person})
	a.note(notes.Note{Text: "The payroll has a bonus", Project: shop, Session: "payroll1", Source: notes.Agent})
	a.note(notes.Note{Text: "This payroll was never archived", Project: shop, Session: "unknown", Source: notes.Agent})
	a.note(notes.Note{Text: "Prices are in cents", Project: shop, Session: "open1", Source: notes.Agent})
	f.must(links.Join(a.Store, client, shop))
	f.write(a.Store.ConfigPath(), "archive:\n  exclude: [~/client, "+hr+"]\n")
	a.sync()
	all := fmt.Sprint(f.opened(f.dir))
	if strings.Contains(all, "client") || strings.Contains(all, "payroll") || !strings.Contains(all, "open1") || !strings.Contains(all, "in cents") {
		t.Errorf("the remote has %s", all)
	}

	// Nor is it taken in, and the remote keeps it for the others.
	f.write(b.Store.ConfigPath(), "archive:\n  exclude: ["+shop+"]\n")
	if r := b.sync(); r.Received.Files+r.Removed > 0 {
		t.Errorf("%+v", r)
	}

	// Settings that cannot be followed may hide an exclusion.
	a.Env = slices.DeleteFunc(a.Env, func(v string) bool { return strings.HasSuffix(v, "="+a.home) })
	a.fails("HOME is not set")
	f.write(a.Store.ConfigPath(), "archive:\n  exclude: [\n")
	a.fails("config.yaml")
}

func TestWhatWasSentBeforeAnExclusionCanStillBeErased(t *testing.T) {
	f := newForge(t)
	a := f.machine()
	a.session("private1", "Draft my resignation")
	a.session("private2", "The door opens with walrus4tangerine")
	dropped := a.note(pin("Keep the resignation quiet"))
	a.note(pin("The safe opens with walrus4tangerine"))
	a.note(pin("Prices are in cents"))
	a.sync()
	f.write(a.Store.ConfigPath(), "archive:\n  exclude: ["+shop+"]\n")
	_, err := notes.Remove(t.Context(), a.Capturer, dropped.ID)
	f.must(err, a.Forget(t.Context(), "private1"), a.Store.Redact([]byte("walrus4tangerine")))
	a.sync()
	all := fmt.Sprint(f.opened(a.Store.Path("sync", "git")))
	if strings.Contains(all, "archive/") || strings.Contains(all, "resignation") || strings.Contains(all, "safe") || !strings.Contains(all, "in cents") {
		t.Errorf("the remote has %s", all)
	}
}

func TestAnExpiredSessionStaysInTheRemoteAndOutOfTheStore(t *testing.T) {
	f, a, b := twoMachines(t)
	s := a.session("s1", "The door opens with walrus4tangerine")
	a.sync()
	b.sync()
	f.write(b.Store.ConfigPath(), "archive:\n  max_age: 30d\n")
	b.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	b.sweep()
	if r := b.sync(); r.Received.Files+r.Removed > 0 || len(b.synced()) > 0 {
		t.Fatalf("%+v", r)
	}

	// It is fetched once more to be redacted, as no other machine may ever do that.
	f.must(b.Store.Redact([]byte("walrus4tangerine")))
	b.sync()
	c := f.machine()
	if r := c.sync(); r.Sent.Files > 0 {
		t.Errorf("the remote still needed redacting: %+v", r)
	}
	c.has("s1", strings.ReplaceAll(s.String(), "walrus4tangerine", "****************"))
}

func TestWhatIsOnlyLostHereComesBack(t *testing.T) {
	f := newForge(t)
	a := f.machine()
	a.work(a.session("s1", "Add coupons"), 100)
	a.session("s2", "Add refunds")
	a.note(pin("Prices are in cents"))
	a.sync()
	want := a.synced()
	segments, _ := filepath.Glob(a.Store.Path("archive", "s1", "*.zst"))
	f.must(os.RemoveAll(a.ClaudeDir), os.Remove(segments[0]), os.RemoveAll(a.Store.Path("archive", "s2")), os.RemoveAll(a.Store.Path("notes")))
	if r := a.sync(); r.Removed > 0 {
		t.Errorf("%+v", r)
	}
	f.same(a.synced(), want)
}

func TestReplacingTheHistoryDropsWhatWasErased(t *testing.T) {
	f, a, b := twoMachines(t)
	a.session("private1", "Draft my resignation")
	kept := a.session("s2", "Add refunds")
	a.note(notes.Note{Text: "The resignation is due in May", Project: shop, Session: "private1", Source: notes.Agent})
	dropped := a.note(pin("Keep the resignation quiet"))
	a.sync()
	b.sync()
	_, err := notes.Remove(t.Context(), a.Capturer, dropped.ID)
	f.must(err, a.Forget(t.Context(), "private1"))
	if r := a.sync(); !r.Erased || !strings.Contains(fmt.Sprint(f.opened(f.dir)), "archive/private1") {
		t.Fatalf("%+v, or the history does not have it", r)
	}
	a.ReplaceHistory = true
	a.sync()
	a.ReplaceHistory = false
	b.note(pin("Prices are in cents"))
	b.sync() // whose clone has the old history, and whose store the session
	a.sync()
	f.git(f.dir, "gc", "--prune=now")
	f.same(f.opened(f.dir), a.synced())
	f.inStep(a, b)
	if b.has("s2", kept.String()); b.holds("archive/private1") || strings.Contains(fmt.Sprint(b.synced()), "resignation") {
		t.Error("what was erased is still there")
	}
}

func (m *machine) holds(name string) bool { return (&run{Syncer: m.Syncer}).holds(name) }

// Three machines work, erase and sync in any order, and end with the same files.
func TestMachinesConverge(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { converge(newForge(t), rand.New(rand.NewPCG(seed, 0))) })
	}
}

func converge(f *forge, random *rand.Rand) {
	machines := []*machine{f.machine(), f.machine(), f.machine()}
	sessions, noted, redacted := map[*machine]*fake.Transcript{}, map[string]bool{}, map[string]bool{}
	for i, m := range machines {
		sessions[m] = m.session(fmt.Sprint("s", i), "Add coupons")
	}
	for step := range 80 {
		m, secret := machines[random.IntN(len(machines))], fmt.Sprintf("walrus%dtangerine", random.IntN(6))
		switch random.IntN(10) {
		case 0, 1, 2:
			for range 8 { // often enough to be merged
				sessions[m].User("The door opens with " + secret)
				m.work(sessions[m], 100)
			}
		case 3:
			noted[m.note(pin(fmt.Sprintf("Door %d opens with %s", step, secret))).ID] = true
		case 4:
			if list, _ := notes.All(m.Store); len(list) > 0 {
				n, err := notes.Remove(f.Context(), m.Capturer, list[random.IntN(len(list))].ID)
				f.must(err)
				delete(noted, n.ID)
			}
		case 5:
			f.must(m.Store.Redact([]byte(secret)))
			redacted[secret] = true
		default: // no other machine need sync for the remote to lose what this one has erased
			m.sync()
			f.same(f.opened(m.Store.Path("sync", "git")), m.synced())
		}
	}
	for _, m := range slices.Concat(machines, machines, machines) { // the second round may merge what the first has joined
		m.sync()
	}
	f.inStep(machines...)
	for _, s := range sessions {
		want := s.String()
		for secret := range redacted {
			want = strings.ReplaceAll(want, secret, strings.Repeat("*", len(secret)))
		}
		machines[0].has(s.Session, want)
	}
	list, err := notes.All(machines[0].Store)
	f.must(err)
	if len(list) != len(noted) || slices.ContainsFunc(list, func(n notes.Note) bool { return !noted[n.ID] }) {
		f.Errorf("the notes are %v, want %v", list, slices.Sorted(maps.Keys(noted)))
	}
	for secret := range redacted {
		if strings.Contains(fmt.Sprint(machines[0].synced()), secret) {
			f.Errorf("%s is still there", secret)
		}
	}
	if ids, _ := archive.IDs(machines[0].Store); len(ids) != len(sessions) {
		f.Errorf("the sessions are %q", ids)
	}
}
