package zmalloc

import "fmt"

const (
	redZoneSize  = 8
	redZone      = 0xa5a5a5a5a5a5a5a5
	freshByte    = 0xcd
	freedByte    = 0xdd
	maxScribbled = 64 << 10 // so that huge blocks stay lazily mapped
)

// guard is the checked build's record of the live blocks and their sizes.
type guard map[Ptr]int

func (h *Heap) checkedAlloc(n int, zeroed bool) Ptr {
	if h.guard == nil {
		h.guard = guard{}
	}
	used := h.used
	p := h.alloc(guardedSize(n), zeroed).Add(redZoneSize)
	h.used = used + UsableSize(n)
	h.guard[p] = n
	p.SetU64(-redZoneSize, redZone)
	p.SetU64(n, redZone)
	if !zeroed {
		scribble(p, n, freshByte)
	}
	return p
}

func (h *Heap) checkedFree(p Ptr, n int) {
	size, live := h.guard[p]
	switch {
	case !live:
		panic(fmt.Sprintf("zmalloc: free of %#x, which is not a live block", p))
	case size != n:
		panic(fmt.Sprintf("zmalloc: a block of %d bytes was freed as %d", size, n))
	case p.U64(-redZoneSize) != redZone || p.U64(n) != redZone:
		panic(fmt.Sprintf("zmalloc: a write went outside a block of %d bytes", n))
	}
	delete(h.guard, p)
	scribble(p, n, freedByte)
	used := h.used
	h.free(p.Add(-redZoneSize), guardedSize(n))
	h.used = used - UsableSize(n)
}

func guardedSize(n int) int { return n + 2*redZoneSize }

func scribble(p Ptr, n int, value byte) {
	b := p.Bytes(min(n, maxScribbled))
	if len(b) == 0 {
		return
	}
	b[0] = value
	for filled := 1; filled < len(b); filled *= 2 {
		copy(b[filled:], b[:filled])
	}
}
