package hll

import (
	"encoding/binary"
	"math/bits"
)

// Locate returns the register that element lands on, and the rank it offers.
func Locate(element []byte) (register int, rank uint8) {
	hash := murmur64A(element)
	const stop = 1 << (maxRank - 1) // ends the run of zeros when all the bits are zero
	return int(hash % RegisterCount), uint8(bits.TrailingZeros64(hash>>indexBits|stop) + 1)
}

// murmur64A is Austin Appleby's MurmurHash64A. It and its seed are part of the
// format: sketches merge only if they send an element to the same register.
func murmur64A(b []byte) uint64 {
	const (
		seed       = 0xadc83b19
		multiplier = 0xc6a4a7935bd1e995
	)
	fold := func(x uint64) uint64 { return x ^ x>>47 }

	hash := seed ^ uint64(len(b))*multiplier
	for ; len(b) >= 8; b = b[8:] {
		hash = (hash ^ fold(binary.LittleEndian.Uint64(b)*multiplier)*multiplier) * multiplier
	}
	if len(b) > 0 {
		for i, octet := range b {
			hash ^= uint64(octet) << (8 * i & 63)
		}
		hash *= multiplier
	}
	return fold(fold(hash) * multiplier)
}
