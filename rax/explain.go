package rax

import (
	"fmt"

	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Explain describes a page of the nodes, each before its children. The "depth"
// and "via" facts give the shape of the tree.
func (t Tree) Explain(page explain.Page) explain.View {
	from, to, next := page.Bounds(t.h.nodes)
	v := explain.View{Kind: "rax", Next: next}
	v.AddFact("keys", t.Len())
	v.AddFact("nodes", t.Nodes())
	i := 0
	for n := range t.preorder() {
		if i == to {
			break
		}
		if i++; i > from {
			v.Children = append(v.Children, n.explain())
		}
	}
	return v
}

// ValuesByRank returns the values of the keys from rank from up to rank to. Nodes
// keep no counts, so it passes over every node before them.
func (t Tree) ValuesByRank(from, to int) []zmalloc.Ptr {
	if from < 0 || from >= min(to, t.Len()) {
		return nil
	}
	var values []zmalloc.Ptr
	rank := 0
	for stack := []node{t.h.root}; len(stack) > 0 && rank < to; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.hasValue() {
			if rank++; rank > from {
				values = append(values, n.value())
			}
		}
		for i := n.childCount() - 1; i >= 0; i-- {
			stack = append(stack, n.child(i))
		}
	}
	return values
}

// explain leaves out the bytes of links and values, which differ on every run.
func (n placed) explain() explain.View {
	v := explain.View{Kind: n.shape()}
	v.AddFact("depth", n.depth)
	if n.depth > 0 {
		v.AddFact("via", explain.Text(n.edge))
	}
	v.AddFact("key", n.hasValue())
	v.AddFact("bytes", n.size())
	v.AddField(0, n.ptr().Bytes(nodeHeaderSize), "header", fmt.Sprintf("%d labels", n.labelCount()))
	if !n.isLeaf() {
		v.AddField(nodeHeaderSize, n.labels(), "labels", explain.Text(n.labels()))
	}
	return v
}

func (n node) shape() string {
	switch {
	case n.isLeaf():
		return "leaf"
	case n.isPath():
		return "path"
	}
	return "branch"
}

// Trace describes the search for key, with a child for each node visited.
func (t Tree) Trace(key []byte) explain.View {
	v := explain.View{Kind: "search", Label: explain.Text(key)}
	_, found := t.Find(key)
	v.AddFact("found", found)
	for n := (placed{node: t.h.root}); n.node != 0; {
		step := n.explain()
		step.AddFact("wanted", explain.Text(key))
		v.Children = append(v.Children, step)
		i := n.follow(key)
		if i < 0 {
			break
		}
		n = placed{n.child(i), n.depth + 1, n.node.edge(i)}
		key = key[len(n.edge):]
	}
	return v
}

// Footprint accounts for the nodes, estimating from the first samples of them,
// or reading all if samples is 0. Labels count as payload.
func (t Tree) Footprint(samples int) explain.Memory {
	var m explain.Memory
	seen := 0
	for n := range t.preorder() {
		m = m.Plus(explain.Block(n.size(), n.labelCount()))
		if seen++; seen == samples {
			break
		}
	}
	return m.Scaled(seen, t.h.nodes)
}
