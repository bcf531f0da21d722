package listpack

import "goredis/zmalloc"

// A Listpack is a handle on a listpack that fills one heap block. It reads as
// its [View]. A change may move the block, so an owner that keeps
// [Listpack.Ptr] stores it again afterwards. Entries and views passed to a
// change must not point into the listpack being changed.
type Listpack struct {
	View
	heap *zmalloc.Heap
	ptr  zmalloc.Ptr
}

// New returns a listpack holding entries.
func New(heap *zmalloc.Heap, entries ...Entry) Listpack {
	lp := allocate(heap, EmptySize+sizeOf(entries), len(entries))
	putAll(lp.View[HeaderSize:], entries)
	return lp
}

// At returns a handle on the listpack at p.
func At(heap *zmalloc.Heap, p zmalloc.Ptr) Listpack {
	return Listpack{ViewAt(p), heap, p}
}

// Copy returns a new listpack with the bytes of v, which this package wrote.
// [Adopt] is for bytes from anywhere else.
func Copy(heap *zmalloc.Heap, v View) Listpack {
	p := heap.Alloc(len(v))
	copy(p.Bytes(len(v)), v)
	return At(heap, p)
}

// allocate returns a listpack whose entries are still to be written.
func allocate(heap *zmalloc.Heap, size, count int) Listpack {
	checkSize(size)
	p := heap.Alloc(size)
	return Listpack{Frame(p.Bytes(size), count), heap, p}
}

func checkSize(size int) {
	if size > MaxSize {
		panic("listpack: grown past 4 GB")
	}
}

func sizeOf(entries []Entry) (size int) {
	for _, e := range entries {
		size += e.Size()
	}
	return size
}

func putAll(dst []byte, entries []Entry) {
	for _, e := range entries {
		dst = dst[e.Put(dst):]
	}
}

// Ptr returns the block's address.
func (lp Listpack) Ptr() zmalloc.Ptr { return lp.ptr }

// Clone returns an independent copy.
func (lp Listpack) Clone() Listpack { return Copy(lp.heap, lp.View) }

// Free releases the block.
func (lp Listpack) Free() { lp.heap.Free(lp.ptr, len(lp.View)) }

// Relocate lets the heap move the block to a fuller slab.
func (lp *Listpack) Relocate() {
	*lp = At(lp.heap, lp.heap.Relocate(lp.ptr, len(lp.View)))
}

// Append adds entries at the end, resizing once.
func (lp *Listpack) Append(entries ...Entry) { lp.Insert(lp.End(), entries...) }

// AppendTexts is Append for the [Text] of each argument.
func (lp *Listpack) AppendTexts(texts ...[]byte) {
	var batch [32]Entry
	for len(texts) > 0 {
		n := min(len(texts), len(batch))
		for i, text := range texts[:n] {
			batch[i] = Text(text)
		}
		lp.Append(batch[:n]...)
		texts = texts[n:]
	}
}

// Insert adds entries before the one at p, or at the end if p is [View.End].
func (lp *Listpack) Insert(p Pos, entries ...Entry) {
	putAll(lp.splice(p, p, sizeOf(entries), lp.countAfter(len(entries))), entries)
}

// Replace overwrites the entry at p. Nothing moves if the size stays the same.
func (lp *Listpack) Replace(p Pos, e Entry) {
	e.Put(lp.splice(p, lp.After(p), e.Size(), lp.storedCount()))
}

// Splice replaces up to n entries, starting at p, with the given ones.
func (lp *Listpack) Splice(p Pos, n int, entries ...Entry) {
	to, removed := lp.advance(p, n)
	putAll(lp.splice(p, to, sizeOf(entries), lp.countAfter(len(entries)-removed)), entries)
}

// Delete removes up to n entries starting at p. It returns the position of the
// entry that followed them, or None.
func (lp *Listpack) Delete(p Pos, n int) Pos {
	lp.Splice(p, n)
	return lp.orNone(p)
}

// DeleteFunc removes, in one pass, each group of width entries for which drop
// returns true, and returns how many groups went. drop gets the position of a
// group's first entry, and may read that group and those after it.
func (lp *Listpack) DeleteFunc(width int, drop func(Pos) bool) int {
	kept, dropped, count := Pos(HeaderSize), 0, lp.Len()
	for p := kept; p < lp.End(); {
		next, _ := lp.advance(p, width)
		switch {
		case drop(p):
			dropped++
		case dropped == 0:
			kept = next
		default:
			kept += Pos(copy(lp.View[kept:], lp.View[p:next]))
		}
		p = next
	}
	lp.splice(kept, lp.End(), 0, count-dropped*width)
	return dropped
}

// Merge appends all the entries of other.
func (lp *Listpack) Merge(other View) {
	run := other[HeaderSize:other.End()]
	copy(lp.splice(lp.End(), lp.End(), len(run), lp.countAfter(other.Len())), run)
}

// Split moves the entries from p onwards into a new listpack.
func (lp *Listpack) Split(p Pos) Listpack {
	run, count := lp.View[p:lp.End()], lp.CountBetween(p, lp.End())
	right := allocate(lp.heap, EmptySize+len(run), count)
	copy(right.View[HeaderSize:], run)
	lp.splice(p, lp.End(), 0, lp.countAfter(-count))
	return right
}

// splice turns the bytes between from and to into a hole of the given size,
// for the caller to fill, and stores the new count.
func (lp *Listpack) splice(from, to Pos, hole, count int) []byte {
	oldSize := len(lp.View)
	holeEnd := from + Pos(hole)
	newSize := oldSize + int(holeEnd-to)
	switch {
	case newSize > oldSize:
		checkSize(newSize)
		lp.resize(newSize)
		copy(lp.View[holeEnd:], lp.View[to:oldSize])
	case newSize < oldSize:
		copy(lp.View[holeEnd:], lp.View[to:])
		lp.resize(newSize)
	}
	lp.putHeader(count)
	return lp.View[from:holeEnd]
}

func (lp *Listpack) resize(size int) {
	lp.ptr = lp.heap.Realloc(lp.ptr, len(lp.View), size)
	lp.View = lp.ptr.Bytes(size)
}
