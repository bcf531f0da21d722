package zmalloc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

const (
	// reserveSize covers a new segment in every pool, with room to align one.
	reserveSize = 4 * segmentSize
	// runtimeRoom is left unmapped for Go's heap and threads, where a refusal is fatal.
	runtimeRoom = 128 << 20
	// creditStep is how much may be mapped between two probes.
	creditStep = 2 * segmentSize
	// reuseMargin is what must be freed after a refusal before jobs may use it again.
	reuseMargin = 1 << 20
)

// system is a heap's dealings with the operating system.
type system struct {
	mapped  int
	bulk    bool                       // see [Heap.BeginBulk]
	credit  int                        // what may be mapped before the system is asked again
	refused struct{ mapped, used int } // the heap when the system last had no room
	reserve Ptr                        // mapped and never touched; nil before the first probe and once spent
	reclaim func()                     // unmaps all that the heap retains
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
	s.grow(size)
	return p
}

func (s *system) grow(size int) {
	s.mapped += size
	s.credit -= max(size, 0)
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
		s.reserve, s.credit = 0, 0
	}
}

// probe renews the reserve, and asks whether n bytes can be had besides: from
// the system or else, going by used, from what was freed since it refused.
func (s *system) probe(n, used int) bool {
	if s.reserve != 0 && s.mapped <= s.refused.mapped && n < creditStep && used+n+reuseMargin <= s.refused.used {
		return true
	}
	if !s.hasRoom(n) {
		if s.reclaim(); !s.hasRoom(n) {
			if n < creditStep && s.mapped != s.refused.mapped {
				s.refused.mapped, s.refused.used = s.mapped, used
			}
			return false
		}
	}
	s.credit, s.refused.used = n+creditStep, 0
	return true
}

func (s *system) hasRoom(n int) bool {
	if s.reserve == 0 {
		p, err := tryMap(reserveSize)
		if err != nil {
			return false
		}
		s.reserve = p
	}
	// The extra lets big replies go on after writes have begun to be refused.
	return SystemHasRoom(n + creditStep + runtimeRoom/2)
}

// SystemHasRoom reports whether the system would give the process n more bytes,
// with some to spare. It is for code about to take much of Go's heap, and costs two system calls.
func SystemHasRoom(n int) bool {
	size := wholePages(n + runtimeRoom)
	p, err := tryMap(size)
	if err == nil {
		unmap(p, size)
	}
	return err == nil
}
