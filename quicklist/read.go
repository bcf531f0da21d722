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

// A Run is one node's share of a range. It dies when its visit ends.
type Run struct {
	Bytes    listpack.View // the node's listpack, or a plain node's element
	Start    listpack.Pos  // None in a plain node
	Count    int
	Backward bool
}

// First returns the element at which the run starts.
func (r Run) First() listpack.Entry {
	if r.Start == listpack.None {
		return listpack.Text(r.Bytes)
	}
	return r.Bytes.Get(r.Start)
}

// Each passes the run's elements to yield, and reports whether yield let it finish.
func (r Run) Each(yield func(listpack.Entry) bool) bool {
	if r.Start == listpack.None {
		return yield(r.First())
	}
	return r.Bytes.Walk(r.Start, r.Count, r.Backward, yield)
}

// AppendBulks appends the run's elements to dst as RESP bulk strings.
func (r Run) AppendBulks(dst []byte) []byte {
	switch {
	case r.Start == listpack.None:
		return r.First().AppendBulk(dst)
	case r.Backward:
		return r.Bytes.AppendBulksBackward(dst, r.Start, r.Count, 0)
	default:
		return r.Bytes.AppendBulks(dst, r.Start, r.Count, 0)
	}
}

// All yields the elements from first to last. Each dies when the next is asked
// for, and the list must not change meanwhile.
func (q Quicklist) All() iter.Seq[listpack.Entry] { return q.elements(0, false) }

// Backward is [Quicklist.All] from last to first.
func (q Quicklist) Backward() iter.Seq[listpack.Entry] { return q.elements(q.h.count-1, true) }

func (q Quicklist) elements(index int, backward bool) iter.Seq[listpack.Entry] {
	return func(yield func(listpack.Entry) bool) {
		q.EachRun(index, q.h.count, backward, func(r Run) bool { return r.Each(yield) })
	}
}

// EachRun visits count elements, which must exist, a node at a time. It starts
// at an index and goes towards the back or, if backward, the front, for as long
// as visit returns true.
func (q Quicklist) EachRun(index, count int, backward bool, visit func(Run) bool) {
	if count == 0 {
		return
	}
	for n, at := q.locate(index); ; {
		run := Run{Bytes: q.open(n), Count: min(n.len()-at, count), Backward: backward}
		if backward {
			run.Count = min(at+1, count)
		}
		if !n.plain {
			run.Start = n.seek(run.Bytes, at)
		}
		more := visit(run)
		q.close(n, run.Bytes)
		if count -= run.Count; count == 0 || !more {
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
