package ziplist

import (
	"encoding/binary"
	"math"

	"goredis/zmalloc"
)

// A Ziplist is a handle on a ziplist that fills one heap block. It reads as its
// [View]. A change may move the block, so an owner that keeps [Ziplist.Ptr]
// stores it again afterwards. An entry passed to a change must not point into
// the ziplist being changed.
type Ziplist struct {
	View
	heap *zmalloc.Heap
	ptr  zmalloc.Ptr
}

// New returns a ziplist holding entries.
func New(heap *zmalloc.Heap, entries ...Entry) Ziplist {
	z := copyOf(heap, View{0: emptySize, tailAt: headerSize, headerSize: tagEnd})
	for _, e := range entries {
		z.Insert(z.End(), e)
	}
	return z
}

// At returns a handle on the ziplist at p.
func At(heap *zmalloc.Heap, p zmalloc.Ptr) Ziplist {
	return Ziplist{p.Bytes(int(p.U32(0))), heap, p}
}

// Adopt validates foreign bytes and copies them to the heap.
func Adopt(heap *zmalloc.Heap, foreign []byte) (Ziplist, error) {
	if err := View(foreign).Validate(); err != nil {
		return Ziplist{}, err
	}
	return copyOf(heap, foreign), nil
}

func copyOf(heap *zmalloc.Heap, v View) Ziplist {
	z := Ziplist{heap: heap, ptr: heap.Alloc(len(v))}
	z.View = append(z.ptr.Bytes(len(v))[:0], v...)
	return z
}

// Ptr returns the block's address.
func (z Ziplist) Ptr() zmalloc.Ptr { return z.ptr }

// Clone returns an independent copy.
func (z Ziplist) Clone() Ziplist { return copyOf(z.heap, z.View) }

// Free releases the block.
func (z Ziplist) Free() { z.heap.Free(z.ptr, len(z.View)) }

// Insert adds e before the entry at p, or at the end if p is [View.End].
func (z *Ziplist) Insert(p Pos, e Entry) Cascade {
	before, last := z.sizeBefore(p), p == z.End()
	head := appendEncoding(appendPrevlen(make([]byte, 0, maxHeadSize), before, widthFor(before)), e)
	size := len(head) + len(e.Str())
	hole := z.splice(p, p, size)
	copy(hole[copy(hole, head):], e.Str())
	z.setCount(z.storedCount() + 1)
	if last {
		z.setTail(p)
		return Cascade{}
	}
	z.setTail(z.storedTail() + Pos(size))
	// Redis never lets an insertion shrink the block.
	return z.relink(p+Pos(size), size, size >= widening)
}

// Delete removes up to n entries, starting at p.
func (z *Ziplist) Delete(p Pos, n int) Cascade {
	to, removed := z.advance(p, n)
	if removed == 0 {
		return Cascade{}
	}
	before, count := z.sizeBefore(p), z.Len()
	z.splice(p, to, 0)
	z.setCount(count - removed)
	if p == z.End() {
		z.setTail(p - Pos(before))
		return Cascade{}
	}
	z.setTail(z.storedTail() - (to - p))
	return z.relink(p, before, true)
}

// Replace overwrites the entry at p: in place if e has the same size, and
// otherwise by a deletion and an insertion, either of which can cascade.
func (z *Ziplist) Replace(p Pos, e Entry) Cascade {
	old, head := z.layout(p), appendEncoding(make([]byte, 0, maxHeadSize), e)
	if body := z.View[old.encoding:old.end]; len(body) == len(head)+len(e.Str()) {
		copy(body[copy(body, head):], e.Str())
		return Cascade{}
	}
	deletion := z.Delete(p, 1)
	insertion := z.Insert(p, e)
	if deletion.Count > insertion.Count {
		return Cascade{z.Next(p), deletion.Count}
	}
	return insertion
}

// Merge appends all the entries of another ziplist.
func (z *Ziplist) Merge(other View) Cascade {
	if other.First() == None {
		return Cascade{}
	}
	seam, before, run := z.End(), z.sizeBefore(z.End()), other[headerSize:other.End()]
	copy(z.splice(seam, seam, len(run)), run)
	z.setCount(z.storedCount() + other.storedCount())
	z.setTail(seam + other.storedTail() - headerSize)
	return z.relink(seam, before, false)
}

// splice turns the bytes between from and to into a hole of the given size, for
// the caller to fill. It leaves the tail and count fields to the caller too.
func (z *Ziplist) splice(from, to Pos, size int) (hole []byte) {
	oldSize, holeEnd := len(z.View), from+Pos(size)
	newSize := oldSize + int(holeEnd-to)
	z.resize(max(oldSize, newSize))
	copy(z.View[holeEnd:], z.View[to:oldSize])
	z.resize(newSize)
	return z.View[from:holeEnd]
}

func (z *Ziplist) resize(size int) {
	if size > math.MaxUint32 {
		panic("ziplist: grown past 4 GB")
	}
	z.ptr = z.heap.Realloc(z.ptr, len(z.View), size)
	z.View = z.ptr.Bytes(size)
	binary.LittleEndian.PutUint32(z.View, uint32(size))
}

func (z *Ziplist) setTail(p Pos) {
	binary.LittleEndian.PutUint32(z.View[tailAt:], uint32(p))
}

func (z *Ziplist) setCount(n int) {
	binary.LittleEndian.PutUint16(z.View[countAt:], uint16(min(n, unknownCount)))
}
