// Package deadline keeps things in the order of their deadlines, off the Go heap.
//
// A thing with a deadline embeds a record, which holds the deadline and the
// record's place in a queue. The queue is an 8-ary min-heap of slots:
//
//	record: | deadline (8) | place (4) |
//	slot:   | bound (6) | record (6) |
//
// A slot's bound is at or before its record's deadline. Putting a deadline off,
// which is what caches and sessions do all day, therefore writes the record alone.
// The slot catches up if it ever reaches the top.
package deadline

import (
	"fmt"

	"goredis/zmalloc"
)

// RecordSize is the room that a record takes in its owner.
const RecordSize = 12

const (
	slotSize = 12
	arity    = 8
	minSlots = 4
	maxBound = 1<<48 - 1 // the year 10889; later deadlines tie
)

// Of returns a record's deadline, in Unix milliseconds.
func Of(record zmalloc.Ptr) int64 { return int64(record.U64(0)) }

func placeOf(record zmalloc.Ptr) int { return int(record.U32(8)) }

// Queue orders records by deadline. The zero Queue is empty. It holds no Go
// pointer, so it can itself live off the Go heap.
type Queue struct {
	slots            zmalloc.Ptr
	length, capacity uint32
}

type slot struct {
	bound  int64
	record zmalloc.Ptr
}

func boundFor(at int64) int64 { return min(max(at, 0), maxBound) }

func (q *Queue) bound(place int) int64 { return int64(q.slots.U64(place*slotSize) & maxBound) }

func (q *Queue) get(place int) slot { return slot{q.bound(place), q.Record(place)} }

func (q *Queue) put(place int, s slot) {
	q.slots.SetLink(place*slotSize, zmalloc.Ptr(s.bound))
	q.slots.SetLink(place*slotSize+6, s.record)
	s.record.SetU32(8, uint32(place))
}

// Len returns the number of records.
func (q *Queue) Len() int { return int(q.length) }

// Size returns the bytes that the queue has allocated.
func (q *Queue) Size() int { return int(q.capacity) * slotSize }

// Record returns the record at a place below Len, for sampling.
func (q *Queue) Record(place int) zmalloc.Ptr { return q.slots.Link(place*slotSize + 6) }

// Add writes a record and queues it.
func (q *Queue) Add(heap *zmalloc.Heap, record zmalloc.Ptr, at int64) {
	if q.length == q.capacity {
		q.resize(heap, max(minSlots, q.Len()+q.Len()/4+1))
	}
	record.SetU64(0, uint64(at))
	q.length++
	q.rise(q.Len()-1, slot{boundFor(at), record})
}

// Change gives a queued record another deadline.
func (q *Queue) Change(record zmalloc.Ptr, at int64) {
	earlier := at < Of(record)
	record.SetU64(0, uint64(at))
	if place := placeOf(record); earlier && boundFor(at) < q.bound(place) {
		q.rise(place, slot{boundFor(at), record})
	}
}

// Remove takes a record out of the queue.
func (q *Queue) Remove(heap *zmalloc.Heap, record zmalloc.Ptr) {
	q.length--
	if place := placeOf(record); place != q.Len() {
		last := q.get(q.Len())
		if last.bound < q.bound(place) {
			q.rise(place, last)
		} else {
			q.sink(place, last)
		}
	}
	switch {
	case q.length == 0:
		q.Free(heap)
	case q.capacity > minSlots && q.length < q.capacity/2:
		q.resize(heap, q.Len()+q.Len()/2+1)
	}
}

// Moved tells the queue that a record has been copied to this new address.
func (q *Queue) Moved(record zmalloc.Ptr) { q.slots.SetLink(placeOf(record)*slotSize+6, record) }

// Earliest returns a time at or before the first deadline. The queue must not be empty.
func (q *Queue) Earliest() int64 { return q.bound(0) }

// Top returns the record with the first deadline. It returns nil if the top slot
// was out of date and has now been put right: call again. So each call is quick,
// however many deadlines were put off. The queue must not be empty.
func (q *Queue) Top() zmalloc.Ptr {
	top := q.get(0)
	if bound := boundFor(Of(top.record)); bound != top.bound {
		q.sink(0, slot{bound, top.record})
		return 0
	}
	return top.record
}

// First is [Queue.Top], called until it answers. It returns nil for an empty queue.
func (q *Queue) First() zmalloc.Ptr {
	for q.length > 0 {
		if record := q.Top(); record != 0 {
			return record
		}
	}
	return 0
}

// Relocate moves the slots if that helps to defragment the heap.
func (q *Queue) Relocate(heap *zmalloc.Heap) {
	if q.slots != 0 {
		q.slots = heap.Relocate(q.slots, q.Size())
	}
}

// Free empties the queue without reading its records.
func (q *Queue) Free(heap *zmalloc.Heap) {
	if q.slots != 0 {
		heap.Free(q.slots, q.Size())
	}
	*q = Queue{}
}

func (q *Queue) resize(heap *zmalloc.Heap, capacity int) {
	q.slots = heap.Realloc(q.slots, q.Size(), capacity*slotSize)
	q.capacity = uint32(capacity)
}

func (q *Queue) rise(place int, s slot) {
	for place > 0 {
		parent := (place - 1) / arity
		if q.bound(parent) <= s.bound {
			break
		}
		q.put(place, q.get(parent))
		place = parent
	}
	q.put(place, s)
}

func (q *Queue) sink(place int, s slot) {
	for {
		least, leastBound := place, s.bound
		for child, end := place*arity+1, min(place*arity+1+arity, q.Len()); child < end; child++ {
			if bound := q.bound(child); bound < leastBound {
				least, leastBound = child, bound
			}
		}
		if least == place {
			break
		}
		q.put(place, q.get(least))
		place = least
	}
	q.put(place, s)
}

// Validate checks the order of the slots and their links to the records.
func (q *Queue) Validate() error {
	for place := range q.Len() {
		s := q.get(place)
		if placeOf(s.record) != place || s.bound > boundFor(Of(s.record)) || s.bound < q.bound(max(place-1, 0)/arity) {
			return fmt.Errorf("deadline: slot %d is out of order or disagrees with its record", place)
		}
	}
	return nil
}
