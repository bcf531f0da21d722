package zmalloc

// slab is the record of one slab. It lives at the start of the slab's segment.
type slab struct {
	freed      Ptr // the free list, linked through the blocks' first word
	untouched  Ptr // the first block that was never handed out
	prev, next Ptr // records of the same class's partial slabs, or of the pool's idle ones
	live       uint32
	capacity   uint32
}

// exhausted stands in for a class's current slab when it has none. It is never written.
var exhausted slab

// class is the state of one size class. A slab is current, partial, full (and
// in no list) or back in the pool.
type class struct {
	current *slab
	size    int
	shift   uint
	partial Ptr
	blocks  int // in all of its slabs
	pool    *slabPool
}

func (c *class) alloc() Ptr {
	s := c.current
	if s.live == s.capacity {
		s = c.advance()
	}
	s.live++
	p := s.freed
	if p != 0 {
		s.freed = Ptr(p.U64(0))
		return p
	}
	p = s.untouched
	s.untouched = p.Add(c.size)
	return p
}

// advance replaces the current slab, which is full.
func (c *class) advance() *slab {
	if c.partial != 0 {
		c.current = At[slab](c.partial)
		c.unlink(c.current)
		return c.current
	}
	s, start, size := c.pool.take()
	*s = slab{untouched: start, capacity: uint32(size / c.size)}
	c.blocks += int(s.capacity)
	c.current = s
	return s
}

func (c *class) free(p Ptr) {
	s := recordOf(p, c.shift)
	p.SetU64(0, uint64(s.freed))
	s.freed = p
	s.live--
	switch {
	case s == c.current:
	case s.live == 0:
		c.unlink(s)
		c.retire(s)
	case s.live+1 == s.capacity:
		c.link(s)
	}
}

func (c *class) link(s *slab) {
	s.prev, s.next = 0, c.partial
	if c.partial != 0 {
		At[slab](c.partial).prev = AddressOf(s)
	}
	c.partial = AddressOf(s)
}

func (c *class) unlink(s *slab) {
	if s.prev != 0 {
		At[slab](s.prev).next = s.next
	} else {
		c.partial = s.next
	}
	if s.next != 0 {
		At[slab](s.next).prev = s.prev
	}
}

func (c *class) retire(s *slab) {
	c.blocks -= int(s.capacity)
	c.pool.put(s)
}

func (c *class) retireIfEmpty() bool {
	empty := c.size != 0 && c.current != &exhausted && c.current.live == 0
	if empty {
		c.retire(c.current)
		c.current = &exhausted
	}
	return empty
}

// isSparse reports whether p's slab is worth draining. Moved blocks fill the
// current slab and then other partial ones, so one pass packs the class.
func (c *class) isSparse(p Ptr) bool {
	s := recordOf(p, c.shift)
	return s != c.current && s.live < s.capacity-s.capacity/16
}
