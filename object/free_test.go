package object

import (
	"fmt"
	"slices"
	"testing"

	"goredis/internal/stream"
)

const manyElements = 20_000

func element(i int) []byte { return fmt.Appendf(nil, "element:%07d", i) }

// expectLeftToReclaim checks that remove frees little of o itself, and that Reclaim then frees most of it.
func expectLeftToReclaim(t *testing.T, o Object, remove func()) {
	t.Helper()
	heap := o.env.Heap
	before := heap.Used()
	remove()
	if err := o.Validate(); err != nil {
		t.Fatal(err)
	}
	if after := heap.Used(); after < before*3/4 {
		t.Errorf("%d of %d bytes were freed on the spot", before-after, before)
	}
	for o.env.Reclaim(100) {
	}
	if after := heap.Used(); after > before/10 {
		t.Errorf("%d of %d bytes are left after reclaiming", after, before)
	}
	t.Cleanup(o.Free)
}

func TestDroppingMostOfAListFreesItLater(t *testing.T) {
	for end, first := range map[End]int{Front: manyElements - 3, Back: 0} {
		env := memberEnv(t, 0)
		env.Limits.ListMaxListpackSize = 8
		l := NewList(env)
		for i := range manyElements {
			l.Push(Back, element(i))
		}
		expectLeftToReclaim(t, l.Object, func() { l.Drop(end, manyElements-3) })
		if got := l.Peek(Front).Bytes(nil); l.Len() != 3 || !slices.Equal(got, element(first)) || l.Encoding() != "listpack" {
			t.Errorf("left a %s of %d that starts with %s", l.Encoding(), l.Len(), got)
		}
	}
}

func manyScored(env *Env) SortedSet {
	z := NewSortedSet(env, manyElements, 0)
	for i := range manyElements {
		z.Add(element(i), float64(i/2), AddOptions{})
	}
	return z
}

func TestRemovingMostOfASortedSetFreesItLater(t *testing.T) {
	z := manyScored(memberEnv(t, 0))
	expectLeftToReclaim(t, z.Object, func() { z.RemoveRange(Ranks{From: 2, To: manyElements - 1}) })
	var got []string
	for member, score := range z.All() {
		got = append(got, fmt.Sprint(string(member), " ", score))
	}
	if want := []string{"element:0000000 0", "element:0000001 0", "element:0019999 9999"}; !slices.Equal(got, want) {
		t.Errorf("left %q, want %q", got, want)
	}
}

func TestAWatchKeepsASortedSetThatLosesMostOfItsMembers(t *testing.T) {
	z := manyScored(memberEnv(t, 0))
	defer z.Free()
	w := z.Watch(nil) // which is told nothing
	defer w.Close()
	z.RemoveRange(Ranks{To: manyElements - 1})
	z.Add([]byte("new"), 1, AddOptions{})
	if watched := (SortedSet{w.Value()}); watched.Len() != manyElements || z.Len() != 2 || watched.Validate() != nil {
		t.Errorf("the watch has %d members and the set %d", watched.Len(), z.Len())
	}
}

func TestTrimmingMostOfAStreamFreesItLater(t *testing.T) {
	s := NewStream(memberEnv(t, 0))
	for i := range manyElements {
		s.Log().Append(stream.ID{Ms: uint64(i + 1)}, [][]byte{element(0), element(i)}, stream.Limits{NodeMaxEntries: 10})
	}
	expectLeftToReclaim(t, s.Object, func() {
		if removed, _ := s.Trim(stream.Trim{MaxLen: 25}); removed != manyElements-25 || s.Log().FirstID().Ms != manyElements-24 {
			t.Errorf("removed %d, up to %v", removed, s.Log().FirstID())
		}
	})
}

func TestDeletingAConsumerWithMostPendingEntriesFreesThemLater(t *testing.T) {
	s := NewStream(memberEnv(t, 0))
	g, _ := s.Log().CreateGroup([]byte("g"), stream.ID{}, 0)
	hoarder, _ := g.SeeConsumer([]byte("hoarder"), 1)
	other, _ := g.SeeConsumer([]byte("other"), 1)
	for i := range uint64(manyElements) {
		g.Deliver(stream.ID{Ms: i}, hoarder, 1, 1)
	}
	g.Deliver(stream.ID{Ms: 7}, other, 2, 2)
	expectLeftToReclaim(t, s.Object, func() { s.DeleteConsumer(g, hoarder) })
	if p, _ := g.Pending(stream.ID{Ms: 7}); p.Owner != other || g.State().Pending != 1 || g.State().Consumers != 1 {
		t.Errorf("the group is left with %+v", g.State())
	}
}
