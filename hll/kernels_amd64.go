package hll

import "goredis/internal/simd"

// vectorRegisters is how many registers the merge and pack kernels take. A
// vector reaches past the packed bytes it needs, so they stop one short.
const vectorRegisters = RegisterCount - 64

func merge(level simd.Level, dst *looseRanks, src *packedRanks) {
	start := vectorRegisters
	switch level {
	case simd.AVX512:
		mergeAVX512(dst, src)
	case simd.AVX2:
		mergeAVX2(dst, src)
	default:
		start = 0
	}
	mergePortable(dst, src, start)
}

func pack(level simd.Level, dst *packedRanks, src *looseRanks) {
	start := 0
	if level >= simd.AVX2 {
		packAVX2(dst, src)
		start = vectorRegisters
	}
	packPortable(dst, src, start)
}

// tally counts the registers of each rank. Vectors cannot scatter increments,
// but they compare so many registers at once that a pass for each rank is
// faster. A sketch has some twenty ranks in use.
func tally(level simd.Level, ranks *looseRanks) (h histogram) {
	if level == simd.Portable {
		return tallyPortable(ranks)
	}
	for rank, left := uint8(0), int32(RegisterCount); left > 0; rank++ {
		if level == simd.AVX512 {
			h[rank] = countAVX512(ranks, rank)
		} else {
			h[rank] = countAVX2(ranks, rank)
		}
		left -= h[rank]
	}
	return h
}

// skipVectors is skipWords for 32 bytes at a time.
func skipVectors(level simd.Level, ops []byte, limit int) (size, total, lastSize int) {
	if level == simd.Portable || len(ops) <= 32 {
		return 0, 0, 0
	}
	size, total, xzeros := skipAVX2(ops, limit)
	endsInHead, endsInTail := int(xzeros>>31), int(xzeros>>30&1)
	return size + endsInHead, total, 1 + (endsInHead | endsInTail)
}

// skipAVX2 also returns a bit for each XZERO that begins in the last vector passed.
//
//go:noescape
func skipAVX2(ops []byte, limit int) (size, total int, xzeros uint32)

//go:noescape
func mergeAVX2(dst *looseRanks, src *packedRanks)

//go:noescape
func mergeAVX512(dst *looseRanks, src *packedRanks)

//go:noescape
func packAVX2(dst *packedRanks, src *looseRanks)

//go:noescape
func countAVX2(ranks *looseRanks, rank uint8) int32

//go:noescape
func countAVX512(ranks *looseRanks, rank uint8) int32
