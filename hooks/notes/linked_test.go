package notes

import (
	"errors"
	"testing"

	"github.com/carryover/carryover/transcript/links"
)

const clone = "/home/dev/clone"

func (m machine) addInClone(n Note) (Note, bool) {
	m.t.Helper()
	n.Project, n.Source = clone, Person
	n, added, err := Add(m.Capturer, n)
	m.must(err)
	return n, added
}

func TestLinkedPathsHaveOneLog(t *testing.T) {
	m := newMachine(t)
	old := m.add(Note{Text: "Use npm"})
	m.addInClone(Note{Text: "Prices are in cents"})
	m.wantTold("Use npm")
	m.must(links.Join(m.Store, clone, shop))
	m.want("Prices are in cents", "Use npm")
	if n, added := m.addInClone(Note{Text: "Use npm"}); added || n.ID != old.ID {
		t.Errorf("the clone added %+v", n)
	}
	m.addInClone(Note{Text: "Use pnpm", Replaces: old.ID})
	m.want("Prices are in cents", "Use pnpm")
	if standing, _, _ := Standing(m.Store, shop); len(standing) != 2 || standing[0].Text != "Use pnpm" {
		t.Errorf("a hook is told %+v", standing)
	}
	if all, _ := All(m.Store); len(all) != 2 {
		t.Errorf("all projects have %+v", all)
	}
}

func TestTwinsAreShownOnceAndErasedTogether(t *testing.T) {
	m := newMachine(t)
	m.add(Note{Text: "A private fact"})
	twin, _ := m.addInClone(Note{Text: "A private fact"})
	m.must(links.Join(m.Store, clone, shop))
	m.want("A private fact")
	m.remove(twin.ID)
	m.want()
	m.wantErased("private fact")
}

func TestRemovingReachesTheCacheOfAPathThatWasLinked(t *testing.T) {
	m := newMachine(t)
	n := m.add(Note{Text: "A private fact"})
	m.must(links.Join(m.Store, clone, shop))
	if told, _, _ := Standing(m.Store, clone); len(told) != 1 {
		t.Fatalf("the clone is told %+v", told)
	}
	m.must(links.Part(m.Store, clone))
	m.remove(n.ID)
	m.wantErased("private fact")
}

func TestALessonDroppedInOnePathStaysAwayInTheOther(t *testing.T) {
	m := newMachine(t)
	lesson := rule("run npm", "Never use npm here", 1)
	m.remove(m.learn(lesson).Note.ID)
	m.must(links.Join(m.Store, clone, shop))
	lesson.Project = clone
	if _, err := Learn(m.Capturer, lesson); !errors.Is(err, ErrDropped) {
		t.Errorf("Learn: %v", err)
	}
}
