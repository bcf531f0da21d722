// Package simd says which vector instructions this processor runs, so that a
// package with kernels in assembly can choose among them, and its tests can
// compare each one with its portable twin.
package simd

import "golang.org/x/sys/cpu"

// A Level is a set of instructions. Each level includes those below it.
type Level uint8

// The levels that kernels are written for.
const (
	Portable Level = iota // plain Go
	AVX2
	AVX512 // with the byte, VBMI and popcount extensions: Ice Lake, Zen 4 and later
)

// Best returns the highest level that this processor supports.
func Best() Level {
	switch {
	case cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VPOPCNTDQ:
		return AVX512
	case cpu.X86.HasAVX2:
		return AVX2
	default:
		return Portable
	}
}

// String returns the level's usual name.
func (l Level) String() string {
	return [...]string{"portable", "AVX2", "AVX-512"}[l]
}
