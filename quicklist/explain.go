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
	for i, p := 0, q.h.head; i < to; i, p = i+1, nodeAt(p).next {
		if i >= from {
			out.Children = append(out.Children, q.explainNode(nodeAt(p), i))
		}
	}
	return out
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
	switch {
	case n.compressed != 0:
		out.AddFact("compressed", n.compressed)
		out.AddField(0, n.data.Bytes(n.blockSize()), "data", "s2 block")
	case n.plain:
		out.AddField(0, q.open(n), "data", explain.Text(q.open(n)))
	default:
		out.Children = append(out.Children, q.open(n).Explain(explain.Page{Count: entriesShown}))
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
