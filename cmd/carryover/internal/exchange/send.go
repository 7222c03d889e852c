package exchange

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// defaultBatch is far below what forges take in one push, and is all that an
// interruption costs.
const defaultBatch = 32 << 20

// errOvertaken is wrapped by failures that another round can mend.
var errOvertaken = errors.New("the remote or the store changed meanwhile")

// plan is what the remote is to gain and lose, by names in the store. Files go in
// this order and removals last, so that the remote is valid after every push.
type plan struct {
	add, remove []string
	erased      bool
}

func (r *run) plan(ctx context.Context) (p plan) {
	p.remove, p.erased = r.erased, len(r.erased) > 0
	dirs := flatFolders()
	logs, _ := os.ReadDir(r.Store.Path("notes")) // doctor reports a folder that cannot be read
	for _, log := range logs {
		if dir := "notes/" + log.Name(); log.IsDir() && isSynced(dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		p.add = append(p.add, slices.DeleteFunc(r.listing(dir), func(name string) bool { return r.sent(name) || r.withholds(name) })...)
	}
	folders := r.remote.byFolder()
	for dir, files := range folders {
		if id, ok := strings.CutPrefix(dir, "archive/"); ok && archive.Forgotten(r.Store, id) {
			p.drop(files, true)
		}
	}
	ids, err := archive.IDs(r.Store)
	r.problem(err)
	for _, id := range ids {
		theirs, ours := folders["archive/"+id], r.listing("archive/"+id)
		if len(theirs) != len(ours) || slices.ContainsFunc(ours, func(name string) bool { return !r.sent(name) }) {
			r.problem(r.planSession(ctx, &p, id, theirs))
		}
	}
	return p
}

func (p *plan) drop(files []file, erased bool) {
	for _, f := range files {
		p.remove, p.erased = append(p.remove, f.Name), p.erased || erased
	}
}

func (r *run) sent(name string) bool { return r.remote.files[r.key.place(name)].Name != "" }

// withholds reports whether a file that is no session's has to stay here.
func (r *run) withholds(name string) bool {
	if !strings.HasSuffix(name, ".json") {
		return !strings.HasPrefix(name, "forgotten/") // an editor's copy of an entry
	}
	data, _ := store.ReadFile(r.Store.Path(name), maxFile) // sending reports it
	if strings.HasPrefix(name, "notes/") && r.mayQuoteExcluded(subjectOf(name, data)) {
		return true
	}
	return r.bounds.Excludes(foldersIn(name, data)...) || !strings.HasPrefix(name, "redactions/") && r.redactions.Holds(data)
}

// mayQuoteExcluded is for a project of which a part is excluded. A note names only
// the project, so the archive has to show that its session ran outside that part.
func (r *run) mayQuoteExcluded(note subject) bool {
	if note.Session == "" || !r.bounds.ExcludesPartOf(note.Project) {
		return false
	}
	session, err := archive.Load(r.Store, note.Session)
	return err != nil || r.bounds.ExcludesSession(session)
}

func (r *run) planSession(ctx context.Context, p *plan, id string, theirs []file) error {
	redacted := r.state.Redactions != r.redactions.ID()
	session, err := archive.Load(r.Store, id)
	if errors.Is(err, archive.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if r.bounds.ExcludesSession(session) {
		if redacted { // sent before it was excluded, and we may not send it cleaned
			p.drop(theirs, true)
		}
		return nil
	}
	offer, err := archive.Offer(ctx, r.Store, id)
	if err != nil {
		return fmt.Errorf("session %s was not sent: %w", id, err)
	}
	for _, base := range offer.Files {
		if name := "archive/" + id + "/" + base; !r.sent(name) {
			p.add = append(p.add, name)
		}
	}
	p.drop(slices.DeleteFunc(theirs, func(f file) bool {
		_, base := splitName(f.Name)
		return !offer.Supersedes(base)
	}), redacted)
	return nil
}

// batch is one push in the making.
type batch struct {
	change
	sizes map[string]int  // by name
	files map[string]file // by place, without their blobs
}

func newBatch() *batch { return &batch{sizes: map[string]int{}, files: map[string]file{}} }

func (r *run) send(ctx context.Context) error {
	p, b := r.plan(ctx), newBatch()
	for i, name := range p.add {
		r.Progress("Sending", int64(i), int64(len(p.add)))
		if b.Len() >= cmp.Or(r.batch, defaultBatch) {
			if err := r.push(ctx, b, false); err != nil {
				return err
			}
			b = newBatch()
		}
		if err := r.pack(b, name); err != nil {
			return err
		}
	}
	if len(b.files)+len(p.remove) == 0 && r.remote.commit != "" && !r.ReplaceHistory {
		return ctx.Err()
	}
	gone := slices.DeleteFunc(r.remote.invalid, func(place string) bool { return r.remote.files[place].Name != "" || b.files[place].Name != "" })
	for _, name := range p.remove {
		gone = append(gone, r.key.place(name))
	}
	for _, place := range gone {
		b.remove(place)
		delete(r.remote.blobs, place)
		delete(r.state.Files, place)
	}
	if err := r.push(ctx, b, r.ReplaceHistory); err != nil {
		return err
	}
	r.Removed, r.Erased = len(gone), p.erased
	return nil
}

// pack leaves out a damaged file: once in the remote, it would stand for the good one.
func (r *run) pack(b *batch, name string) error {
	data, err := store.ReadFile(r.Store.Path(name), maxFile-1<<20)
	switch {
	case errors.Is(err, fs.ErrNotExist): // a hook has merged it, or the user has erased it
		return fmt.Errorf("%w: %w", errOvertaken, err)
	case err == nil && !isIntact(name, data):
		err = hinted{fmt.Errorf("%s is damaged, and was not sent", r.Store.Path(name)), "`carryover verify` and `carryover doctor` say how to mend it"}
	}
	if err != nil {
		r.problem(err)
		return nil
	}
	sealed, err := r.key.seal(name, data)
	place := r.key.place(name)
	b.add(place, sealed)
	b.sizes[name], b.files[place], r.remote.blobs[place] = len(data), file{Name: name, Folders: foldersIn(name, data)}, ""
	return err
}

func (r *run) push(ctx context.Context, b *batch, root bool) error {
	if err := r.remote.advance(ctx, r.clone, &b.change, root); err != nil {
		return err
	}
	for place, f := range b.files {
		f.Blob, f.Held = r.remote.blobs[place], true
		r.remote.files[place], r.state.Files[place] = f, f
		r.Sent.add(f.Name, b.sizes[f.Name])
	}
	return nil
}

// advance pushes a change with a new head. r.blobs has the places as they will be.
func (r *remote) advance(ctx context.Context, c clone, ch *change, root bool) error {
	data, err := json.Marshal(r.head())
	if err == nil {
		data, err = r.key.seal(headName, append(data, '\n'))
	}
	if err != nil {
		return err
	}
	ch.add(headFile, data)
	commit, err := c.commit(ctx, r.commit, root, ch)
	if err != nil {
		return err
	}
	if err := c.push(ctx, r.commit, commit); err != nil {
		return r.refused(ctx, c, err)
	}
	r.commit = commit
	r.blobs, err = c.files(ctx, commit)
	return err
}

// refused tells a lost race from a push that would fail again.
func (r *remote) refused(ctx context.Context, c clone, err error) error {
	if ctx.Err() != nil || errors.Is(err, errClone) {
		return err
	}
	const hint = "nothing is lost: the next `carryover sync` sends what the remote still lacks"
	// A server names the lock of the branch while another push holds it.
	if tip, tipErr := c.remoteTip(ctx); tipErr == nil && tip != r.commit || strings.Contains(err.Error(), branch+".lock") {
		return hinted{fmt.Errorf("%w: %w", errOvertaken, err), hint}
	}
	return c.blame(ctx, hinted{err, hint})
}
