package quicklist

import "goredis/zmalloc"

// A seam is the place before a node, or after the last if next is nil.
type seam struct {
	next            zmalloc.Ptr
	nodes, elements int // in front of it
}

func (s seam) forward() seam {
	n := nodeAt(s.next)
	return seam{n.next, s.nodes + 1, s.elements + n.len()}
}

// seamUpTo returns the last seam with at most so many elements in front, walking from the nearer end.
func (q Quicklist) seamUpTo(elements int) seam {
	if elements < q.h.count/2 {
		s := seam{next: q.h.head}
		for s.forward().elements <= elements {
			s = s.forward()
		}
		return s
	}
	s := seam{0, q.h.nodes, q.h.count}
	for s.elements > elements {
		n := nodeAt(*q.linkBefore(s.next))
		s = seam{n.ptr(), s.nodes - 1, s.elements - n.len()}
	}
	return s
}

// Cut takes out the whole nodes among the first count elements, or the last, without
// visiting more of them than it leaves. It returns them as a list that is fit only
// to be counted and freed. As an [Observer] would not be told, there must be none.
func (q Quicklist) Cut(count int, fromBack bool) Quicklist {
	at := count
	if fromBack {
		at = q.h.count - count
	}
	s := q.seamUpTo(at)
	if fromBack && s.elements < at {
		s = s.forward()
	}
	q.dropDirectory()
	front := header{head: q.h.head, tail: *q.linkBefore(s.next), nodes: s.nodes, count: s.elements}
	back := header{head: s.next, tail: q.h.tail, nodes: q.h.nodes - s.nodes, count: q.h.count - s.elements}
	kept, cut := back, front
	if fromBack {
		kept, cut = front, back
	}
	taken := New(q.heap, q.h.Options)
	if cut.nodes > 0 {
		taken.own(cut)
		q.own(kept)
		q.settleEnds()
	}
	return taken
}

// own makes a run of nodes the whole list. A relocation starts again, as its bookmark may have gone.
func (q Quicklist) own(run header) {
	if run.nodes == 0 {
		run = header{}
	} else {
		nodeAt(run.head).prev, nodeAt(run.tail).next = 0, 0
	}
	run.Options = q.h.Options
	*q.h = run
}
