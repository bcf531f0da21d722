package zmalloc

import "iter"

// Heap owns a set of mappings and hands out blocks from them.
// It is not safe for concurrent use.
type Heap struct {
	Relocations Relocations

	classes  [classCount]class
	pools    [len(slabShifts)]slabPool
	large    largeBlocks
	system   system
	used     int
	slabUsed int // the part of used that is in slabs
	guard    guard
}

// Relocations counts the outcomes of [Heap.Relocate].
type Relocations struct{ Moved, Left int64 }

// Since returns the counts that have been added to earlier ones.
func (r Relocations) Since(earlier Relocations) Relocations {
	return Relocations{r.Moved - earlier.Moved, r.Left - earlier.Left}
}

// New returns an empty heap.
func New() *Heap {
	h := new(Heap)
	for i, shift := range slabShifts {
		h.pools[i] = slabPool{system: &h.system, shift: shift, byBase: map[Ptr]*segment{}}
	}
	for size := minBlockSize; size <= maxSlabBlockSize; size = UsableSize(size + 1) {
		pool := &h.pools[poolFor(size)]
		h.classes[classOf(size)] = class{size: size, pool: pool, shift: pool.shift, current: &exhausted}
	}
	h.large = largeBlocks{system: &h.system, live: map[Ptr]int{}}
	h.system.reclaim = func() {
		for h.Trim(0) {
		}
	}
	return h
}

// Close unmaps everything, live blocks included.
func (h *Heap) Close() {
	for i := range h.pools {
		h.pools[i].close()
	}
	h.large.close()
	h.system.dropReserve()
}

// Alloc returns a block of n bytes with arbitrary contents. It is aligned to
// 8 bytes when n is a multiple of 8, and otherwise to 4.
func (h *Heap) Alloc(n int) Ptr {
	if Checked {
		return h.checkedAlloc(n, false)
	}
	return h.alloc(n, false)
}

// AllocZeroed returns a block of n zero bytes. A large one costs no time and no
// resident memory until it is written.
func (h *Heap) AllocZeroed(n int) Ptr {
	if Checked {
		return h.checkedAlloc(n, true)
	}
	return h.alloc(n, true)
}

// Free releases the block at p, which was allocated with size n.
func (h *Heap) Free(p Ptr, n int) {
	if Checked {
		h.checkedFree(p, n)
		return
	}
	h.free(p, n)
}

func (h *Heap) alloc(n int, zeroed bool) Ptr {
	if n > maxSlabBlockSize {
		h.used += UsableSize(n)
		return h.large.alloc(UsableSize(n), zeroed)
	}
	c := &h.classes[classOf(n)]
	h.used += c.size
	h.slabUsed += c.size
	p := c.alloc()
	if zeroed {
		clear(p.Bytes(n))
	}
	return p
}

func (h *Heap) free(p Ptr, n int) {
	if n > maxSlabBlockSize {
		h.used -= UsableSize(n)
		h.large.free(p)
		return
	}
	c := &h.classes[classOf(n)]
	h.used -= c.size
	h.slabUsed -= c.size
	c.free(p)
}

// Realloc resizes a block, keeping its contents, and returns its address,
// which changes only with the size class. A nil p allocates.
func (h *Heap) Realloc(p Ptr, oldSize, newSize int) Ptr {
	if !Checked && p != 0 && UsableSize(oldSize) == UsableSize(newSize) {
		return p
	}
	return h.resize(p, oldSize, newSize, false)
}

// ReallocZeroed is [Heap.Realloc] with the added bytes zero, lazily if they are many.
func (h *Heap) ReallocZeroed(p Ptr, oldSize, newSize int) Ptr {
	return h.resize(p, oldSize, newSize, true)
}

