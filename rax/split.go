package rax

// split returns the nodes that replace the path n when a new key leaves it
// part of the way along. rest is the key from the start of n onwards.
//
// A path claims that every key below it goes on with the same bytes. The new
// key makes that claim false from some point, so the path is cut there. Take
// the tree that holds only "annibale":
//
//	"annibale" --> leaf*
//
// The new key may end inside the path, as "anni" does. Values sit on nodes,
// so a node has to begin at the cut. The second half is that node:
//
//	"anni" --> "bale"* --> leaf*
//
// Or the new key may disagree with the path, as "annientare" does. Then the
// two bytes that differ become a branch. The common bytes stay in front of it
// and each remainder hangs from its label:
//
//	"anni" --> [b e]
//	            |  `--> "ntare" --> leaf*
//	            `--> "ale" --> leaf*
//
// Each of those three paths can be empty, and an empty path is left out.
// "annibali" differs in the last byte, so both labels lead straight to leaves.
// "ciao" differs in the first, so the branch itself takes the old path's place.
//
// That last case has the one subtlety. If the old path held a value, the value
// belongs to the key that ends before the path, so it must go to whichever new
// node comes first: the common part if there is one, otherwise the branch.
//
// Whatever hung below the old path is linked to and not touched, so a split
// costs only the copying of that path's labels.
func (t Tree) split(n node, rest []byte, p payload) node {
	labels, below := n.labels(), n.child(0)
	cut := commonPrefix(labels, rest)
	if cut == len(rest) {
		return t.newPath(labels[:cut], t.newPath(labels[cut:], below, p), n.payload())
	}

	var atBranch payload
	if cut == 0 {
		atBranch = n.payload()
	}
	branch := t.newNode(2, 2, atBranch)
	old, fresh := 0, 1
	if rest[cut] < labels[cut] {
		old, fresh = 1, 0
	}
	branch.labels()[old], branch.labels()[fresh] = labels[cut], rest[cut]
	branch.setChild(old, t.newPath(labels[cut+1:], below, payload{}))
	branch.setChild(fresh, t.newTail(rest[cut+1:], p))
	return t.newPath(labels[:cut], branch, n.payload())
}

// join undoes a split. A removal can leave a path followed by another path
// with no value between them. If the node at s is the first of such a pair,
// the two become one.
func (t Tree) join(s slot) {
	upper := t.load(s)
	if !upper.isPath() {
		return
	}
	lower := upper.child(0)
	if !lower.isPath() || lower.hasValue() {
		return
	}
	joined := t.newNode(upper.labelCount()+lower.labelCount(), 1, upper.payload())
	copy(joined.labels(), upper.labels())
	copy(joined.labels()[upper.labelCount():], lower.labels())
	joined.setChild(0, lower.child(0))
	t.freeNode(lower)
	t.replace(s, joined)
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
