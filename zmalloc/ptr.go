package zmalloc

import (
	"math"
	"unsafe"
)

// Ptr is an address in a [Heap]. It fits in 48 bits, and zero is nil.
// Its accessors take a byte offset, which may be negative or unaligned.
type Ptr uint64

// LinkSize is the number of bytes that a stored [Ptr] takes.
const LinkSize = 6

// PtrMask selects the bits of a word that a [Ptr] can use.
const PtrMask = 1<<(8*LinkSize) - 1

func (p Ptr) at(offset int) unsafe.Pointer { return unsafe.Add(nil, int(p)+offset) }

// At views the memory at p as a T, which must hold no Go pointers. A nil p gives
// nil, which it would not through [unsafe.Add]: the compiler takes the result of
// that to be non-nil, and drops comparisons with nil.
func At[T any](p Ptr) *T { return *(**T)(unsafe.Pointer(&p)) }

// Slice views the memory at p as n values of T, which must hold no Go pointers.
func Slice[T any](p Ptr, n int) []T { return unsafe.Slice((*T)(p.at(0)), n) }

// SizeOf returns the size of a T, for allocating one.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// AddressOf is the inverse of [At]. v must point into a heap.
func AddressOf[T any](v *T) Ptr { return Ptr(uintptr(unsafe.Pointer(v))) }

// String views b as a string without copying. It dies when b changes.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// StringBytes views s as bytes without copying. They must not be written.
func StringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Add returns the address n bytes further on.
func (p Ptr) Add(n int) Ptr { return p + Ptr(n) }

// Bytes views the n bytes at p.
func (p Ptr) Bytes(n int) []byte { return (*[1 << 46]byte)(p.at(0))[:n:n] }

// U8 reads a byte.
func (p Ptr) U8(offset int) uint8 { return *(*uint8)(p.at(offset)) }

// U16 reads a little-endian 16-bit number.
func (p Ptr) U16(offset int) uint16 { return *(*uint16)(p.at(offset)) }

// U32 reads a little-endian 32-bit number.
func (p Ptr) U32(offset int) uint32 { return *(*uint32)(p.at(offset)) }

// U64 reads a little-endian 64-bit number.
func (p Ptr) U64(offset int) uint64 { return *(*uint64)(p.at(offset)) }

// F64 reads a float.
func (p Ptr) F64(offset int) float64 { return math.Float64frombits(p.U64(offset)) }

// Link reads a stored Ptr.
func (p Ptr) Link(offset int) Ptr { return Ptr(p.U32(offset)) | Ptr(p.U16(offset+4))<<32 }

// SetU8 writes a byte.
func (p Ptr) SetU8(offset int, v uint8) { *(*uint8)(p.at(offset)) = v }

// SetU16 writes a little-endian 16-bit number.
func (p Ptr) SetU16(offset int, v uint16) { *(*uint16)(p.at(offset)) = v }

// SetU32 writes a little-endian 32-bit number.
func (p Ptr) SetU32(offset int, v uint32) { *(*uint32)(p.at(offset)) = v }

// SetU64 writes a little-endian 64-bit number.
func (p Ptr) SetU64(offset int, v uint64) { *(*uint64)(p.at(offset)) = v }

// SetF64 writes a float.
func (p Ptr) SetF64(offset int, v float64) { p.SetU64(offset, math.Float64bits(v)) }

// SetLink stores a Ptr in [LinkSize] bytes.
func (p Ptr) SetLink(offset int, v Ptr) {
	p.SetU32(offset, uint32(v))
	p.SetU16(offset+4, uint16(v>>32))
}
