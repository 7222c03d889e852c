package archive

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Inventory is what another store needs of one session.
type Inventory struct {
	Files []string // names, the segments before the parts that list them

	folder folder
}

// Supersedes reports whether the Files make a file of that name needless.
func (inv Inventory) Supersedes(name string) bool {
	return inv.folder.isSuperseded(name) && !slices.Contains(inv.Files, name)
}

// Offer settles a session and lists its files, which then hold no redacted secret.
func Offer(ctx context.Context, s store.Store, id string) (Inventory, error) {
	session, err := settled(ctx, s, id, nil)
	if err != nil {
		return Inventory{}, err
	}
	names := map[string]bool{}
	for _, seg := range session.segments {
		if !seg.superseded && seg.health == present {
			names[seg.name()] = true
		}
	}
	inv := Inventory{Files: slices.Sorted(maps.Keys(names)), folder: session.folder}
	for _, p := range session.parts {
		if !session.isSuperseded(p.name) {
			inv.Files = append(inv.Files, p.name)
		}
	}
	return inv, nil
}

// Receive adds to a session the files that another store has offered, and settles
// it. It fetches only what is neither here nor superseded, and checks each against
// its hash. As in a capture, a kill at any point leaves a valid archive.
func Receive(ctx context.Context, s store.Store, id string, names []string, fetch func(name string) ([]byte, error)) error {
	_, err := settled(ctx, s, id, func(w *Writer, session Session) error {
		in := intake{Writer: w, session: session, fetch: fetch, wanted: map[string]bool{}}
		held, err := listNames(session.dir)
		for _, name := range names {
			if _, here := slices.BinarySearch(held, name); !here && filepath.Base(name) == name {
				in.wanted[name] = true
			}
		}
		if err != nil {
			return err
		}
		return in.take(ctx)
	})
	return err
}

// intake is one Receive.
type intake struct {
	*Writer
	session Session
	fetch   func(name string) ([]byte, error)
	wanted  map[string]bool
}

func (in *intake) take(ctx context.Context) error {
	known := in.session.folder
	known.supersedes = slices.Clone(known.supersedes)
	var parts []part
	texts := map[string][]byte{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(in.wanted))) { // a checkpoint before what it supersedes
		if !isPart(name) || known.isSuperseded(name) {
			continue
		}
		data, err := in.fetch(name)
		if err != nil {
			return err
		}
		p, err := parsePart(name, data)
		if err != nil {
			return fmt.Errorf("%s of session %s: %w", name, in.session.ID, err)
		}
		parts, texts[name] = append(parts, p), data
		known.supersedes = append(known.supersedes, strings.Fields(p.Supersedes)...)
		slices.Sort(known.supersedes)
	}
	for _, p := range slices.Backward(parts) {
		st := &staging{store: in.Store, session: in.session, partName: p.name}
		err := errors.Join(ctx.Err(), in.stageAll(st, p.Segments))
		if err == nil {
			err = in.Store.Stage(st.path(stagedPart), texts[p.name])
		}
		if err == nil {
			err = in.publish([]*staging{st})
		}
		if err != nil {
			return errors.Join(err, st.discard())
		}
	}
	return in.replaceLost()
}

func (in *intake) stageAll(st *staging, segments []segment) error {
	for _, seg := range segments {
		data, err := in.segment(seg)
		if data != nil {
			err = st.stageSegment(seg, data, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceLost fetches the segments that our own parts list, and that are gone.
func (in *intake) replaceLost() error {
	for _, seg := range in.session.segments {
		if seg.superseded {
			continue
		}
		data, err := in.segment(*seg)
		if data != nil {
			err = in.Store.WriteFile(filepath.Join(in.session.dir, seg.name()), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// segment fetches a segment once, and returns nil if it is not wanted.
func (in *intake) segment(seg segment) ([]byte, error) {
	name := seg.name()
	if !in.wanted[name] {
		return nil, nil
	}
	delete(in.wanted, name)
	data, err := in.fetch(name)
	if err == nil && hashOf(data) != seg.SHA256 {
		err = fmt.Errorf("%s of session %s: %w", name, in.session.ID, errHash)
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}
