//go:build !amd64

package hll

import "goredis/internal/simd"

func merge(_ simd.Level, dst *looseRanks, src *packedRanks) { mergePortable(dst, src, 0) }

func pack(_ simd.Level, dst *packedRanks, src *looseRanks) { packPortable(dst, src, 0) }

func tally(_ simd.Level, ranks *looseRanks) histogram { return tallyPortable(ranks) }

func skipVectors(simd.Level, []byte, int) (size, total, lastSize int) { return 0, 0, 0 }
