package skiplist

// Spans
//
// Every link records its span: how many members it moves past, counting the
// one it lands on. Adding up the spans of the links that a search follows
// gives the position it has reached, so ranks cost no more than searches.
//
//	level 2  head -----------3----------> c ------2------> (end)
//	level 1  head --1--> a ------2------> c --1--> d --1-> (end)
//	level 0  head -----> a -----> b ----> c -----> d -----> e
//
// A span on level 0 is always 1, and is not stored. A link to nothing spans the
// members that remain, so the sums work from any node to the end as well.
//
// Positions count from the head at 0. A member's rank is its position less 1,
// and the position of the last node before a bound is the rank of the first
// node after it.

// A path holds, for each level, the last node before some place and that
// node's position. Their links are the ones that pass over the place.
type path struct {
	node     [MaxHeight]Node
	position [MaxHeight]int
}

// pathToFront fills in the lowest levels of the path to the place before rank 0.
func (s Skiplist) pathToFront(levels int, p *path) {
	for level := range levels {
		p.node[level], p.position[level] = s.head, 0
	}
}

// descend fills in the upper levels of the path to b, and returns the node
// that it reached on level 1, with its position.
func (s Skiplist) descend(b *Bound, p *path) (n Node, position int) {
	n = s.head
	var beyond Node // the nearest node known to lie after b
	for level := s.head.Height() - 1; level > 0; level-- {
		for next := n.forward(level); next != beyond; next = n.forward(level) {
			// If next is too far, the node below is read right after it.
			// Asking for that one now makes the two cache misses overlap.
			n.forward(level - 1).prefetch(level - 1)
			if !b.follows(next) {
				beyond = next
				break
			}
			position += n.span(level)
			n = next
		}
		p.node[level], p.position[level] = n, position
	}
	return n, position
}

// seek fills in the whole path to b.
func (s Skiplist) seek(b *Bound, p *path) {
	low, position := s.descend(b, p)

	// Level 0 is the least likely to be cached. Its backward links let the
	// search close in from both sides, waiting for two nodes at a time.
	high, highPosition := s.Last(), s.Len()
	if s.head.Height() > 1 && low.forward(1) != 0 {
		high, highPosition = low.forward(1).Prev(), position+low.span(1)-1
	}
	for ; position < highPosition; high, highPosition = high.Prev(), highPosition-1 {
		high.prefetch(0)
		if !b.follows(low.Next()) {
			break
		}
		low, position = low.Next(), position+1
		if b.follows(high) {
			low, position = high, highPosition
			break
		}
	}
	p.node[0], p.position[0] = low, position
}

// seekRank fills in the path to the place just before the given rank.
func (s Skiplist) seekRank(rank int, p *path) {
	n, position := s.head, 0
	for level := s.head.Height() - 1; level > 0; level-- {
		for position+n.span(level) <= rank && n.forward(level) != 0 {
			n, position = n.forward(level), position+n.span(level)
		}
		p.node[level], p.position[level] = n, position
	}
	if s.head.Height() > 1 && n.forward(1) != 0 && position+n.span(1)-rank < rank-position {
		for n, position = n.forward(1), position+n.span(1); position > rank; position-- {
			n = n.Prev()
		}
	}
	for ; position < rank; position++ {
		n = n.Next()
	}
	p.node[0], p.position[0] = n, position
}

// CountBefore returns the number of members before b, which is also the rank
// of the first member after it.
func (s Skiplist) CountBefore(b Bound) int {
	switch {
	case s.Len() == 0 || !b.follows(s.First()):
		return 0
	case b.follows(s.Last()):
		return s.Len()
	}
	var p path
	s.seek(&b, &p)
	return p.position[0]
}

// Rank returns the number of members before n. It compares nothing: taking
// each node's highest link leads to the end, and the spans tell how far it was.
func (s Skiplist) Rank(n Node) int {
	after := 0
	for n != 0 {
		top := n.Height() - 1
		next := n.forward(top)
		if top > 0 || next != 0 {
			after += n.stride(top)
		}
		n = next
	}
	return s.Len() - 1 - after
}

// AtRank returns the node with the given rank, which must be below [Skiplist.Len].
func (s Skiplist) AtRank(rank int) Node {
	const shortWalk = 16 // fewer steps than a search takes
	if back := s.Len() - 1 - rank; back < shortWalk {
		n := s.Last()
		for range back {
			n = n.Prev()
		}
		return n
	}
	if rank == 0 {
		return s.First()
	}
	var p path
	s.seekRank(rank+1, &p)
	return p.node[0]
}
