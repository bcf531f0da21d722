package quicklist

import (
	"math"
	"sort"

	"goredis/listpack"
	"goredis/zmalloc"
)

// Reaching an index takes two walks: along the nodes, then inside one. Each has
// a shortcut that is only a cache. A change drops it, and it is built again once
// the walks since then have cost as much as building does. So a list that is only
// pushed and popped never pays, and no mix of commands pays over twice.
const (
	// minDirectoryNodes is the length below which walking is as quick as searching.
	minDirectoryNodes = 8
	// markCount marks divide a node into equal stretches.
	markCount = 10
	// shortWalk is how near to an end of its node an index needs no marks.
	shortWalk = 24
	// seeksToMark long walks, a quarter of the node each, pay for marking it.
	seeksToMark = 4
)

// A signpost is a directory entry. Its start leaves out the first node's
// elements, so that it holds while both ends are pushed and popped.
type signpost struct {
	start int
	node  zmalloc.Ptr
}

func (q Quicklist) signposts() []signpost { return zmalloc.Slice[signpost](q.h.directory, q.h.nodes) }

func (q Quicklist) directorySize() int { return q.h.nodes * zmalloc.SizeOf[signpost]() }

func (q Quicklist) dropDirectory() {
	if q.h.directory != 0 {
		q.heap.Free(q.h.directory, q.directorySize())
	}
	q.h.directory, q.h.walked = 0, 0
}

func (q Quicklist) buildDirectory() {
	q.h.directory = q.heap.Alloc(q.directorySize())
	posts, p := q.signposts(), q.h.head
	start := -nodeAt(p).len()
	for i := range posts {
		posts[i] = signpost{start, p}
		start, p = start+nodeAt(p).len(), nodeAt(p).next
	}
}

// locate returns the node that holds an index, and the index within that node.
func (q Quicklist) locate(index int) (*node, int) {
	if index < 0 || index >= q.h.count {
		panic("quicklist: index out of range")
	}
	head, tail := nodeAt(q.h.head), nodeAt(q.h.tail)
	if index < head.len() {
		return head, index
	}
	if inTail := index - (q.h.count - tail.len()); inTail >= 0 {
		return tail, inTail
	}
	if q.h.directory == 0 {
		if q.h.walked < q.h.nodes || q.h.nodes < minDirectoryNodes {
			return q.walkTo(index)
		}
		q.buildDirectory()
	}
	post := search(q.signposts(), index-head.len())
	return nodeAt(post.node), index - head.len() - post.start
}

// search returns the last signpost that starts at or before index, which is
// neither the first nor the last of them. Nodes are mostly equally full, so it
// first looks around where the index would then be.
func search(posts []signpost, index int) signpost {
	const spread = 2
	last := len(posts) - 1
	guess := 1 + index*(last-1)/posts[last].start
	low, high := max(guess-spread, 1), min(guess+spread, last)
	if posts[low].start > index || posts[high].start <= index {
		low, high = 1, last
	}
	return posts[low+sort.Search(high-low, func(i int) bool { return posts[low+i+1].start > index })]
}

func (q Quicklist) walkTo(index int) (*node, int) {
	if index < q.h.count/2 {
		n := nodeAt(q.h.head)
		for ; index >= n.len(); n = nodeAt(n.next) {
			index -= n.len()
			q.h.walked++
		}
		return n, index
	}
	n := nodeAt(q.h.tail)
	for index -= q.h.count - n.len(); index < 0; index += n.len() {
		n = nodeAt(n.prev)
		q.h.walked++
	}
	return n, index
}

// seek returns the position of an index in v, the node's listpack.
func (n *node) seek(v listpack.View, index int) listpack.Pos {
	if n.width != 0 {
		return listpack.Pos(listpack.HeaderSize + index*int(n.width))
	}
	if min(index, n.len()-index) < shortWalk || n.size > math.MaxUint16 {
		return v.Seek(index)
	}
	stretch := int(n.count / (markCount + 1))
	if n.seeks < seeksToMark {
		if n.seeks++; n.seeks < seeksToMark {
			return v.Seek(index)
		}
		p := v.First()
		for i := range n.marks {
			p = v.Skip(p, stretch)
			n.marks[i] = uint16(p)
		}
	}
	mark := min(max((index+stretch/2)/stretch, 1), markCount)
	from, steps := int(n.marks[mark-1]), index-mark*stretch
	// The walk would wait for one cache line after another, so ask for them all at once.
	reach := steps * n.size / n.len()
	zmalloc.PrefetchRange(zmalloc.AddressOf(&v[from]).Add(min(reach, 0)), max(reach, -reach)+1)
	return v.Skip(listpack.Pos(from), steps)
}
