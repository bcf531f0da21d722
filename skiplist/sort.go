package skiplist

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
)

// sortEntry keeps a node's score beside it, so that sorting reads no node
// unless scores tie.
type sortEntry struct {
	key  uint64
	node Node
}

// scoreKey maps scores to integers in the same order, with -0 equal to 0.
func scoreKey(score float64) uint64 {
	raw := math.Float64bits(score + 0)
	return raw ^ (uint64(int64(raw)>>63) | 1<<63)
}

// sortEntries puts entries in the skiplist's order, using scratch of equal size.
func sortEntries(entries, scratch []sortEntry) {
	sortByKey(entries, scratch)
	for len(entries) > 1 {
		run := 1
		for run < len(entries) && entries[run].key == entries[0].key {
			run++
		}
		if run > 1 {
			slices.SortFunc(entries[:run], func(a, b sortEntry) int {
				return bytes.Compare(a.node.Member(), b.node.Member())
			})
		}
		entries = entries[run:]
	}
}

// sortByKey is a radix sort, from the highest bits in which the keys differ.
// It is several times faster than comparing, whose branches cannot be predicted.
func sortByKey(entries, scratch []sortEntry) {
	const digitBits, fewEntries = 8, 24
	if len(entries) <= fewEntries {
		for i, e := range entries {
			for ; i > 0 && e.key < entries[i-1].key; i-- {
				entries[i] = entries[i-1]
			}
			entries[i] = e
		}
		return
	}
	lowest, highest := entries[0].key, entries[0].key
	for _, e := range entries {
		lowest, highest = min(lowest, e.key), max(highest, e.key)
	}
	if lowest == highest {
		return
	}
	shift := uint(max(bits.Len64(highest-lowest)-digitBits, 0))
	var next [1 << digitBits]uint32 // each digit's count, then its next free slot
	for _, e := range entries {
		next[uint8((e.key-lowest)>>shift)]++
	}
	var start uint32
	for digit, count := range next {
		next[digit], start = start, start+count
	}
	for _, e := range entries {
		digit := uint8((e.key - lowest) >> shift)
		scratch[next[digit]] = e
		next[digit]++
	}
	copy(entries, scratch[:len(entries)])
	start = 0
	for _, end := range next {
		if end-start > 1 {
			sortByKey(entries[start:end], scratch)
		}
		start = end
	}
}
