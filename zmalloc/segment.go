package zmalloc

import (
	"math/bits"
	"slices"
)

const (
	segmentSize = 32 << 20
	recordSize  = 40 // of a slab struct
	recordsSize = 20 << 10
	trimStep    = 1 << 20
)

// slabShifts are the three slab sizes. Each holds at least seven of its blocks.
var slabShifts = [...]uint{16, 18, 22}

func poolFor(blockSize int) int {
	switch {
	case blockSize <= 2<<10:
		return 0
	case blockSize <= 16<<10:
		return 1
	}
	return 2
}

func recordOf(p Ptr, shift uint) *slab {
	return At[slab](p&^(segmentSize-1) + p&(segmentSize-1)>>(shift&63)*recordSize)
}

type segment struct {
	base        Ptr
	unused      [8]uint64 // a bit for each slab that has no memory behind it
	unusedCount int
	huge        bool
}

// slabPool supplies slabs of one size.
type slabPool struct {
	system    *system
	shift     uint
	segments  []*segment
	byBase    map[Ptr]*segment
	idle      Ptr // records of empty slabs that are still resident
	idleCount int
	growth    int // bytes taken from the system since the last trim
}

func (p *slabPool) slabsPerSegment() int { return segmentSize >> p.shift }

// take returns a slab's record and its memory.
func (p *slabPool) take() (s *slab, start Ptr, size int) {
	if p.idle != 0 {
		s = p.popIdle()
	} else {
		s = p.takeUnused()
	}
	base, index := locate(s)
	start, size = base.Add(index<<p.shift), 1<<p.shift
	if index == 0 {
		return s, start.Add(recordsSize), size - recordsSize
	}
	return s, start, size
}

func (p *slabPool) put(s *slab) {
	s.next = p.idle
	p.idle = AddressOf(s)
	p.idleCount++
}

func (p *slabPool) popIdle() *slab {
	s := At[slab](p.idle)
	p.idle = s.next
	p.idleCount--
	return s
}

func locate(s *slab) (base Ptr, index int) {
	record := AddressOf(s)
	return record &^ (segmentSize - 1), int(record&(segmentSize-1)) / recordSize
}

// takeUnused fills the oldest segments first, which lets the newest ones empty.
func (p *slabPool) takeUnused() *slab {
	var seg *segment
	if i := slices.IndexFunc(p.segments, func(s *segment) bool { return s.unusedCount > 0 }); i >= 0 {
		seg = p.segments[i]
	} else {
		seg = p.addSegment()
	}
	word := slices.IndexFunc(seg.unused[:], func(w uint64) bool { return w != 0 })
	index := word*64 + bits.TrailingZeros64(seg.unused[word])
	seg.unused[word] &= seg.unused[word] - 1
	seg.unusedCount--
	p.supplyPages(seg, index)
	return At[slab](seg.base.Add(index * recordSize))
}

func (p *slabPool) addSegment() *segment {
	seg := &segment{base: p.system.mapAligned(segmentSize)}
	adviseHugePages(seg.base, segmentSize, false)
	for index := range p.slabsPerSegment() {
		seg.markUnused(index)
	}
	p.segments = append(p.segments, seg)
	p.byBase[seg.base] = seg
	return seg
}

func (s *segment) markUnused(index int) {
	s.unused[index/64] |= 1 << (index % 64)
	s.unusedCount++
}

// trim returns some idle slabs to the system, and reports whether there were any.
func (p *slabPool) trim() bool {
	if p.idle == 0 {
		return false
	}
	p.growth = 0
	for released := 0; p.idle != 0 && released < trimStep; released += 1 << p.shift {
		p.release(locate(p.popIdle()))
	}
	return true
}

func (s *segment) isUnused(index int) bool { return s.unused[index/64]&(1<<(index%64)) != 0 }

func (p *slabPool) release(base Ptr, index int) {
	seg := p.byBase[base]
	seg.markUnused(index)
	if seg.unusedCount == p.slabsPerSegment() {
		p.system.unmap(base, segmentSize)
		delete(p.byBase, base)
		p.segments = slices.DeleteFunc(p.segments, func(s *segment) bool { return s == seg })
		return
	}
	p.discard(seg, index)
}

func (p *slabPool) close() {
	for _, seg := range p.segments {
		p.system.unmap(seg.base, segmentSize)
	}
	p.segments = nil
}
