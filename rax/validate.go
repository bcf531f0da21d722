package rax

import (
	"errors"
	"fmt"
	"iter"
)

// placed is a node with its distance from the root and the labels that lead to
// it from its parent.
type placed struct {
	node
	depth int
	edge  []byte
}

// preorder yields every node before its children. It keeps its own stack, as a
// tree is as deep as its longest key.
func (t Tree) preorder() iter.Seq[placed] {
	return func(yield func(placed) bool) {
		if t.h.root == 0 {
			return
		}
		for stack := []placed{{node: t.h.root}}; len(stack) > 0; {
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(n) {
				return
			}
			for i := n.childCount() - 1; i >= 0; i-- {
				stack = append(stack, placed{n.child(i), n.depth + 1, n.node.edge(i)})
			}
		}
	}
}

// Validate checks the invariants in the package comment, and the counts.
func (t Tree) Validate() error {
	keys, nodes := 0, 0
	for n := range t.preorder() {
		if err := n.validate(); err != nil {
			return err
		}
		nodes++
		if n.hasValue() {
			keys++
		}
	}
	if keys != t.h.keys || nodes != t.h.nodes {
		return fmt.Errorf("rax: %d keys in %d nodes, but the header says %d in %d", keys, nodes, t.h.keys, t.h.nodes)
	}
	return nil
}

func (n node) validate() error {
	switch labels := n.labels(); {
	case n.isLeaf() && !n.hasValue():
		return errors.New("rax: a leaf has no value")
	case n.isPath() && n.child(0).isPath() && !n.child(0).hasValue():
		return errors.New("rax: two paths should be one")
	case !n.isPath():
		for i := 1; i < len(labels); i++ {
			if labels[i-1] >= labels[i] {
				return errors.New("rax: a branch's labels are out of order")
			}
		}
	}
	return nil
}
