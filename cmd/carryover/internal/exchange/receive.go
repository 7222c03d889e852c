package exchange

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/redaction"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// receive takes in what the store lacks, and carries out what others have erased.
func (r *run) receive(ctx context.Context) (err error) {
	folders := r.remote.byFolder()
	for _, dir := range flatFolders() {
		if err := r.receiveFiles(folders[dir]); err != nil {
			return err
		}
	}
	if r.redactions, err = r.Store.Redactions(); err != nil {
		return err
	}
	r.problem(archive.Tidy(ctx, r.Store))
	var entries []file
	known := maps.Clone(r.remote.files)
	for i, dir := range slices.Sorted(maps.Keys(folders)) {
		r.Progress("Receiving", int64(i), int64(len(folders)))
		if strings.HasPrefix(dir, "notes/") {
			entries = append(entries, slices.DeleteFunc(folders[dir], r.unwanted)...)
		} else if id, ok := strings.CutPrefix(dir, "archive/"); ok && r.wants(id, folders[dir]) {
			err := r.receiveSession(ctx, id, folders[dir])
			if ctx.Err() != nil || errors.Is(err, errClone) {
				return errors.Join(ctx.Err(), err)
			}
			if r.problem(err); err != nil {
				for _, f := range folders[dir] {
					delete(known, r.key.place(f.Name))
				}
			}
		}
	}
	r.state.Files = known
	if err := r.receiveNotes(ctx, entries); err != nil {
		return err
	}
	// A session that cannot be cleaned is not offered either.
	err = redaction.Apply(ctx, r.Store, func(done, total int64) { r.Progress("Redacting", done, total) })
	if _, damaged := errors.AsType[archive.Problem](err); damaged || errors.Is(err, store.ErrNewer) {
		r.problem(err)
		return nil
	}
	return err
}

func (r *run) unwanted(f file) bool { return r.holds(f.Name) || r.bounds.Excludes(f.Folders...) }

func (r *run) receiveFiles(files []file) error {
	for _, f := range slices.DeleteFunc(files, r.unwanted) {
		data, err := r.take(f.Name)
		if err == nil {
			err = r.Store.WriteFile(r.Store.Path(f.Name), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) take(name string) ([]byte, error) {
	data, err := r.remote.read(name)
	if err == nil {
		r.Received.add(name, len(data))
	}
	return data, err
}

// wants reports whether a session of the remote's has something for this store.
func (r *run) wants(id string, files []file) bool {
	if r.bounds.Off || archive.Forgotten(r.Store, id) || !slices.ContainsFunc(files, func(f file) bool { return !r.holds(f.Name) }) ||
		slices.ContainsFunc(files, func(f file) bool { return r.bounds.Excludes(f.Folders...) }) {
		return false
	}
	// One that has expired here stays out until it grows, or has to be redacted.
	expired := r.bounds.Expires && !r.holds("archive/"+id) && r.state.Redactions == r.redactions.ID()
	return !expired || slices.ContainsFunc(files, func(f file) bool { return r.state.Files[r.key.place(f.Name)].Blob != f.Blob })
}

func (r *run) receiveSession(ctx context.Context, id string, files []file) error {
	var names []string
	for _, f := range files {
		_, base := splitName(f.Name)
		names = append(names, base)
	}
	err := archive.Receive(ctx, r.Store, id, names, func(base string) ([]byte, error) { return r.take("archive/" + id + "/" + base) })
	if errors.Is(err, archive.ErrForgotten) {
		return nil
	}
	return err
}

// receiveNotes leaves it to the logs which entries are to stay. One that is gone
// again has been erased, and not merely lost here, so the remote may lose it too.
func (r *run) receiveNotes(ctx context.Context, entries []file) error {
	sizes := map[string]int{}
	for _, f := range entries {
		data, err := r.remote.read(f.Name)
		if err == nil {
			err = r.Store.WriteFile(redaction.Entry(r.redactions, r.Store.Path(f.Name), data))
		}
		if err != nil {
			return err
		}
		sizes[f.Name] = len(data)
	}
	r.problem(notes.Tidy(ctx, r.Store)) // even with no entry, as a session may have been forgotten
	for name, size := range sizes {
		if r.holds(name) {
			r.Received.add(name, size)
		} else {
			r.erased = append(r.erased, name)
		}
	}
	return nil
}
