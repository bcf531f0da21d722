package bitmap

import "goredis/internal/simd"

// blockBytes is what a vector kernel takes in one turn of its loop.
const blockBytes = 128

// wholeBlocks returns how many bytes of b a kernel of this level takes.
func wholeBlocks(level simd.Level, b []byte) int {
	if level == simd.Portable {
		return 0
	}
	return len(b) &^ (blockBytes - 1)
}

func popcountBlocks(level simd.Level, b []byte) (count, done int) {
	switch n := wholeBlocks(level, b); {
	case n == 0:
		return 0, 0
	case level == simd.AVX512:
		return popcountAVX512(&b[0], n), n
	default:
		return popcountAVX2(&b[0], n), n
	}
}

func skipBlocks(level simd.Level, b []byte, pattern uint64) (done int) {
	switch n := wholeBlocks(level, b); {
	case n == 0:
		return 0
	case level == simd.AVX512:
		return skipAVX512(&b[0], n, pattern)
	default:
		return skipAVX2(&b[0], n, pattern)
	}
}

func applyBlocks(level simd.Level, g gate, dst, a, b []byte) (done int) {
	n := wholeBlocks(level, dst)
	switch {
	case n == 0:
	case level == simd.AVX512:
		applyAVX512(&dst[0], &a[0], &b[0], n, g)
	default:
		applyAVX2(&dst[0], &a[0], &b[0], n, g)
	}
	return n
}

// In each kernel, n is a positive multiple of blockBytes.

//go:noescape
func popcountAVX2(p *byte, n int) int

//go:noescape
func popcountAVX512(p *byte, n int) int

//go:noescape
func skipAVX2(p *byte, n int, pattern uint64) int

//go:noescape
func skipAVX512(p *byte, n int, pattern uint64) int

//go:noescape
func applyAVX2(dst, a, b *byte, n int, which gate)

//go:noescape
func applyAVX512(dst, a, b *byte, n int, which gate)
