package links

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const shopURL = "git@forge.example:acme/shop.git"

type world struct {
	testing.TB
	store.Store
	root string
}

func newWorld(t testing.TB) world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	w := world{t, store.Store{Dir: filepath.Join(root, "store")}, root}
	w.must(err)
	return w
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) at(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

// repo makes a folder that names a remote, or changes the remote that it names.
func (w world) repo(name, url string) string {
	w.must(store.Disk{}.WriteCache(w.at(name+"/.git/config"), []byte("[remote \"origin\"]\n\turl = "+url+"\n")))
	return w.at(name)
}

func (w world) git(dir string, args ...string) {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = w.at(dir), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.root, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// wantLinked compares the project of the first name with all the names.
func (w world) wantLinked(names ...string) {
	w.Helper()
	var want []string
	for _, name := range names {
		want = append(want, w.at(name))
	}
	got := Of(w.Store, want[0])
	slices.Sort(got[1:])
	if slices.Sort(want[1:]); !slices.Equal(got, want) {
		w.Errorf("Of(%s) = %q, want %q", names[0], got, want)
	}
}

func TestNormalise(t *testing.T) {
	for want, urls := range map[string][]string{
		"forge.example/acme/shop": {
			shopURL, "https://forge.example/acme/shop", "https://Forge.example/Acme/Shop.git/", "ssh://git@forge.example:2222/acme/shop.git",
			"git://forge.example/acme/shop", "forge.example:/acme/shop", "git+ssh://forge.example/acme//shop", "gcrypt::https://forge.example/acme/shop",
			"https://dev:opensesame@forge.example/acme/shop.git", "https://dev:open/se#s@me@forge.example:8443/acme/shop", "https://forge.example/acme/shop.git?key=opensesame",
		},
		"[::1]/shop":    {"ssh://git@[::1]:22/shop.git", "git@[::1]:shop"},
		"/srv/git/Shop": {"file:///srv/git/Shop.git", "../git/Shop/.git"},
		"":              {"", "ext::tunnel --password opensesame %S shop", "https://forge.example/shop?key=open@sesame"},
	} {
		for _, url := range urls {
			if got := normalise(url, "/srv/clone"); got != want {
				t.Errorf("normalise(%q) = %q, want %q", url, got, want)
			}
		}
	}
}

func TestRemoteReadsConfigAsPeopleWriteIt(t *testing.T) {
	for _, config := range []string{
		"[remote \"fork\"]\nurl = https://other.example/x\n[remote \"origin\"]\nurl = " + shopURL,
		"\ufeff[Remote \"origin\"]\r\n\t# url = https://other.example/x\r\n\tURL=\"" + shopURL + "\" ; ours\r\n",
		"[submodule \"lib\"]\nurl = https://other.example/x\n[remote \"upstream\"] url = " + shopURL,
		"[remote.origin]\npushurl = https://other.example/x\nurl = " + shopURL + "\nurl = https://other.example/x",
	} {
		w := newWorld(t)
		w.must(w.Disk.WriteCache(w.at("shop/.git/config"), []byte(config)))
		if got := Remote(w.at("shop")); got != "forge.example/acme/shop" {
			t.Errorf("Remote = %q of\n%s", got, config)
		}
	}
}

func TestSecondFolderWaitsForTheUser(t *testing.T) {
	w := newWorld(t)
	shop, clone, stranger := w.repo("shop", "https://dev:opensesame@forge.example/acme/shop"), w.repo("clone", shopURL), w.repo("stranger", shopURL)
	for _, dir := range []string{shop, stranger, clone} {
		w.must(Remember(w.Store, dir))
	}
	w.wantLinked("clone")
	if first, second := Look(w.Store, shop), Look(w.Store, clone); len(first.Offered) > 0 || !slices.Equal(second.Offered, []string{shop}) {
		t.Fatalf("offered %q to the first folder and %q to the second", first.Offered, second.Offered)
	}
	w.must(Confirm(w.Store, clone))
	w.wantLinked("clone", "shop")
	w.wantLinked("shop", "clone")
	w.wantLinked("stranger")
	files, _ := filepath.Glob(w.Path("*", "*.json"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "opensesame") || len(files) != 2 {
			t.Errorf("one of %d records holds %s", len(files), data)
		}
	}
}

func TestAnotherRepositoryAtALinkedPath(t *testing.T) {
	w := newWorld(t)
	w.must(Join(w.Store, w.repo("clone", shopURL), w.repo("shop", shopURL)))
	clone := w.repo("clone", "https://forge.example/other/thing")
	if w.wantLinked("clone"); !Look(w.Store, clone).Suspended {
		t.Error("not suspended")
	}
	w.must(Confirm(w.Store, clone)) // the repository had only moved
	w.wantLinked("clone", "shop")
}

func TestPartLeavesTheRestTogether(t *testing.T) {
	w := newWorld(t)
	w.must(Join(w.Store, w.at("a"), w.at("b")))
	w.must(Join(w.Store, w.at("c"), w.at("b")))
	w.must(Part(w.Store, w.at("b")))
	w.wantLinked("a", "c")
	if w.wantLinked("b"); !Look(w.Store, w.at("b")).Apart {
		t.Error("not apart")
	}
	w.must(Join(w.Store, w.at("b"), w.at("a")))
	w.wantLinked("b", "a", "c")
	if groups := Groups(w.Store); len(groups) != 1 || len(groups[0]) != 3 {
		t.Errorf("Groups = %q", groups)
	}
}

func TestDamagedRecordCostsOnlyItself(t *testing.T) {
	w := newWorld(t)
	w.must(Join(w.Store, w.at("a"), w.at("b")))
	files, _ := filepath.Glob(w.Path("links", "*"))
	w.must(Join(w.Store, w.at("a"), w.at("c")))
	w.must(Check(w.Store))
	w.must(os.WriteFile(files[0], []byte(`{"v":1,"se`), 0o600))
	if w.wantLinked("a", "c"); Check(w.Store) == nil {
		t.Error("Check found nothing")
	}
}

func TestRepositoriesVouch(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"lib", "shop", "shop/nested"} {
		w.git(".", "init", "-q", name)
		w.git(name, "commit", "-q", "--allow-empty", "-m", "Start")
	}
	w.git("shop", "submodule", "add", "-q", w.at("lib"), "vendor/lib")
	w.git("shop", "commit", "-q", "-m", "Add lib")
	w.git("shop", "worktree", "add", "-q", w.at("fix"))
	w.git("fix", "submodule", "update", "-q", "--init")
	w.git("shop/vendor/lib", "worktree", "add", "-q", w.at("libfix"))
	w.git(".", "clone", "-q", "--bare", w.at("lib"), "flat/.bare")
	w.must(os.WriteFile(w.at("flat/.git"), []byte("gitdir: ./.bare\n"), 0o600))
	w.git("flat", "worktree", "add", "-q", "topic")
	w.must(w.Disk.WriteCache(w.at("forged/.git"), []byte("gitdir: ../shop/.git/modules/vendor/lib\n")))
	for dir, top := range map[string]string{
		"fix": "shop", "shop/vendor/lib": "shop", "fix/vendor/lib": "shop", "libfix": "shop", "flat/topic": "flat",
		"shop/nested": "shop/nested", "forged": "forged", "lib": "lib",
	} {
		project := transcript.Project(w.at(dir))
		if !slices.Contains(Of(w.Store, project), w.at(top)) || Top(project) != w.at(top) {
			t.Errorf("%s is linked with %q under %s, want %s", dir, Of(w.Store, project), Top(project), top)
		}
		w.must(Remember(w.Store, project))
	}
	w.wantLinked("shop", "shop/vendor/lib", "fix/vendor/lib", "shop/.git/modules/vendor/lib")
	w.wantLinked("flat", "flat/.bare")
	w.wantLinked("forged")

	w.must(os.Remove(w.at("shop/.gitmodules"))) // now it is a clone like any other
	w.wantLinked("shop/vendor/lib")
}

func BenchmarkOf(b *testing.B) {
	for _, others := range []int{0, 100} {
		w := newWorld(b)
		shop := w.repo("shop", shopURL)
		for i := range others {
			w.must(Join(w.Store, w.at(fmt.Sprint("old", i)), w.at(fmt.Sprint("new", i))))
		}
		if others > 0 {
			w.must(Join(w.Store, shop, w.repo("clone", shopURL)))
		}
		b.Run(fmt.Sprint(others, " links"), func(b *testing.B) {
			for b.Loop() {
				Of(w.Store, shop)
			}
		})
	}
}
