package bitmap

import (
	"math/bits"

	"goredis/internal/simd"
)

// Get returns the bit at offset, 0 or 1.
func Get(b []byte, offset int) int {
	if offset>>3 >= len(b) {
		return 0
	}
	return int(b[offset>>3]>>(7-offset&7)) & 1
}

// Set stores bit, 0 or 1, at offset, which must lie within b.
func Set(b []byte, offset, bit int) {
	shift := 7 - offset&7
	b[offset>>3] = b[offset>>3]&^(1<<shift) | byte(bit)<<shift
}

// Count returns how many bits are set from offset first to offset last,
// inclusive. Both must lie within b, in that order.
func Count(b []byte, first, last int) int {
	b = b[first>>3 : last>>3+1]
	before := b[0] &^ fromBit(first)
	after := b[len(b)-1] &^ throughBit(last)
	return popcount(simd.Best(), b) - bits.OnesCount8(before) - bits.OnesCount8(after)
}

// Find returns the lowest offset from first to last, inclusive, that holds bit,
// or -1. Both must lie within b, in that order.
func Find(b []byte, bit, first, last int) int {
	without := byte(bit - 1) // the one byte that has no such bit
	at := first >> 3
	matches := (b[at] ^ without) & fromBit(first)
	if matches == 0 {
		at += 1 + skip(simd.Best(), b[at+1:last>>3+1], without)
		if at > last>>3 {
			return -1
		}
		matches = b[at] ^ without
	}
	if offset := at<<3 + bits.LeadingZeros8(matches); offset <= last {
		return offset
	}
	return -1
}

// fromBit masks the bit at offset and the later ones of its byte.
func fromBit(offset int) byte { return 0xff >> (offset & 7) }

// throughBit masks the bit at offset and the earlier ones of its byte.
func throughBit(offset int) byte { return 0xff << (7 - offset&7) }
