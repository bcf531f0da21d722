package object

import (
	"iter"

	"goredis/dict"
	"goredis/internal/number"
	"goredis/listpack"
	"goredis/zmalloc"
)

// popRebuildRatio is how many times more members a pop must take than it leaves
// for Redis to re-encode the rest.
const popRebuildRatio = 5

// All yields the members. Each dies at the next step, and the set must not
// change meanwhile.
func (s Set) All() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var text *digits
		if s.tag() != tagSetDict {
			text = new(digits) // not the Env's, so that walks can nest
		}
		s.each(text, yield)
	}
}

// Each is [Set.All] without its allocation. yield must not walk or sample a set or hash.
func (s Set) Each(yield func(member []byte) bool) { s.each(&s.env.members.name, yield) }

func (s Set) each(text *digits, yield func([]byte) bool) {
	if s.tag() != tagSetDict {
		s.entries(func(e listpack.Entry) bool { return yield(e.Bytes(text)) })
		return
	}
	for node := range s.table().All() {
		if !yield(dict.Key(node)) {
			return
		}
	}
}

// entries yields the members of a compact set.
func (s Set) entries(yield func(listpack.Entry) bool) {
	if s.tag() == tagIntset {
		s.ints().All()(func(n int64) bool { return yield(listpack.Int(n)) })
	} else {
		s.packed().All()(func(_ listpack.Pos, e listpack.Entry) bool { return yield(e) })
	}
}

// Ints returns the members of an intset in order, and false in another encoding.
// The slice dies when any set is next used.
func (s Set) Ints() ([]int64, bool) {
	if s.tag() != tagIntset {
		return nil, false
	}
	return s.env.merge(Union, []Set{s}), true
}

// ScannedSet is one step of a scan. It dies when any set or hash is next used.
type ScannedSet struct {
	set   Set
	nodes []zmalloc.Ptr
}

// Scan returns about count members from cursor on, or all of a compact set, and
// the next cursor, or 0 at the end.
func (s Set) Scan(cursor uint64, count int) (ScannedSet, uint64) {
	nodes, next := s.scanNodes(cursor, count)
	return ScannedSet{s, nodes}, next
}

// All yields the members.
func (step ScannedSet) All(yield func(member []byte) bool) {
	if step.set.tag() != tagSetDict {
		step.set.Each(yield)
	}
	for _, node := range step.nodes {
		if !yield(dict.Key(node)) {
			return
		}
	}
}

func (s Set) intAt(rank int) []byte {
	return number.AppendInt(s.env.members.name[:0], s.ints().Get(rank))
}

func (s Set) textAt(p listpack.Pos) []byte { return s.packed().Get(p).Bytes(&s.env.members.name) }

// Random yields count random members of a set that is not empty, repeats
// allowed. Each dies at the next step.
func (s Set) Random(count int, yield func(member []byte) bool) {
	switch s.tag() {
	case tagIntset:
		for count > 0 && yield(s.intAt(s.env.Dicts.Random.IntN(s.Len()))) {
			count--
		}
	case tagSetListpack:
		s.env.randomPositions(s.Listpack(), 1, count, func(p listpack.Pos) bool { return yield(s.textAt(p)) })
	default:
		for count > 0 && yield(dict.Key(s.table().Random())) {
			count--
		}
	}
}

// Sample visits count distinct random members, or all of them. Each dies after its visit.
func (s Set) Sample(count int, visit func(member []byte)) {
	switch s.tag() {
	case tagIntset:
		s.env.pickRanks(s.Len(), count, func(rank int) bool {
			visit(s.intAt(rank))
			return true
		})
	case tagSetListpack:
		for _, p := range s.env.samplePositions(s.Listpack(), 1, count) {
			visit(s.textAt(p))
		}
	default:
		for _, node := range s.env.sampleNodes(s.table().Dict, count) {
			visit(dict.Key(node))
		}
	}
}

// Pop is [Set.Sample] that also removes the members.
func (s Set) Pop(count int, visit func(member []byte)) {
	switch s.tag() {
	case tagIntset:
		s.popInts(count, visit)
	case tagSetListpack:
		s.popPacked(count, visit)
	default:
		s.popNodes(count, visit)
	}
}

func (s Set) popInts(count int, visit func([]byte)) {
	ints, picked := s.ints(), s.env.members.ints
	s.env.pickRanks(ints.Len(), count, func(rank int) bool {
		visit(s.intAt(rank))
		picked = append(picked, ints.Get(rank))
		return true
	})
	s.env.members.ints = reusable(picked)
	if len(picked) == 1 {
		ints.Remove(picked[0])
	} else {
		ints.DeleteFunc(func(n int64) bool { return takeIfFirst(&picked, n) })
	}
	s.setBody(ints.Ptr())
}

func (s Set) popPacked(count int, visit func([]byte)) {
	lp := s.packed()
	picked := s.env.samplePositions(lp.View, 1, count)
	for _, p := range picked {
		visit(s.textAt(p))
	}
	if len(picked) == 1 {
		lp.Delete(picked[0], 1)
	} else {
		lp.DeleteFunc(1, func(p listpack.Pos) bool { return takeIfFirst(&picked, p) })
	}
	s.setBody(lp.Ptr())
}

func takeIfFirst[T comparable](queue *[]T, v T) bool {
	if len(*queue) == 0 || (*queue)[0] != v {
		return false
	}
	*queue = (*queue)[1:]
	return true
}

func (s Set) popNodes(count int, visit func([]byte)) {
	table := s.table()
	for _, node := range s.env.sampleNodes(table.Dict, count) {
		member := dict.Key(node)
		visit(member)
		s.beforeMember(member)
		table.Delete(member)
	}
	if left := table.Len(); left > 0 && left*popRebuildRatio <= count && left <= s.env.Limits.SetMaxListpackEntries {
		rest := newPackedSet(s.env)
		for member := range s.Each {
			rest.addAbsent(member)
		}
		s.replaceWith(rest)
	}
}
