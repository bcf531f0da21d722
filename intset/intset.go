package intset

import (
	"iter"

	"goredis/zmalloc"
)

const (
	// HeaderSize is the length of the width and count fields.
	HeaderSize = 8
	// MaxLen is where owners convert an intset, whatever their threshold says.
	MaxLen = 1 << 30

	countOffset = 4
)

// An Intset is a handle on an intset that fills one heap block. A change may
// move the block, so an owner that keeps [Intset.Ptr] stores it again afterwards.
type Intset struct {
	heap *zmalloc.Heap
	ptr  zmalloc.Ptr
}

// New returns an intset of the given members, which must strictly increase.
func New(heap *zmalloc.Heap, sorted ...int64) Intset {
	width := widthFor(0)
	if len(sorted) > 0 {
		width = max(widthFor(sorted[0]), widthFor(sorted[len(sorted)-1]))
	}
	s := Intset{heap, heap.Alloc(HeaderSize + width*len(sorted))}
	s.putHeader(width, len(sorted))
	for i, v := range sorted {
		s.store(i, width, v)
	}
	return s
}

// At returns a handle on the intset at p.
func At(heap *zmalloc.Heap, p zmalloc.Ptr) Intset { return Intset{heap, p} }

// Ptr returns the block's address.
func (s Intset) Ptr() zmalloc.Ptr { return s.ptr }

// Len returns the number of members.
func (s Intset) Len() int { return int(s.ptr.U32(countOffset)) }

// Width returns the bytes that each member takes. Redis calls it the encoding.
func (s Intset) Width() int { return int(s.ptr.U32(0)) }

// Size returns the intset's length in bytes.
func (s Intset) Size() int { return HeaderSize + s.Width()*s.Len() }

// Bytes returns the encoded intset, which dies when the intset changes.
func (s Intset) Bytes() []byte { return s.ptr.Bytes(s.Size()) }

// Clone returns an independent copy.
func (s Intset) Clone() Intset { return copyOf(s.heap, s.Bytes()) }

func copyOf(heap *zmalloc.Heap, encoded []byte) Intset {
	p := heap.Alloc(len(encoded))
	copy(p.Bytes(len(encoded)), encoded)
	return Intset{heap, p}
}

// Free releases the block.
func (s Intset) Free() { s.heap.Free(s.ptr, s.Size()) }

// Relocate lets the heap move the block to a fuller slab.
func (s *Intset) Relocate() { s.ptr = s.heap.Relocate(s.ptr, s.Size()) }

// Get returns the member with the given rank. It panics if there is none.
func (s Intset) Get(index int) int64 {
	if uint(index) >= uint(s.Len()) {
		panic("intset: index out of range")
	}
	return s.load(index, s.Width())
}

// All yields the members from least to greatest.
func (s Intset) All() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for i, width := 0, s.Width(); i < s.Len() && yield(s.load(i, width)); {
			i++
		}
	}
}

// Backward yields the members from greatest to least.
func (s Intset) Backward() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for i, width := s.Len()-1, s.Width(); i >= 0 && yield(s.load(i, width)); {
			i--
		}
	}
}

// Add inserts v and reports whether it is new.
func (s *Intset) Add(v int64) bool {
	index, found := s.Search(v)
	if found {
		return false
	}
	count, oldWidth := s.Len(), s.Width()
	width := max(oldWidth, widthFor(v))
	s.resize(width, count+1)
	if width > oldWidth {
		// From the back, so that no member is overwritten before it is read.
		for i := count - 1; i >= 0; i-- {
			s.store(i, width, s.load(i, oldWidth))
		}
	}
	tail := s.Bytes()[HeaderSize+index*width:]
	copy(tail[width:], tail)
	s.store(index, width, v)
	return true
}

// Remove deletes v and reports whether it was a member.
func (s *Intset) Remove(v int64) bool {
	index, found := s.Search(v)
	if found {
		width := s.Width()
		tail := s.Bytes()[HeaderSize+index*width:]
		copy(tail, tail[width:])
		s.resize(width, s.Len()-1)
	}
	return found
}

// DeleteFunc removes, in one pass, the members for which drop returns true.
func (s *Intset) DeleteFunc(drop func(int64) bool) {
	kept, width := 0, s.Width()
	for v := range s.All() {
		if !drop(v) {
			s.store(kept, width, v)
			kept++
		}
	}
	s.resize(width, kept)
}

func (s *Intset) resize(width, count int) {
	s.ptr = s.heap.Realloc(s.ptr, s.Size(), HeaderSize+width*count)
	s.putHeader(width, count)
}

func (s Intset) putHeader(width, count int) {
	s.ptr.SetU32(0, uint32(width))
	s.ptr.SetU32(countOffset, uint32(count))
}

func (s Intset) load(index, width int) int64 {
	switch offset := HeaderSize + index*width; width {
	case 2:
		return int64(int16(s.ptr.U16(offset)))
	case 4:
		return int64(int32(s.ptr.U32(offset)))
	default:
		return int64(s.ptr.U64(offset))
	}
}

func (s Intset) store(index, width int, v int64) {
	switch offset := HeaderSize + index*width; width {
	case 2:
		s.ptr.SetU16(offset, uint16(v))
	case 4:
		s.ptr.SetU32(offset, uint32(v))
	default:
		s.ptr.SetU64(offset, uint64(v))
	}
}

func widthFor(v int64) int {
	switch v {
	case int64(int16(v)):
		return 2
	case int64(int32(v)):
		return 4
	default:
		return 8
	}
}
