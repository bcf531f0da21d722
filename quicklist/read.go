package quicklist

import (
	"iter"

	"goredis/listpack"
	"goredis/zmalloc"
)

func (q Quicklist) first(backward bool) zmalloc.Ptr {
	if backward {
		return q.h.tail
	}
	return q.h.head
}

func (n *node) following(backward bool) zmalloc.Ptr {
	if backward {
		return n.prev
	}
	return n.next
}

// All yields the elements from first to last. Each dies when the next is asked
// for, and the list must not change meanwhile.
func (q Quicklist) All() iter.Seq[listpack.Entry] { return q.Range(0, q.h.count, false) }

// Backward is [Quicklist.All] from last to first.
func (q Quicklist) Backward() iter.Seq[listpack.Entry] { return q.Range(q.h.count-1, q.h.count, true) }

// Range is [Quicklist.All] for count elements, which must exist, starting at an
// index and going towards the back or, if backward, the front.
func (q Quicklist) Range(index, count int, backward bool) iter.Seq[listpack.Entry] {
	return func(yield func(listpack.Entry) bool) {
		q.eachRun(index, count, backward, func(v listpack.View, p listpack.Pos, count int) bool {
			if p == listpack.None {
				return yield(listpack.Text(v))
			}
			return v.Walk(p, count, backward, yield)
		})
	}
}

// AppendBulks appends the elements of [Quicklist.Range] to dst as RESP bulk strings.
func (q Quicklist) AppendBulks(dst []byte, index, count int, backward bool) []byte {
	q.eachRun(index, count, backward, func(v listpack.View, p listpack.Pos, count int) bool {
		switch {
		case p == listpack.None:
			dst = listpack.Text(v).AppendBulk(dst)
		case backward:
			dst = v.AppendBulksBackward(dst, p, count, 0)
		default:
			dst = v.AppendBulks(dst, p, count, 0)
		}
		return true
	})
	return dst
}

// eachRun visits each node's share of a range: its listpack, where to start and
// how many to take. A plain node gives its element and no position.
func (q Quicklist) eachRun(index, count int, backward bool, visit func(listpack.View, listpack.Pos, int) bool) {
	if count == 0 {
		return
	}
	for n, at := q.locate(index); ; {
		share := n.len() - at
		if backward {
			share = at + 1
		}
		share = min(share, count)
		v, p := q.open(n), listpack.None
		if !n.plain {
			p = n.seek(v, at)
		}
		more := visit(v, p, share)
		q.close(n, v)
		if count -= share; count == 0 || !more {
			return
		}
		if n, at = nodeAt(n.following(backward)), 0; backward {
			at = n.len() - 1
		}
	}
}

// Matches yields the index of each element equal to text, from the front or, if
// backward, from the back. It opens no node that lies wholly beyond the first
// within elements from that end.
func (q Quicklist) Matches(text []byte, backward bool, within int) iter.Seq[int] {
	return func(yield func(int) bool) {
		want := listpack.Text(text)
		for p, passed := q.first(backward), 0; p != 0 && passed < within; {
			n, start := nodeAt(p), passed
			if p, passed = n.following(backward), passed+n.len(); backward {
				start = q.h.count - passed
			}
			if !q.eachMatch(n, want, backward, func(i int) bool { return yield(start + i) }) {
				return
			}
		}
	}
}

// eachMatch yields the matches within n, and reports whether yield let it finish.
func (q Quicklist) eachMatch(n *node, want listpack.Entry, backward bool, yield func(int) bool) bool {
	v := q.open(n)
	defer q.close(n, v)
	if n.plain {
		return !listpack.Text(v).Equal(want) || yield(0)
	}
	for i := range v.Matches(want, backward) {
		if !yield(i) {
			return false
		}
	}
	return true
}
