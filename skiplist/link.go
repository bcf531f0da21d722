package skiplist

// link puts n into the list at the place that p leads to.
func (s Skiplist) link(n Node, p *path) {
	height := n.Height()
	for level := s.head.Height(); level < height; level++ {
		p.node[level], p.position[level] = s.head, 0
		s.head.setSpan(level, s.Len())
		s.head.setHeight(level + 1)
	}
	for level := 1; level < s.head.Height(); level++ {
		before := p.node[level]
		if level >= height {
			before.setSpan(level, before.span(level)+1)
			continue
		}
		passed := p.position[0] - p.position[level]
		n.setForward(level, before.forward(level))
		n.setSpan(level, before.span(level)-passed)
		before.setForward(level, n)
		before.setSpan(level, passed+1)
	}
	next := p.node[0].Next()
	s.join(p.node[0], n)
	s.join(n, next)
	s.setLen(s.Len() + 1)
}

// unlink takes n out of the list. p leads to the place just before n, and
// afterwards to the place before n's successor.
func (s Skiplist) unlink(n Node, p *path) {
	height := n.Height()
	for level := 1; level < s.head.Height(); level++ {
		before := p.node[level]
		span := before.span(level) - 1
		if level < height {
			span += n.span(level)
			before.setForward(level, n.forward(level))
		}
		before.setSpan(level, span)
	}
	s.join(p.node[0], n.Next())
	s.setLen(s.Len() - 1)
	for top := s.head.Height() - 1; top > 0 && s.head.forward(top) == 0; top-- {
		s.head.setHeight(top)
	}
}

// join makes two nodes neighbours on level 0. The first may be the head, and
// the second may be 0.
func (s Skiplist) join(left, right Node) {
	left.setForward(0, right)
	if left == s.head {
		left = 0
	}
	if right == 0 {
		right = s.head // whose backward link is the list's tail
	}
	right.setPrev(left)
}

// place links n where its score and member belong.
func (s Skiplist) place(n Node) {
	var p path
	b := Before(n.Score(), n.Member())
	if s.Len() == 0 || !b.follows(s.First()) {
		s.pathToFront(s.Height(), &p)
	} else {
		s.seek(&b, &p)
	}
	s.link(n, &p)
}

// displace unlinks n. Its backward link spares the search of level 0.
func (s Skiplist) displace(n Node) {
	var p path
	b := Before(n.Score(), n.Member())
	s.descend(&b, &p)
	if p.node[0] = n.Prev(); p.node[0] == 0 {
		p.node[0] = s.head
	}
	s.unlink(n, &p)
}

// SetScore changes n's score. The node stays at its address, and keeps its
// links too if the order allows. (C: zslUpdateScore.)
func (s Skiplist) SetScore(n Node, score float64) {
	b := Before(score, n.Member())
	var moves bool
	if score > n.Score() {
		moves = n.Next() != 0 && b.follows(n.Next())
	} else {
		moves = n.Prev() != 0 && !b.follows(n.Prev())
	}
	if !moves {
		n.setScore(score)
		return
	}
	s.displace(n)
	n.setScore(score)
	s.place(n)
}
