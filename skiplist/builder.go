package skiplist

import (
	"goredis/dict"
	"goredis/zmalloc"
)

// A Builder makes a skiplist from members in any order. It keeps them in the
// dict alone, where changing a score costs nothing, and sorts once at the end.
type Builder struct {
	list   Skiplist
	newest Node // the nodes wait in a stack, linked on level 0
}

// NewBuilder returns a builder with room for n members. It owns memory until
// [Builder.Finish] is called.
func NewBuilder(env *dict.Env, n int) Builder { return Builder{list: New(env, n)} }

// Merge adds up to [BatchSize] distinct members. One already there gets the
// score that combine makes of its old and new ones.
func (b *Builder) Merge(members [][]byte, scores []float64, combine func(held, added float64) float64) {
	var hashes [BatchSize]uint64
	var found [BatchSize]zmalloc.Ptr
	for i, member := range members {
		hashes[i] = b.list.env.Hash(member)
	}
	b.list.Dict().FindAllHashed(hashes[:], members, found[:])
	for i, member := range members {
		if n := Node(found[i]); n != 0 {
			n.setScore(combine(n.Score(), scores[i]))
			continue
		}
		n := b.list.index(hashes[i], member, scores[i])
		n.setForward(0, b.newest)
		b.newest = n
	}
}

// Finish links the members in order and returns the skiplist.
func (b *Builder) Finish() Skiplist {
	s, count := b.list, b.list.Dict().Len()
	if count == 0 {
		return s
	}
	size := 2 * count * zmalloc.SizeOf[sortEntry]()
	block := s.env.Heap.Alloc(size)
	defer s.env.Heap.Free(block, size)
	space := zmalloc.Slice[sortEntry](block, 2*count)
	entries := space[:count]

	n := b.newest
	for i := range entries {
		entries[i], n = sortEntry{scoreKey(n.Score()), n}, n.Next()
	}
	sortEntries(entries, space[count:])
	s.linkSorted(entries)
	return s
}

// linkSorted links nodes into an empty list, in one pass with no search.
func (s Skiplist) linkSorted(entries []sortEntry) {
	const lookAhead = 8
	var p path
	s.pathToFront(MaxHeight, &p)
	for i, e := range entries {
		if i+lookAhead < len(entries) {
			entries[i+lookAhead].node.prefetch(0)
		}
		s.join(p.node[0], e.node)
		p.node[0] = e.node
		for level := 1; level < e.node.Height(); level++ {
			p.node[level].setForward(level, e.node)
			p.node[level].setSpan(level, i+1-p.position[level])
			p.node[level], p.position[level] = e.node, i+1
		}
	}
	s.join(p.node[0], 0)
	for level := 1; level < MaxHeight && p.node[level] != s.head; level++ {
		p.node[level].setForward(level, 0)
		p.node[level].setSpan(level, len(entries)-p.position[level])
		s.head.setHeight(level + 1)
	}
	s.setLen(len(entries))
}
