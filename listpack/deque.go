package listpack

import (
	"goredis/internal/explain"
	"goredis/zmalloc"
)

// A Deque is a handle on a listpack with spare room on both sides:
//
//	front room | front (2) | back (2) | listpack | back room
//	                                  ^ Ptr
//
// An entry added at the front goes where the header was, and the header and the
// two room sizes step left. What lies at [Deque.Ptr] is always a whole,
// ordinary listpack. Any change may alter that address, so the owner stores it
// again. Entries passed to a change must not point into the same deque.
type Deque struct {
	heap *zmalloc.Heap
	ptr  zmalloc.Ptr
}

const (
	frontRoomAt = -4
	backRoomAt  = -2
	prefixSize  = 4

	// maxRoom keeps the room, with its rounding, within the two bytes that count it.
	maxRoom = 1 << 15
	// growthShare is the fraction of its size that a deque takes as room when it
	// runs out, which bounds the bytes moved for each byte added.
	growthShare = 8
	// idleRoom is how much room even the smallest deque may keep.
	idleRoom = 64
)

// NewDeque returns an empty deque with the given bytes of room at each end.
func NewDeque(heap *zmalloc.Heap, front, back int) Deque {
	d := allocateDeque(heap, EmptySize, front, back)
	Frame(d.ptr.Bytes(EmptySize), 0)
	return d
}

// DequeOf returns a deque with a copy of v, which this package wrote.
func DequeOf(heap *zmalloc.Heap, v View) Deque {
	d := allocateDeque(heap, len(v), 0, 0)
	copy(d.ptr.Bytes(len(v)), v)
	return d
}

// DequeAt returns a handle on the deque at p.
func DequeAt(heap *zmalloc.Heap, p zmalloc.Ptr) Deque { return Deque{heap, p} }

// allocateDeque gives what the size class adds to the side that asks for more.
func allocateDeque(heap *zmalloc.Heap, size, front, back int) Deque {
	checkSize(size)
	front, back = min(front, maxRoom), min(back, maxRoom)
	block := front + prefixSize + size + back
	if extra := zmalloc.UsableSize(block) - block; extra < maxRoom {
		block += extra
		if front > back {
			front += extra
		} else {
			back += extra
		}
	}
	d := Deque{heap: heap}
	d.place(heap.Alloc(block).Add(front+prefixSize), front, back)
	return d
}

func (d *Deque) place(p zmalloc.Ptr, front, back int) {
	d.ptr = p
	p.SetU16(frontRoomAt, uint16(front))
	p.SetU16(backRoomAt, uint16(back))
}

// Ptr returns the address of the listpack.
func (d Deque) Ptr() zmalloc.Ptr { return d.ptr }

// View returns the listpack, which dies with the next change.
func (d Deque) View() View { return ViewAt(d.ptr) }

// Room returns the spare bytes at each end.
func (d Deque) Room() (front, back int) {
	return int(d.ptr.U16(frontRoomAt)), int(d.ptr.U16(backRoomAt))
}

func (d Deque) block() (start zmalloc.Ptr, size int) {
	front, back := d.Room()
	return d.ptr.Add(-prefixSize - front), front + prefixSize + len(d.View()) + back
}

// Free releases the block.
func (d Deque) Free() { d.heap.Free(d.block()) }

// Relocate lets the heap move the block to a fuller slab.
func (d *Deque) Relocate() {
	start, size := d.block()
	d.ptr += d.heap.Relocate(start, size) - start
}

// Footprint is [View.Footprint] for the whole block.
func (d Deque) Footprint(samples int) explain.Memory {
	_, size := d.block()
	m := d.View().Footprint(samples)
	m.Headers += prefixSize
	m.Slack = zmalloc.UsableSize(size) - m.Payload - m.Headers
	return m
}

// Compact gives up the room, if a smaller size class can hold the rest.
func (d *Deque) Compact() {
	if _, size := d.block(); zmalloc.UsableSize(prefixSize+len(d.View())) < size {
		old := *d
		*d = DequeOf(d.heap, old.View())
		old.Free()
	}
}

// Reserve makes room at one end for pushing the [Text] of each of texts.
func (d *Deque) Reserve(atFront bool, texts [][]byte) {
	need := 0
	for _, text := range texts {
		need += Text(text).Size()
	}
	v := d.View()
	if front, back := d.Room(); atFront && need > front {
		d.moveOut(nil, v[HeaderSize:], len(v), need+len(v)/growthShare, 0)
	} else if !atFront && need > back {
		d.moveOut(nil, v[HeaderSize:], len(v), 0, need+len(v)/growthShare)
	}
}

// PushFront adds an entry at the front.
func (d *Deque) PushFront(e Entry) {
	v, size := d.View(), e.Size()
	front, back := d.Room()
	if size > front {
		d.Insert(HeaderSize, e)
		return
	}
	count := v.storedCount()
	d.place(d.ptr.Add(-size), front-size, back)
	v = d.ptr.Bytes(len(v) + size)
	v.putHeader(count + 1)
	e.Put(v[HeaderSize:])
}

// PushBack adds an entry at the back.
func (d *Deque) PushBack(e Entry) {
	v, size := d.View(), e.Size()
	end := v.End()
	_, back := d.Room()
	if size > back {
		d.Insert(end, e)
		return
	}
	d.ptr.SetU16(backRoomAt, uint16(back-size))
	e.Put(Frame(d.ptr.Bytes(len(v)+size), v.storedCount()+1)[end:])
}