func (h *Heap) resize(p Ptr, oldSize, newSize int, zeroed bool) Ptr {
	oldUsable, newUsable := UsableSize(oldSize), UsableSize(newSize)
	if !Checked && p != 0 {
		resized := p
		if oldUsable != newUsable {
			resized = 0
			if min(oldSize, newSize) > maxSlabBlockSize {
				resized = h.large.resize(p, newUsable)
			}
		}
		if resized != 0 {
			h.used += newUsable - oldUsable
			if zeroed && newSize > oldSize {
				zero(resized.Add(oldSize), min(newSize, oldUsable)-oldSize)
			}
			return resized
		}
	}
	var moved Ptr
	if zeroed {
		moved = h.AllocZeroed(newSize)
	} else {
		moved = h.Alloc(newSize)
	}
	if p != 0 {
		copy(moved.Bytes(newSize), p.Bytes(oldSize))
		h.Free(p, oldSize)
	}
	return moved
}

// Relocate moves the block out of its slab if that helps to empty the slab, and
// returns its address either way. The owner mends the links to it. In the
// checked build every block moves, so that a link left behind shows at once.
func (h *Heap) Relocate(p Ptr, n int) Ptr {
	if !Checked && (n > maxSlabBlockSize || !h.classes[classOf(n)].isSparse(p)) {
		h.Relocations.Left++
		return p
	}
	h.Relocations.Moved++
	moved := h.Alloc(n)
	copy(moved.Bytes(n), p.Bytes(n))
	h.Free(p, n)
	return moved
}

// Trim returns about a megabyte of retained memory to the system, unless no more
// than keep bytes are retained. It reports whether it returned any.
func (h *Heap) Trim(keep int) bool {
	if keep == 0 {
		// Retired together, big slabs would count as retained in full, however little was touched.
		if h.TrimUnusedClass() {
			return true
		}
		for i := range h.classes {
			h.classes[i].retireIfEmpty()
		}
	}
	if h.retained() <= keep {
		return false
	}
	if h.large.trim() {
		return true
	}
	for i := range h.pools {
		if h.pools[i].trim() {
			return true
		}
	}
	return false
}

// TrimUnusedClass returns the empty slab that a class of big blocks keeps for its next
// one, and reports whether there was any. With many sizes in brief use, those add up.
func (h *Heap) TrimUnusedClass() bool {
	for i := range h.classes {
		if c := &h.classes[i]; c.shift > slabShifts[0] && c.retireIfEmpty() {
			c.pool.release(locate(c.pool.popIdle()))
			return true
		}
	}
	return false
}

func (h *Heap) retained() int {
	n := h.large.retainedBytes
	for i := range h.pools {
		n += h.pools[i].idleCount << h.pools[i].shift
	}
	return n
}

// CanAllocate reports whether a job that allocates about n bytes can be started
// safely. It is nearly free unless n is many megabytes or memory has run out.
func (h *Heap) CanAllocate(n int) bool {
	return n < h.system.credit || h.system.probe(n, h.used)
}

// Used returns the total size of the live blocks.
func (h *Heap) Used() int { return h.used }

// Stats is an account of a heap's memory, in bytes.
type Stats struct {
	Used       int // live blocks
	Fragmented int // free blocks in slabs that are partly live, which relocation can win back
	Retained   int // empty slabs and large blocks that Trim has yet to return
	Mapped     int // address space
}

// Stats returns the heap's account. Its cost does not grow with the heap.
func (h *Heap) Stats() Stats {
	carved := 0
	for i := range h.classes {
		if c := &h.classes[i]; c.size != 0 {
			carved += (c.blocks - int(c.current.capacity-c.current.live)) * c.size
		}
	}
	return Stats{Used: h.used, Fragmented: carved - h.slabUsed, Retained: h.retained(), Mapped: h.system.mapped}
}

// Class describes a size class.
type Class struct {
	BlockSize, SlabSize int
	Blocks              int // in its slabs, live or free
}

// Classes iterates over the size classes that have a slab, smallest first.
func (h *Heap) Classes() iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for i := range h.classes {
			if c := &h.classes[i]; c.blocks > 0 && !yield(Class{c.size, 1 << c.shift, c.blocks}) {
				return
			}
		}
	}
}
