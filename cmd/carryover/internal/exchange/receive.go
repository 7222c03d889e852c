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
	known := maps.Clone(r.remote.files)
	var entries []file
	for i, dir := range slices.Sorted(maps.Keys(folders)) {
		r.Progress("Receiving", int64(i), int64(len(folders)))
		if strings.HasPrefix(dir, "notes/") {
			entries = append(entries, folders[dir]...)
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
	return r.receiveNotes(ctx, entries)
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

// wants reports whether a session of the remote's may have something for this store.
func (r *run) wants(id string, files []file) bool {
	if r.bounds.Off || archive.Forgotten(r.Store, id) || slices.ContainsFunc(files, func(f file) bool { return r.bounds.Excludes(f.Folders...) }) {
		return false
	}
	// Even if a new file is here already, a kill may have left it unredacted.
	if slices.ContainsFunc(files, func(f file) bool { return r.state.Files[r.key.place(f.Name)].Blob != f.Blob }) {
		return true
	}
	// One that has expired here stays out until it grows, or has to be redacted.
	expired := r.bounds.Expires && !r.holds("archive/"+id) && r.state.Redactions == r.redactions.ID()
	return !expired && slices.ContainsFunc(files, func(f file) bool { return !r.holds(f.Name) })
}

func (r *run) receiveSession(ctx context.Context, id string, files []file) error {
	var names []string
	for _, f := range files {
		_, base := splitName(f.Name)
		names = append(names, base)
	}
	// What a kill has left may be in the index by now. Only a redaction that is made
	// here tells the index, and not one that arrives ready-made.
	if r.redactions.ID() != "" && r.holds("archive/"+id) {
		_ = archive.Settle(ctx, r.Store, id) // Receive settles again, and reports what is left
	}
	err := archive.Receive(ctx, r.Store, id, names, func(base string) ([]byte, error) { return r.take("archive/" + id + "/" + base) })
	if errors.Is(err, archive.ErrForgotten) {
		return nil
	}
	return err
}

// receiveNotes writes the entries that are not here, and leaves it to the logs and
// the redactions which are to stay. One that is gone afterwards has been erased, and
// not merely lost here, so the remote may lose it too.
func (r *run) receiveNotes(ctx context.Context, entries []file) error {
	// An excluded one cannot be put to that test, so it counts if it was ever here.
	entries = slices.DeleteFunc(entries, func(f file) bool { return r.bounds.Excludes(f.Folders...) && !f.Held && !r.holds(f.Name) })
	sizes := map[string]int{}
	for _, f := range entries {
		if r.unwanted(f) {
			continue
		}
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
	if err := r.redact(ctx); err != nil {
		return err
	}
	for _, f := range entries {
		if !r.holds(f.Name) {
			r.erased = append(r.erased, f.Name)
		} else if size, ok := sizes[f.Name]; ok {
			r.Received.add(f.Name, size)
		}
		f.Held = true
		r.state.Files[r.key.place(f.Name)] = f
	}
	return nil
}

// redact goes on past a session that cannot be cleaned, which is not offered either.
func (r *run) redact(ctx context.Context) error {
	err := redaction.Apply(ctx, r.Store, func(done, total int64) { r.Progress("Redacting", done, total) })
	if _, damaged := errors.AsType[archive.Problem](err); damaged || errors.Is(err, store.ErrNewer) {
		r.problem(err)
		return nil
	}
	return err
}
