package zmalloc

// Huge pages make random access a little cheaper, but whoever first touches one waits
// while the kernel finds and clears 2 MiB: 5 ms in a virtual machine whose host has yet
// to supply that memory. Having the kernel merge small pages later costs the same, on
// whichever core it picks. So a heap takes huge pages only during a bulk load.

const (
	hugePageSize = 2 << 20

	// After this much unbroken growth a pool takes pages before they are touched.
	// A small or shrinking heap thus keeps no memory that it does not use.
	steadyGrowth = 4 << 20
)

// BeginBulk has the heap grow in huge pages at once, for a load that keeps nobody waiting.
func (h *Heap) BeginBulk() { h.system.bulk = true }

// EndBulk undoes [Heap.BeginBulk], and returns the pages that it took and did not use.
func (h *Heap) EndBulk() {
	h.system.bulk = false
	for i := range h.pools {
		for _, seg := range h.pools[i].segments {
			h.pools[i].endBulk(seg)
		}
	}
}

// AllocTable is [Heap.AllocZeroed] for a block that will be filled and read at random.
func (h *Heap) AllocTable(n int) Ptr {
	p := h.AllocZeroed(n)
	if h.system.bulk && n >= hugePageSize && !Checked {
		adviseHugePages(p, UsableSize(n), true)
	}
	return p
}

// supplyPages follows the taking of a segment's unused slab.
func (p *slabPool) supplyPages(seg *segment, index int) {
	size := 1 << p.shift
	if size >= hugePageSize {
		return // such a slab may be left mostly untouched
	}
	switch p.growth += size; {
	case p.growth < steadyGrowth:
	case p.system.bulk:
		seg.allowHugePages(true)
	default:
		populate(seg.base.Add(index<<p.shift), size) // cheaper than a fault for each page
	}
}

func (p *slabPool) endBulk(seg *segment) {
	if !seg.huge || seg.unusedCount == 0 {
		return
	}
	seg.allowHugePages(false)
	for index := range p.slabsPerSegment() {
		if seg.isUnused(index) {
			p.discard(seg, index)
		}
	}
}

// discard returns the pages of an unused slab.
func (p *slabPool) discard(seg *segment, index int) {
	seg.allowHugePages(false) // or the kernel would in time fill the hole again
	kept := 0
	if index == 0 {
		kept = 64 << 10 // the records, rounded up to any page size
	}
	discard(seg.base.Add(index<<p.shift+kept), 1<<p.shift-kept)
}

func (s *segment) allowHugePages(allowed bool) {
	if s.huge != allowed {
		s.huge = allowed
		adviseHugePages(s.base, segmentSize, allowed)
	}
}
