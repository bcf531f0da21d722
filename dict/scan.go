package dict

import (
	"math/bits"

	"goredis/zmalloc"
)

// Scan appends about count nodes, starting at cursor, and returns the cursor to
// go on from (dictScan). A walk starts at 0 and ends when 0 comes back. Every node
// that is in the dict throughout is returned at least once, whatever is inserted,
// removed or resized between calls.
//
// The cursor is a bucket index and nothing more. Counting it up in the ordinary
// way would fail when the table changed size, because a resize scatters the nodes
// of the visited buckets among the unvisited ones. So the cursor counts from its
// highest bit down. With 8 buckets the order is
//
//	000 100 010 110 001 101 011 111
//
// A node's bucket is the low bits of its hash. When the table doubles, bucket 10
// splits into 010 and 110; when it halves, those two merge into 10. In this order
// the two halves are always next to each other, in the very place that their
// parent has in the smaller table's order, 00 10 01 11. What lies behind the
// cursor is therefore the same set of hashes at every size, and nothing is missed.
// After a shrink the cursor may stand in the middle of a merged bucket, which is
// then returned whole: that is why a node can appear twice.
//
// During a rehash one step covers a bucket of the smaller table and all the buckets
// of the larger one that it splits into, so it does not matter which have moved.
func (d Dict) Scan(cursor uint64, count int, nodes []zmalloc.Ptr) ([]zmalloc.Ptr, uint64) {
	count = max(1, min(count, d.Len()+d.Buckets()))
	goal := len(nodes) + count
	var storage [2 * batchSize]zmalloc.Ptr
	for steps := count * emptyVisits; steps > 0 && len(nodes) < goal; {
		buckets := storage[:0]
		for wanted := min(goal-len(nodes), batchSize); len(buckets) < wanted && steps > 0; steps-- {
			if buckets, cursor = d.h.step(cursor, buckets); cursor == 0 {
				steps = 0
			}
		}
		zmalloc.PrefetchAll(buckets)
		chains := buckets[:0]
		for _, address := range buckets {
			if first := zmalloc.At[bucket](address).first(); first != 0 {
				chains = append(chains, first)
			}
		}
		walkChains(chains, func(node zmalloc.Ptr) bool {
			nodes = append(nodes, node)
			return true
		})
	}
	return nodes, cursor
}

// step appends the addresses of the buckets at cursor, and returns the next cursor.
func (h *header) step(cursor uint64, buckets []zmalloc.Ptr) ([]zmalloc.Ptr, uint64) {
	small, large := &h.tables[0], &h.tables[1]
	if large.size == 0 {
		return append(buckets, zmalloc.AddressOf(small.at(cursor&small.mask()))), advance(cursor, small.mask())
	}
	if small.size > large.size {
		small, large = large, small
	}
	buckets = append(buckets, zmalloc.AddressOf(small.at(cursor&small.mask())))
	for {
		buckets = append(buckets, zmalloc.AddressOf(large.at(cursor&large.mask())))
		if cursor = advance(cursor, large.mask()); cursor&(small.mask()^large.mask()) == 0 {
			return buckets, cursor
		}
	}
}

// advance adds one to the cursor's highest bit under mask, carrying downwards.
func advance(cursor, mask uint64) uint64 { return bits.Reverse64(bits.Reverse64(cursor|^mask) + 1) }

// Passed reports whether a walk that has come to cursor has left the bucket of
// this hash behind. It holds at every table size.
func Passed(cursor, hash uint64) bool { return bits.Reverse64(hash) < bits.Reverse64(cursor) }
