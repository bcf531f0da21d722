package stream

import "goredis/zmalloc"

// masterReach is how much of a node is fetched for its header and master entry.
const masterReach = 128

// PrefetchEnds starts loading what appending to and trimming these streams will
// read. Each step needs an address from the one before, so each is taken for all
// the streams at once, and their cache misses overlap.
func PrefetchEnds(streams []Stream) {
	for _, s := range streams {
		zmalloc.PrefetchRange(s.Ptr(), zmalloc.SizeOf[header]())
	}
	for _, s := range streams {
		zmalloc.PrefetchRange(s.h.tail, masterReach)
		zmalloc.PrefetchRange(s.h.head, masterReach)
	}
	for _, s := range streams {
		if tail := nodeAt(s.h.tail); tail != nil {
			zmalloc.PrefetchRange(tail.body().Add(len(tail.listpack())-1), masterReach)
		}
	}
}
