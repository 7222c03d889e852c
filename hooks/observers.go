package hooks

import (
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/transcript/store"
)

// Observer is an executable that the user has put in the store's hooks folder.
type Observer struct {
	Name string
	Path string
	Err  error // why it cannot run
}

// Observers returns the observers that are in place.
func Observers(s store.Store) (list []Observer) {
	for _, o := range observer.List(s) {
		list = append(list, Observer(o))
	}
	return list
}
