package zmalloc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// reserveSize covers a new segment in every pool, with room to align one.
const reserveSize = 8 * segmentSize

// system is a heap's dealings with the operating system.
type system struct {
	mapped  int
	reserve Ptr    // mapped and never touched; nil before the first probe and once spent
	reclaim func() // unmaps all that the heap retains
}

func tryMap(size int) (Ptr, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return Ptr(uintptr(p)), err
}

func unmap(p Ptr, size int) {
	if size == 0 {
		return
	}
	if err := unix.MunmapPtr(p.at(0), uintptr(size)); err != nil {
		// Cutting a hole fails at the limit on mappings. The memory can still go back.
		discard(p, size)
	}
}

func (s *system) mustMap(size int) Ptr {
	p, err := tryMap(size)
	if err != nil {
		s.dropReserve()
		if p, err = tryMap(size); err != nil {
			panic(fmt.Sprintf("zmalloc: out of memory mapping %d bytes, with the reserve spent: %v", size, err))
		}
	}
	s.mapped += size
	return p
}

// mapAligned maps size bytes at a multiple of size.
func (s *system) mapAligned(size int) Ptr {
	p := s.mustMap(2 * size)
	aligned := p.Add(size-1) &^ Ptr(size-1)
	lead := int(aligned - p)
	s.unmap(p, lead)
	s.unmap(aligned.Add(size), size-lead)
	return aligned
}

func (s *system) unmap(p Ptr, size int) {
	unmap(p, size)
	s.mapped -= size
}

func (s *system) dropReserve() {
	if s.reserve != 0 {
		unmap(s.reserve, reserveSize)
		s.reserve = 0
	}
}

// probe renews the reserve, and asks whether n bytes can be had besides.
func (s *system) probe(n int) bool {
	if s.hasRoom(n) {
		return true
	}
	s.reclaim()
	return s.hasRoom(n)
}

func (s *system) hasRoom(n int) bool {
	if s.reserve == 0 {
		p, err := tryMap(reserveSize)
		if err != nil {
			return false
		}
		s.reserve = p
	}
	size := wholePages(max(n, 1))
	p, err := tryMap(size)
	if err == nil {
		unmap(p, size)
	}
	return err == nil
}
