//go:build !amd64

package bitmap

import "goredis/internal/simd"

// Without vector kernels, every byte is left to the portable ones.

func popcountBlocks(simd.Level, []byte) (count, done int) { return 0, 0 }

func skipBlocks(simd.Level, []byte, uint64) (done int) { return 0 }

func applyBlocks(_ simd.Level, _ gate, _, _, _ []byte) (done int) { return 0 }