// Insert adds an entry before the one at p, which may be [View.End].
func (d *Deque) Insert(p Pos, e Entry) { e.Put(d.splice(p, p, e.Size(), 1)) }

// InsertRun adds count encoded entries, taken from another listpack, before p.
func (d *Deque) InsertRun(p Pos, run []byte, count int) { copy(d.splice(p, p, len(run), count), run) }

// Replace overwrites the entry at p.
func (d *Deque) Replace(p Pos, e Entry) { e.Put(d.splice(p, d.View().After(p), e.Size(), 0)) }

// Delete removes the entry at p.
func (d *Deque) Delete(p Pos) { d.splice(p, d.View().After(p), 0, -1) }

// DropFront removes the first count entries, at least one, which must exist.
func (d *Deque) DropFront(count int) {
	v := d.View()
	to := v.After(HeaderSize)
	if count != 1 {
		if to = v.Seek(count); to == None {
			to = v.End()
		}
	}
	size, left := len(v)-int(to-HeaderSize), v.countAfter(-count)
	front, back := d.Room()
	if front += len(v) - size; isRoomy(size, front+back) {
		d.splice(HeaderSize, to, 0, -count)
		return
	}
	d.place(d.ptr.Add(len(v)-size), front, back)
	View(d.ptr.Bytes(size)).putHeader(left)
}

// DropBack removes the last count entries, at least one, which must exist.
func (d *Deque) DropBack(count int) {
	v := d.View()
	from := v.before(v.End())
	if count != 1 {
		from = v.Seek(-count)
	}
	size := int(from) + 1
	front, back := d.Room()
	if back += len(v) - size; isRoomy(size, front+back) {
		d.splice(from, v.End(), 0, -count)
		return
	}
	d.ptr.SetU16(backRoomAt, uint16(back))
	Frame(v[:size], v.countAfter(-count))
}

// isRoomy reports whether a listpack that has shrunk should move to a smaller block.
func isRoomy(size, room int) bool { return room > min(size/2+idleRoom, maxRoom) }

// Remove deletes up to limit entries equal to want, the last ones if backward,
// and returns how many it deleted.
func (d *Deque) Remove(want Entry, limit int, backward bool) (removed int) {
	p := Pos(HeaderSize)
	if backward {
		p = d.View().End()
	}
	for ; removed < limit; removed++ {
		if backward {
			p, _ = d.View().findBefore(p, want)
		} else {
			p, _ = d.View().find(p, want, 0)
		}
		if p == None {
			break
		}
		d.Delete(p)
	}
	return removed
}

// splice turns the bytes between from and to into a hole of the given size,
// for the caller to fill, and adds delta to the count. It moves the shorter
// side of the hole into or out of that side's room.
func (d *Deque) splice(from, to Pos, hole, delta int) []byte {
	old := d.View()
	count, growth := old.countAfter(delta), hole-int(to-from)
	size := len(old) + growth
	left, right := old[HeaderSize:from], old[to:]
	front, back := d.Room()
	atFront := len(left) < len(right)-1 || len(left) == len(right)-1 && front > back
	switch {
	case growth < 0 && isRoomy(size, front+back-growth):
		d.moveOut(left, right, size, 0, 0)
	case atFront && growth <= front:
		moved := d.ptr.Add(-growth)
		copy(moved.Bytes(size)[HeaderSize:], left)
		d.place(moved, front-growth, back)
	case !atFront && growth <= back:
		copy(d.ptr.Bytes(size)[int(from)+hole:], right)
		d.place(d.ptr, front, back-growth)
	default:
		d.makeRoom(left, right, size, atFront)
	}
	v := View(d.ptr.Bytes(size))
	v.putHeader(count)
	return v[from : int(from)+hole]
}

// makeRoom lays out the two sides of a hole anew, for a listpack of the given
// size. The end that ran out gets most of the room, and the other keeps a
// share so that pushing at each end in turn does not move everything each time.
func (d *Deque) makeRoom(left, right []byte, size int, atFront bool) {
	front, back := d.Room()
	oldSize := len(d.View())
	wanted, room := oldSize/growthShare, front+back+oldSize-size
	inPlace := room >= wanted/2 && room <= maxRoom
	if !inPlace {
		room = wanted
	}
	newFront := min(room/4, front)
	if atFront {
		newFront = room - min(room/4, back)
	}
	if !inPlace {
		d.moveOut(left, right, size, newFront, room-newFront)
		return
	}
	moved := d.ptr.Add(newFront - front)
	v := moved.Bytes(size)
	if moved < d.ptr { // whichever side leads the move goes first
		copy(v[HeaderSize:], left)
		copy(v[size-len(right):], right)
	} else {
		copy(v[size-len(right):], right)
		copy(v[HeaderSize:], left)
	}
	d.place(moved, newFront, room-newFront)
}

// moveOut copies the header and the two sides of a hole to a new block.
func (d *Deque) moveOut(left, right []byte, size, front, back int) {
	old := *d
	*d = allocateDeque(d.heap, size, front, back)
	v := d.ptr.Bytes(size)
	copy(v, old.View()[:HeaderSize])
	copy(v[HeaderSize:], left)
	copy(v[size-len(right):], right)
	old.Free()
}
