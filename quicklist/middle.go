package quicklist

import (
	"goredis/listpack"
	"goredis/zmalloc"
)

// Insert adds an element before the one at index, or after it.
//
// If that element's node is full, an insertion at its edge goes to the
// neighbour or into a node of its own. Any other splits the node, and then
// nearby nodes that fit together are merged.
func (q Quicklist) Insert(index int, after bool, text []byte) {
	n, at := q.locate(index)
	if after {
		at++
	}
	switch {
	case q.accepts(n.ptr(), text):
		q.insertInto(n, at, text)
	case at == 0 && q.accepts(n.prev, text):
		q.insertInto(nodeAt(n.prev), nodeAt(n.prev).len(), text)
	case at == 0:
		q.link(n.prev, q.nodeFor(text, 0, 0))
	case at == n.len() && q.accepts(n.next, text):
		q.insertInto(nodeAt(n.next), 0, text)
	case at == n.len():
		q.link(n.ptr(), q.nodeFor(text, 0, 0))
	case q.h.isLarge(text):
		q.split(n, at)
		q.link(n.ptr(), q.plainNode(text))
	case after:
		q.insertInto(q.split(n, at), 0, text)
		q.mergeAround(n)
	default:
		right := q.split(n, at)
		q.insertInto(n, at, text)
		q.mergeAround(right)
	}
}

func (q Quicklist) insertInto(n *node, at int, text []byte) {
	d := q.edit(n)
	p := d.View().End()
	if at < n.len() {
		p = n.seek(d.View(), at)
	}
	d.Insert(p, listpack.Text(text))
	q.commit(n, d, 1)
}

// Replace overwrites the element at index. As in Redis, a packed node takes the
// new element even if it then exceeds the fill.
func (q Quicklist) Replace(index int, text []byte) {
	n, at := q.locate(index)
	switch {
	case n.plain:
		q.Insert(index, true, text)
		q.unlink(n)
		q.settleEnds()
	case q.h.isLarge(text):
		if at+1 < n.len() {
			q.split(n, at+1)
		}
		large := q.plainNode(text)
		q.link(n.ptr(), large)
		if at == 0 {
			q.unlink(n)
			q.settleEnds()
			return
		}
		d := q.edit(n)
		d.DropBack(1)
		q.commit(n, d, -1)
		q.mergeAround(large)
	default:
		d := q.edit(n)
		d.Replace(n.seek(d.View(), at), listpack.Text(text))
		q.commit(n, d, 0)
	}
}

// Remove deletes up to limit elements equal to text, the last ones if backward,
// and returns how many it deleted.
func (q Quicklist) Remove(text []byte, limit int, backward bool) (removed int) {
	want, nodes := listpack.Text(text), q.h.nodes
	for p := q.first(backward); p != 0 && removed < limit; {
		n := nodeAt(p)
		p = n.following(backward)
		switch {
		case q.eachMatch(n, want, backward, func(int) bool { return false }):
			// Without a match, the node is neither reported nor recompressed.
		case n.plain:
			q.unlink(n)
			removed++
		default:
			d := q.edit(n)
			count := d.Remove(want, limit-removed, backward)
			q.commit(n, d, -count)
			if removed += count; n.count == 0 {
				q.unlink(n)
			}
		}
	}
	if q.h.nodes != nodes {
		q.settleEnds()
	}
	return removed
}

// split moves a packed node's elements from an index on into a new node after it.
func (q Quicklist) split(n *node, at int) *node {
	left, count := q.edit(n), n.len()-at
	v := left.View()
	run := v[n.seek(v, at):v.End()]
	right := listpack.NewDeque(q.heap, 0, len(run))
	right.InsertRun(listpack.HeaderSize, run, count)
	left.DropBack(count)
	left.Compact()
	q.commit(n, left, -count)
	added := q.packedNode(right)
	q.link(n.ptr(), added)
	return added
}

// mergeAround tries the two nodes before center, the two after it, and then
// center with each neighbour.
func (q Quicklist) mergeAround(center *node) {
	if center.prev != 0 {
		q.mergeWithNext(nodeAt(center.prev).prev)
	}
	q.mergeWithNext(center.next)
	merged := center.ptr()
	if prev := center.prev; q.mergeWithNext(prev) {
		merged = prev
	}
	q.mergeWithNext(merged)
	q.settleEnds()
}

// mergeWithNext moves the next node's elements into the node at p, if they fit.
func (q Quicklist) mergeWithNext(p zmalloc.Ptr) bool {
	if p == 0 || nodeAt(p).next == 0 {
		return false
	}
	n, next := nodeAt(p), nodeAt(nodeAt(p).next)
	if n.plain || next.plain || !q.h.Fill.Allows(n.size+next.size-listpack.EmptySize, n.len()+next.len()) {
		return false
	}
	d, v := q.edit(n), q.open(next)
	d.InsertRun(d.View().End(), v[listpack.HeaderSize:v.End()], next.len())
	d.Compact()
	q.close(next, v)
	q.commit(n, d, next.len())
	q.unlink(next)
	return true
}
