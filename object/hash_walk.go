package object

import (
	"iter"

	"goredis/listpack"
	"goredis/zmalloc"
)

// All yields the fields, due or not. The hash must not change meanwhile.
func (h Hash) All() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		if !h.isPacked() {
			for node := range h.table().All() {
				if !yield(fieldNode(node).field()) {
					return
				}
			}
			return
		}
		for p, end := listpack.Pos(listpack.HeaderSize), h.packed().End(); p < end; {
			var f Field
			if f, p = h.fieldAt(p); !yield(f) {
				return
			}
		}
	}
}

// ScannedHash is one step of a scan. It dies when any set or hash is next used.
type ScannedHash struct {
	hash  Hash
	nodes []zmalloc.Ptr
}

// Scan returns about count fields from cursor on, or all of a listpack, and the
// next cursor, or 0 at the end.
func (h Hash) Scan(cursor uint64, count int) (ScannedHash, uint64) {
	nodes, next := h.scanNodes(cursor, count)
	return ScannedHash{h, nodes}, next
}

// All yields the fields.
func (step ScannedHash) All(yield func(Field) bool) {
	if step.hash.isPacked() {
		step.hash.All()(yield)
	}
	for _, node := range step.nodes {
		if !yield(fieldNode(node).field()) {
			return
		}
	}
}

// Random yields count random fields of a hash that is not empty, repeats allowed.
func (h Hash) Random(count int, yield func(Field) bool) {
	if h.isPacked() {
		h.env.randomPositions(h.Listpack(), h.width(), count, func(p listpack.Pos) bool {
			f, _ := h.fieldAt(p)
			return yield(f)
		})
		return
	}
	for count > 0 && yield(fieldNode(h.table().Random()).field()) {
		count--
	}
}

// Sample visits count distinct random fields, or all of them.
func (h Hash) Sample(count int, visit func(Field)) {
	if h.isPacked() {
		for _, p := range h.env.samplePositions(h.Listpack(), h.width(), count) {
			f, _ := h.fieldAt(p)
			visit(f)
		}
		return
	}
	for _, node := range h.env.sampleNodes(h.table(), count) {
		visit(fieldNode(node).field())
	}
}
