package settings

import (
	"slices"

	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/hooks"
)

// Sync leaves the file with exactly one entry that runs binary for each of
// events, and no other entry of carryover's. With no events it removes them all.
//
// A list or object that this empties goes too, unless it stood empty in
// original: the file as it was before the first entry, or nil if unknown.
func (f *File) Sync(binary string, events []hooks.Event, original *File) {
	l := layoutOf(&f.root)
	var keep []hujson.ValueTrimmed
	for _, e := range events {
		keep = append(keep, f.register(l, binary, e))
	}
	f.prune(original, func(v *hujson.Value) bool {
		return hookOf(v).ours(binary) && !slices.Contains(keep, v.Value)
	})
}

// register returns the entry for e, which it finds, rewrites in place or adds.
func (f *File) register(l layout, binary string, e hooks.Event) hujson.ValueTrimmed {
	found := slices.DeleteFunc(f.Hooks(binary), func(h Hook) bool { return !h.Serves(e) })
	for _, h := range found {
		if h.Command == commandFor(f.host, binary, e) && h.Current(e) {
			return h.value.Value
		}
	}
	if len(found) > 0 {
		v := found[0].value
		v.Value = l.render(f.hookSource(binary, e), v.BeforeExtra).Value
		return v.Value
	}
	all := find(&f.root, "hooks")
	if all == nil {
		all = l.add(&f.root, 0, "hooks", "{}")
	}
	groups := find(all, e.Name)
	if groups == nil {
		groups = l.add(all, 1, e.Name, "[]")
	}
	return elements(find(l.add(groups, 2, "", f.groupSource(binary, e)), "hooks"))[0].Value
}

// prune deletes the stale entries. It looks under repeated keys too, where a
// block that was pasted by hand may lie unseen by the client.
func (f *File) prune(original *File, stale func(*hujson.Value) bool) {
	dropGroup := func(_ string, group *hujson.Value) bool {
		// An entry pasted where its group belongs makes some clients skip the file.
		return stale(group) || deleteFunc(find(group, "hooks"), func(_ string, v *hujson.Value) bool { return stale(v) })
	}
	dropEvent := func(event string, groups *hujson.Value) bool {
		return deleteFunc(groups, dropGroup) && goes(original, groups, "hooks", event)
	}
	dropHooks := func(name string, all *hujson.Value) bool {
		return name == "hooks" && deleteFunc(all, dropEvent) && goes(original, all, "hooks")
	}
	if deleteFunc(&f.root, dropHooks) {
		goes(original, &f.root)
	}
}
