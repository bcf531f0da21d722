package bitmap

import (
	"encoding/binary"
	"math/bits"

	"goredis/internal/simd"
)

// A gate is a bitwise function of two operands.
type gate uint8

const (
	and    gate = iota
	or          // a | b
	xor         // a ^ b
	andNot      // a &^ b
	not         // ^a
)

// popcount returns the number of set bits in b.
func popcount(level simd.Level, b []byte) int {
	count, done := popcountBlocks(level, b)
	for b = b[done:]; len(b) >= 8; b = b[8:] {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(b))
	}
	for _, octet := range b {
		count += bits.OnesCount8(octet)
	}
	return count
}

// skip returns how many bytes at the start of b equal fill.
func skip(level simd.Level, b []byte, fill byte) int {
	pattern := uint64(fill) * 0x0101010101010101
	at := skipBlocks(level, b, pattern)
	for at+8 <= len(b) && binary.LittleEndian.Uint64(b[at:]) == pattern {
		at += 8
	}
	for at < len(b) && b[at] == fill {
		at++
	}
	return at
}

// apply sets each byte of dst to g of the bytes of a and b, which are at least
// as long. Dst may be one of them.
func apply(level simd.Level, g gate, dst, a, b []byte) {
	a, b = a[:len(dst)], b[:len(dst)]
	at := applyBlocks(level, g, dst, a, b)
	for ; at+8 <= len(dst); at += 8 {
		x, y := binary.LittleEndian.Uint64(a[at:at+8]), binary.LittleEndian.Uint64(b[at:at+8])
		binary.LittleEndian.PutUint64(dst[at:at+8], g.of(x, y))
	}
	for ; at < len(dst); at++ {
		dst[at] = byte(g.of(uint64(a[at]), uint64(b[at])))
	}
}

func (g gate) of(a, b uint64) uint64 {
	switch g {
	case and:
		return a & b
	case or:
		return a | b
	case xor:
		return a ^ b
	case andNot:
		return a &^ b
	default:
		return ^a
	}
}
