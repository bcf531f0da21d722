package quicklist

import (
	"errors"
	"fmt"
	"strconv"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/zmalloc"
)

// entriesShown is how many of each node's entries an explanation includes.
const entriesShown = 4

// Explain describes the list and a page of its nodes, each with its first entries.
func (q Quicklist) Explain(page explain.Page) explain.View {
	from, to, next := page.Bounds(q.h.nodes)
	out := explain.View{Kind: "quicklist", Next: next}
	out.AddFact("elements", q.h.count)
	out.AddFact("nodes", q.h.nodes)
	out.AddFact("fill", q.h.Fill)
	out.AddFact("compress-depth", q.h.CompressDepth)
	for i, n := from, q.nthNode(from); i < to; i, n = i+1, nodeAt(n.next) {
		node := q.explainNode(n, i)
		if n.compressed == 0 && !n.plain {
			node.Children = []explain.View{q.open(n).Explain(explain.Page{Count: entriesShown})}
		}
		out.Children = append(out.Children, node)
	}
	return out
}

// ExplainNode describes one node and a page of its entries, which it unpacks
// into a copy if the node is compressed.
func (q Quicklist) ExplainNode(number int, page explain.Page) (view explain.View, found bool) {
	n := q.nthNode(number)
	if n == nil {
		return view, false
	}
	view = q.explainNode(n, number)
	if !n.plain {
		content := q.open(n)
		defer q.close(n, content)
		view.Children = []explain.View{content.Explain(page)}
		view.Next, view.Children[0].Next = view.Children[0].Next, 0
	}
	return view, true
}

// Fill returns the bound on this list's nodes.
func (q Quicklist) Fill() Fill { return q.h.Fill }

// nthNode walks from the nearer end. Unlike locate, it builds no directory.
func (q Quicklist) nthNode(number int) *node {
	if number < 0 || number >= q.h.nodes {
		return nil
	}
	n := nodeAt(q.h.head)
	if number <= q.h.nodes/2 {
		for range number {
			n = nodeAt(n.next)
		}
		return n
	}
	n = nodeAt(q.h.tail)
	for range q.h.nodes - 1 - number {
		n = nodeAt(n.prev)
	}
	return n
}

func (q Quicklist) explainNode(n *node, number int) explain.View {
	out := explain.View{Kind: "node", Label: strconv.Itoa(number)}
	container := "packed"
	if n.plain {
		container = "plain"
	}
	out.AddFact("container", container)
	out.AddFact("elements", n.count)
	out.AddFact("bytes", n.size)
	if !n.plain {
		full := 100 * n.size / q.h.Fill.MaxBytes()
		if q.h.Fill >= 0 {
			full = max(full, 100*n.len()/max(int(q.h.Fill), 1))
		}
		out.AddFact("percent-full", full)
	}
	switch {
	case n.compressed != 0:
		out.AddFact("compressed", n.compressed)
		out.AddField(0, n.data.Bytes(n.blockSize()), "data", "MinLZ block")
	case n.plain:
		out.AddField(0, q.open(n), "data", explain.Text(q.open(n)))
	}
	return out
}

// Footprint accounts for the list's memory. It measures both end nodes and the
// first samples of the others, or all of them if samples is 0.
func (q Quicklist) Footprint(samples int) explain.Memory {
	total := explain.Block(zmalloc.SizeOf[header](), 0)
	if q.h.directory != 0 {
		total = total.Plus(explain.Block(q.directorySize(), 0))
	}
	if q.h.nodes == 0 {
		return total
	}
	total = total.Plus(q.nodeFootprint(nodeAt(q.h.head), samples))
	if q.h.nodes == 1 {
		return total
	}
	var inner explain.Memory
	seen := 0
	for p := nodeAt(q.h.head).next; p != q.h.tail && (samples <= 0 || seen < samples); p = nodeAt(p).next {
		inner = inner.Plus(q.nodeFootprint(nodeAt(p), samples))
		seen++
	}
	return total.Plus(inner.Scaled(seen, q.h.nodes-2)).Plus(q.nodeFootprint(nodeAt(q.h.tail), samples))
}

func (q Quicklist) nodeFootprint(n *node, samples int) explain.Memory {
	record := explain.Block(nodeSize, 0)
	if n.holdsDeque() {
		return record.Plus(listpack.DequeAt(q.heap, n.data).Footprint(samples))
	}
	return record.Plus(explain.Block(n.blockSize(), n.blockSize()))
}

// Validate checks every invariant in the package's description.
func (q Quicklist) Validate() error {
	var prev zmalloc.Ptr
	nodes, count := 0, 0
	for p := q.h.head; p != 0; prev, p = p, nodeAt(p).next {
		n := nodeAt(p)
		if n.prev != prev || nodes == q.h.nodes {
			return fmt.Errorf("quicklist: node %d is wrongly linked", nodes)
		}
		if err := q.validateNode(n); err != nil {
			return fmt.Errorf("quicklist: node %d: %w", nodes, err)
		}
		if q.h.directory != 0 && nodes > 0 && q.signposts()[nodes] != (signpost{count - nodeAt(q.h.head).len(), p}) {
			return fmt.Errorf("quicklist: the directory misplaces node %d", nodes)
		}
		nodes, count = nodes+1, count+n.len()
	}
	if prev != q.h.tail || nodes != q.h.nodes || count != q.h.count {
		return fmt.Errorf("quicklist: the header does not describe %d elements in %d nodes", count, nodes)
	}
	return nil
}

func (q Quicklist) validateNode(n *node) error {
	if n.compressed != 0 && (q.h.CompressDepth == 0 || !q.isInterior(n)) {
		return errors.New("compressed though near an end")
	}
	v := q.open(n)
	defer q.close(n, v)
	count := 1
	if !n.plain {
		if err := v.Validate(); err != nil {
			return err
		}
		count = v.Len()
	}
	if count == 0 || count != n.len() {
		return fmt.Errorf("holds %d elements and counts %d", count, n.count)
	}
	if n.width != 0 {
		for _, e := range v.All() {
			if e.Size() != int(n.width) {
				return fmt.Errorf("holds an entry of %d bytes among those of %d", e.Size(), n.width)
			}
		}
	}
	if n.seeks == seeksToMark {
		for i, mark := range n.marks {
			if listpack.Pos(mark) != v.Seek((i+1)*(count/(markCount+1))) {
				return fmt.Errorf("mark %d is stale", i)
			}
		}
	}
	return nil
}
