package object

import (
	"errors"
	"fmt"

	"goredis/internal/explain"
	"goredis/zmalloc"
)

func hashKind() kind {
	return kind{
		freeSome:     func(o Object, budget int) bool { return Hash{o}.freeSome(budget) },
		clone:        func(o Object) Object { return Hash{o}.clone() },
		relocateSome: func(o Object, cursor uint64, budget int) uint64 { return Hash{o}.relocateSome(cursor, budget) },
		validate:     func(o Object) error { return Hash{o}.validate() },
		explain:      func(o Object, page explain.Page) explain.View { return Hash{o}.explain(page) },
		footprint:    func(o Object, samples int) explain.Memory { return Hash{o}.footprint(samples) },
	}
}

func (h Hash) freeSome(budget int) bool {
	heap := h.env.Heap
	if h.isPacked() {
		h.packed().Free()
	} else if !h.table().FreeSome(budget, func(node zmalloc.Ptr) { heap.Free(fieldNode(node).block()) }) {
		return false
	}
	if h.tag() == tagHashDictEx {
		h.timed().queue.Free(heap)
		heap.Free(h.body(), zmalloc.SizeOf[timedTable]())
	}
	if h.IsTimed() {
		h.env.timedHashes--
	}
	return true
}

func (h Hash) clone() Object {
	if !h.isPacked() {
		return h.copyToTable(h.Len()).Object
	}
	if h.IsTimed() {
		h.env.timedHashes++
	}
	return newObject(h.env, h.tag(), h.packed().Clone().Ptr())
}

func (h Hash) relocateSome(cursor uint64, budget int) uint64 {
	if h.isPacked() {
		lp := h.packed()
		lp.Relocate()
		h.setBody(lp.Ptr())
		return 0
	}
	heap, table := h.env.Heap, h.table()
	if cursor == 0 && h.IsTimed() {
		h.setBody(heap.Relocate(h.body(), zmalloc.SizeOf[timedTable]()))
		h.timed().queue.Relocate(heap)
	}
	cursor = table.RelocateNodes(cursor, budget, func(node zmalloc.Ptr) zmalloc.Ptr {
		start, size := fieldNode(node).block()
		moved := heap.Relocate(start, size)
		if start != node {
			h.timed().queue.Moved(moved)
		}
		return moved + (node - start)
	})
	if h.IsTimed() {
		h.timed().dict = table.Ptr()
	} else {
		h.setBody(table.Ptr())
	}
	return cursor
}

func (h Hash) validate() error {
	if lp := h.Listpack(); lp != nil {
		err := errors.Join(lp.Validate(), h.env.checkGroups(lp, h.width()))
		if err == nil && h.IsTimed() {
			err = checkDeadlineOrder(lp)
		}
		return err
	}
	timed, queued, err := 0, 0, h.table().Validate()
	for f := range h.All() {
		if f.Deadline != NoFieldDeadline {
			timed++
		}
	}
	if h.IsTimed() {
		queued, err = h.timed().queue.Len(), errors.Join(err, h.timed().queue.Validate())
	}
	if timed != queued {
		return fmt.Errorf("%d fields have deadlines, but %d are queued", timed, queued)
	}
	return err
}

func (h Hash) explain(page explain.Page) explain.View {
	if h.isPacked() {
		view := h.packed().Explain(page)
		view.AddFact("entries-per-field", h.width())
		return view
	}
	view := h.table().Explain(page, func(node zmalloc.Ptr, view *explain.View) {
		value, at := fieldNode(node).content()
		view.AddFact("value", explain.Text(value))
		if at != NoFieldDeadline {
			view.AddFact("deadline", at)
		}
	})
	if h.IsTimed() {
		view.AddFact("deadlines", h.timed().queue.Len())
	}
	return view
}

func (h Hash) footprint(samples int) explain.Memory {
	if h.isPacked() {
		return h.packed().Footprint(samples)
	}
	memory := h.table().Footprint(samples, func(node zmalloc.Ptr) explain.Memory {
		f := fieldNode(node).field()
		_, size := fieldNode(node).block()
		return explain.Block(size, len(f.Name)+len(f.Value))
	})
	if h.IsTimed() {
		memory = memory.Plus(explain.Block(zmalloc.SizeOf[timedTable](), 0))
		if size := h.timed().queue.Size(); size > 0 {
			memory = memory.Plus(explain.Block(size, 0))
		}
	}
	return memory
}
