package zmalloc

import (
	"os"
	"slices"
)

const (
	reuseCandidates = 16
	// retainedWhileGrowing is how much may stay retained when fresh memory is mapped.
	retainedWhileGrowing = 4 << 20
)

type mapping struct {
	start Ptr
	size  int
}

// largeBlocks keeps the blocks that are mappings of their own.
type largeBlocks struct {
	system        *system
	live          map[Ptr]int
	retained      []mapping // oldest first
	retainedBytes int
}

func wholePages(size int) int {
	page := os.Getpagesize()
	return (size + page - 1) / page * page
}

func (l *largeBlocks) alloc(size int, zeroed bool) Ptr {
	size = wholePages(size)
	var p Ptr
	if !zeroed {
		p = l.reuse(size)
	}
	if p == 0 {
		l.makeWay(size)
		p = l.system.mustMap(size)
	}
	l.live[p] = size
	return p
}

// reuse spares a value that is replaced again and again its page faults.
func (l *largeBlocks) reuse(size int) Ptr {
	for i := len(l.retained) - 1; i >= max(0, len(l.retained)-reuseCandidates); i-- {
		if m := l.retained[i]; m.size == size {
			l.retained = slices.Delete(l.retained, i, i+1)
			l.retainedBytes -= size
			return m.start
		}
	}
	return 0
}

// makeWay returns as much as is about to be mapped. Blocks that do not fit
// the next request can be freed far faster than Trim is called.
func (l *largeBlocks) makeWay(size int) {
	for keep := max(l.retainedBytes-size, retainedWhileGrowing); l.retainedBytes > keep; {
		l.trim()
	}
}

func (l *largeBlocks) free(p Ptr) {
	size := l.live[p]
	delete(l.live, p)
	l.retained = append(l.retained, mapping{p, size})
	l.retainedBytes += size
}

// resize changes a block's size without copying, or returns nil if it cannot.
func (l *largeBlocks) resize(p Ptr, size int) Ptr {
	size = wholePages(size)
	l.makeWay(size - l.live[p])
	resized := remap(p, l.live[p], size)
	if resized != 0 {
		l.system.grow(size - l.live[p])
		delete(l.live, p)
		l.live[resized] = size
	}
	return resized
}

// trim unmaps the end of the oldest retained block, and reports whether there was one.
func (l *largeBlocks) trim() bool {
	if len(l.retained) == 0 {
		return false
	}
	m := &l.retained[0]
	step := min(m.size, hugePageSize)
	m.size -= step
	l.retainedBytes -= step
	l.system.unmap(m.start.Add(m.size), step)
	if m.size == 0 {
		l.retained = l.retained[1:]
	}
	return true
}

func (l *largeBlocks) close() {
	for l.trim() {
	}
	for p, size := range l.live {
		l.system.unmap(p, size)
	}
	clear(l.live)
}
