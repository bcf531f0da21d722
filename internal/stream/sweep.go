package stream

import (
	"math"

	"goredis/zmalloc"
)

// Receipts must go even if their stream is never touched again. So a stream that
// has some waits in its census's queue, under a time no later than that of its
// next expiry. Being early costs only a look.

func (c *Census) queue(heap *zmalloc.Heap) index { return index{heap, &c.waiting, 0} }

func (s Stream) isQueued() bool { return s.h.sweepAt.Seq != 0 }

func (s Stream) enqueue() {
	if !s.h.counted || s.isQueued() || s.h.dedup.Tracked == 0 {
		return
	}
	oldest := min(s.byAge().key(s.byAge().first()).Ms, math.MaxInt64)
	s.census.tickets++
	s.h.sweepAt = ID{oldest + 1000*uint64(s.h.dedup.Seconds), s.census.tickets}
	s.census.queue(s.heap).insert(s.Ptr())
}

func (s Stream) dequeue() {
	if s.isQueued() {
		s.census.queue(s.heap).remove(s.h.sweepAt)
		s.h.sweepAt = ID{}
	}
}

// Sweep drops about budget expired receipts from the streams in the census, and
// reports whether there may be more.
func (c *Census) Sweep(heap *zmalloc.Heap, now int64, budget int) (more bool) {
	for queue := c.queue(heap); budget > 0; budget-- {
		first := queue.first()
		if first.isEnd() || queue.key(first).Ms > uint64(now) {
			return false
		}
		s := At(heap, c, first.record())
		s.dequeue()
		before := s.h.dedup.Tracked
		s.expireReceipts(now, budget)
		budget -= before - s.h.dedup.Tracked
		s.enqueue()
	}
	return true
}

// relocateHeader lets the heap move the stream's header, which the queue points to.
func (s Stream) relocateHeader() Stream {
	s.dequeue()
	s = At(s.heap, s.census, s.heap.Relocate(s.Ptr(), zmalloc.SizeOf[header]()))
	s.enqueue()
	return s
}
