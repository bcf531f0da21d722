package intset

import (
	"goredis/internal/simd"
	"goredis/zmalloc"
)

// windowSize is the number of bytes that the kernel compares at once.
const windowSize = 64

var hasAVX2 = simd.Best() >= simd.AVX2

// bytesBelowAVX2 returns the bytes taken by the window's members that are less
// than v, which must fit the width.
func bytesBelowAVX2(window zmalloc.Ptr, width int, v int64) int

// search halves the range until it fits a window, then ranks v in the window in
// one step, which saves the last three to five dependent loads.
func search[T member](sorted []T, v int64) (index int, found bool) {
	width := zmalloc.SizeOf[T]()
	window := windowSize / width
	if !hasAVX2 || len(sorted) < window || int64(T(v)) != v {
		return searchPortable(sorted, v)
	}
	index = min(narrow(sorted, v, window), len(sorted)-window)
	index += bytesBelowAVX2(zmalloc.AddressOf(&sorted[index]), width, v) / width
	return index, index < len(sorted) && int64(sorted[index]) == v
}
