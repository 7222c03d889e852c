//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func (w *world) git(args ...string) {
	w.Helper()
	cmd := exec.Command("git", args...)
	cmd.Env = w.env
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// held returns how much the archive has of each session.
func (w *world) held() map[string]int64 {
	w.Helper()
	sessions, err := archive.List(store.Store{Dir: w.store})
	w.must(err)
	sizes := map[string]int64{}
	for _, s := range sessions {
		if sizes[s.ID] = s.Size; len(s.Damage()) > 0 {
			w.Fatal(s.Damage())
		}
	}
	return sizes
}

// syncThroughKills syncs until a run survives. Every other kill takes git along;
// after the rest, git goes on beside the next run.
func (k *killer) syncThroughKills(w *world, remote string, args ...string) {
	w.Helper()
	for before := w.held(); ; {
		p := w.command("", append([]string{"sync"}, args...)...)
		p.SysProcAttr.Setpgid = true
		survived := k.survives(p)
		if !survived && k.killed%2 == 0 {
			_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) // git may have ended
			w.quiesce()
			_ = os.Remove(remote + "/refs/heads/carryover.lock") // a real server would not have died with us
		}
		now := w.held()
		for id, size := range before {
			if now[id] < size && !archive.Forgotten(store.Store{Dir: w.store}, id) {
				w.Fatalf("after %d kills, %d of the %d bytes of %s are left", k.killed, now[id], size, id)
			}
		}
		if before = now; survived {
			return
		}
	}
}

func TestKillsDuringSync(t *testing.T) {
	t.Parallel()
	worlds := []*world{newWorld(t), newWorld(t)}
	first, remote := worlds[0], worlds[0].home+"/remote.git"
	first.git("init", "--bare", remote)
	first.run("sync", "init", remote)
	worlds[1].run("sync", "init", remote, "--key", first.store+"/sync.key")
	var sessions []*session
	for i, w := range worlds {
		sessions = append(sessions, w.session(fmt.Sprint("5e55101", i)))
		sessions[i].fire(startup)
	}
	k := first.killer()
	var secrets, forgotten []string
	steps := 0
	for ; k.killed < 200; steps++ {
		w, s := worlds[steps%2], sessions[steps%2]
		secret := fmt.Sprintf("walrus%dtangerine", steps)
		s.Turn("Open the door with " + secret)
		s.grow(4 << 10)
		w.run("note", fmt.Sprintf("Door %d opens to %s.", steps, secret))
		var args []string
		switch steps % 7 {
		case 3: // what the other machine has sent
			secrets = append(secrets, fmt.Sprintf("walrus%dtangerine", steps-1))
			if p := w.finish(w.command(secrets[len(secrets)-1], "redact", "--yes")); !p.ok() {
				t.Fatal(p)
			}
		case 1:
			forgotten = append(forgotten, fmt.Sprint("brief", steps, "x"))
			w.session(forgotten[len(forgotten)-1]).fire(end)
			k.syncThroughKills(w, remote)
			w.run("forget", forgotten[len(forgotten)-1], "--yes")
		case 2:
			args = []string{"--replace-history", "--yes"}
		}
		k.syncThroughKills(w, remote, args...)
	}

	// A third machine has nothing but the remote to go by.
	late := newWorld(t)
	late.run("sync", "init", remote, "--key", first.store+"/sync.key")
	for _, w := range append(worlds, first, late) {
		w.quiesce()
		w.run("sync")
	}
	first.git("-C", remote, "fsck", "--connectivity-only")
	redacted := func(text string) string {
		for _, secret := range secrets {
			text = strings.ReplaceAll(text, secret, strings.Repeat("*", len(secret)))
		}
		return text
	}
	for _, w := range append(worlds, late) {
		w.sound()
		for _, s := range sessions {
			if w.run("restore", s.Session, "--to", "-") != redacted(s.w.read(s.path)) {
				t.Errorf("%s has other bytes of %s", w.home, s.Session)
			}
		}
		notes := gjson.Get(w.run("notes", "--all", "--json"), "notes.#.text").Raw
		for i := range steps {
			if strings.Count(notes, redacted(fmt.Sprintf("Door %d opens to walrus%dtangerine.", i, i))) != 1 {
				t.Errorf("note %d is lost or doubled in %s", i, w.home)
			}
		}
		for _, secret := range secrets {
			w.lacks(secret)
		}
		if held := w.held(); len(held) != len(sessions) {
			t.Errorf("%s holds %v, though %q were forgotten", w.home, held, forgotten)
		}
		w.noLitter(w.store + "/archive")
	}
	t.Logf("%d kills in %d steps, with %d redactions and %d forgotten sessions", k.killed, steps, len(secrets), len(forgotten))
}
