package sds

import (
	"math"

	"goredis/zmalloc"
)

const maxPreallocation = 1 << 20

// String is a handle on a dynamic string. A change may move the string, so
// whoever stores [String.Ptr] stores it again afterwards.
type String struct {
	heap *zmalloc.Heap
	data zmalloc.Ptr
}

// New returns a copy of b (sdsnewlen).
func New(heap *zmalloc.Heap, b []byte) String {
	s := NewUnfilled(heap, len(b))
	copy(s.Bytes(), b)
	return s
}

// NewUnfilled returns a string of n arbitrary bytes for the caller to write.
func NewUnfilled(heap *zmalloc.Heap, n int) String {
	width, capacity := fit(n)
	return frame(heap, heap.Alloc(headerSize(width)+capacity), width, n, capacity)
}

// At returns a handle on the string at p.
func At(heap *zmalloc.Heap, p zmalloc.Ptr) String { return String{heap, p} }

func frame(heap *zmalloc.Heap, block zmalloc.Ptr, width, length, capacity int) String {
	s := String{heap, block.Add(headerSize(width))}
	s.data.SetU8(-1, uint8(width))
	s.setNumber(capacityField, capacity)
	s.setNumber(lengthField, length)
	return s
}

// fit returns the header's width for n bytes, and the capacity once the size
// class's rounding is put to use.
func fit(n int) (width, capacity int) {
	width, limit := 8, math.MaxInt
	switch {
	case n <= math.MaxUint8:
		width, limit = 1, math.MaxUint8
	case n <= math.MaxUint16:
		width, limit = 2, math.MaxUint16
	case n <= math.MaxUint32:
		width, limit = 4, math.MaxUint32
	}
	usable := zmalloc.UsableSize(headerSize(width)+n) - headerSize(width)
	return width, min(usable, limit, n+maxPreallocation)
}

func headerSize(width int) int { return 2*width + 1 }

// The header's numbers, counted leftwards from the width byte.
const (
	capacityField = 1
	lengthField   = 2
)

func (s String) width() int { return int(s.data.U8(-1)) }

func (s String) number(field int) int {
	switch s.width() {
	case 1:
		return int(s.data.U8(-1 - field))
	case 2:
		return int(s.data.U16(-1 - 2*field))
	case 4:
		return int(s.data.U32(-1 - 4*field))
	}
	return int(s.data.U64(-1 - 8*field))
}

func (s String) setNumber(field, n int) {
	switch s.width() {
	case 1:
		s.data.SetU8(-1-field, uint8(n))
	case 2:
		s.data.SetU16(-1-2*field, uint16(n))
	case 4:
		s.data.SetU32(-1-4*field, uint32(n))
	default:
		s.data.SetU64(-1-8*field, uint64(n))
	}
}

func (s String) block() (p zmalloc.Ptr, size int) {
	header := headerSize(s.width())
	return s.data.Add(-header), header + s.Cap()
}

// Ptr returns the string's address.
func (s String) Ptr() zmalloc.Ptr { return s.data }

// Len returns the number of bytes in the string.
func (s String) Len() int { return s.number(lengthField) }

// Cap returns the length that the string can reach without moving.
func (s String) Cap() int { return s.number(capacityField) }

// Bytes returns the string itself, which may be written. The slice dies when
// the string grows, moves or is freed.
func (s String) Bytes() []byte { return s.data.Bytes(s.Len()) }

// Free releases the string.
func (s String) Free() { s.heap.Free(s.block()) }

// Append adds b, which must not be part of the string (sdscatlen).
func (s *String) Append(b []byte) {
	length := s.Len()
	s.reserve(length+len(b), false)
	s.setNumber(lengthField, length+len(b))
	copy(s.Bytes()[length:], b)
}

// Extend pads the string with zero bytes to at least n (sdsgrowzero).
// Padding of many megabytes is not touched, so it costs neither time nor memory.
func (s *String) Extend(n int) {
	length := s.Len()
	if n <= length {
		return
	}
	clear(s.data.Bytes(min(n, s.Cap()))[length:])
	s.reserve(n, true)
	s.setNumber(lengthField, n)
}

// Truncate shortens the string to n bytes, keeping its room.
func (s String) Truncate(n int) { s.setNumber(lengthField, min(n, s.Len())) }

// Overwrite replaces the contents if b would need a block of just this size,
// and reports whether it did.
func (s String) Overwrite(b []byte) bool {
	if width, capacity := fit(len(b)); width != s.width() || capacity != s.Cap() {
		return false
	}
	s.setNumber(lengthField, len(b))
	copy(s.data.Bytes(len(b)), b)
	return true
}

// reserve makes room for n bytes (sdsMakeRoomFor).
func (s *String) reserve(n int, zeroed bool) {
	if n <= s.Cap() {
		return
	}
	old := *s
	length := old.Len()
	width, capacity := fit(n + min(n, maxPreallocation))
	resize := s.heap.Realloc
	if zeroed {
		resize = s.heap.ReallocZeroed
	}
	if width == old.width() {
		block, size := old.block()
		*s = frame(s.heap, resize(block, size, headerSize(width)+capacity), width, length, capacity)
		return
	}
	*s = frame(s.heap, resize(0, 0, headerSize(width)+capacity), width, length, capacity)
	copy(s.Bytes(), old.Bytes())
	old.Free()
}

// Relocate moves the string if that helps to defragment the heap.
func (s *String) Relocate() {
	block, size := s.block()
	s.data += s.heap.Relocate(block, size) - block
}
