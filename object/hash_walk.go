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

// Scan visits about count fields from cursor on, and returns the next cursor, or
// 0 at the end. A listpack is visited whole.
func (h Hash) Scan(cursor uint64, count int, visit func(Field)) uint64 {
	if !h.isPacked() {
		return scanNodes(h.table(), cursor, count, func(node zmalloc.Ptr) { visit(fieldNode(node).field()) })
	}
	for f := range h.All() {
		visit(f)
	}
	return 0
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
