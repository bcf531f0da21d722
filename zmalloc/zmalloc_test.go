package zmalloc

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestClassesCoverEverySize(t *testing.T) {
	h := New()
	defer h.Close()
	for n := 0; n <= maxSlabBlockSize; n++ {
		if got := h.classes[classOf(n)].size; got != UsableSize(n) || got < n || got > max(8, n+3, n+n/16) {
			t.Fatalf("size %d has class size %d and usable size %d", n, got, UsableSize(n))
		}
	}
	if SizeOf[slab]() != recordSize || segmentSize>>slabShifts[0]*recordSize > recordsSize {
		t.Fatal("the slab records do not fit their space")
	}
}

type block struct {
	p    Ptr
	size int
	fill byte
}

func (b block) paint() { copy(b.p.Bytes(b.size), bytes.Repeat([]byte{b.fill}, b.size)) }

func allEqual(b []byte, v byte) bool { return bytes.Count(b, []byte{v}) == len(b) }

func TestBlocksKeepTheirBytes(t *testing.T) {
	h := New()
	defer h.Close()
	random := rand.New(rand.NewPCG(1, 2))
	size := func() int { return random.IntN(1 << random.IntN(random.IntN(22)+1)) }
	var blocks []block
	for step := range 30000 {
		if len(blocks) == 0 || random.IntN(3) == 0 {
			b := block{size: size(), fill: byte(step)}
			if b.p = h.AllocZeroed(b.size); !allEqual(b.p.Bytes(b.size), 0) {
				t.Fatalf("a zeroed block of %d bytes is not zero", b.size)
			}
			b.paint()
			blocks = append(blocks, b)
			continue
		}
		b := &blocks[random.IntN(len(blocks))]
		if !allEqual(b.p.Bytes(b.size), b.fill) {
			t.Fatalf("step %d: a block of %d bytes changed", step, b.size)
		}
		switch random.IntN(4) {
		case 0:
			b.p = h.Relocate(b.p, b.size)
			h.Trim(0)
		case 1:
			grown := size()
			b.p = h.ReallocZeroed(b.p, b.size, grown)
			kept := min(b.size, grown)
			if got := b.p.Bytes(grown); !allEqual(got[:kept], b.fill) || !allEqual(got[kept:], 0) {
				t.Fatalf("resizing from %d to %d bytes gave wrong contents", b.size, grown)
			}
			b.size = grown
			b.paint()
		default:
			h.Free(b.p, b.size)
			*b = blocks[len(blocks)-1]
			blocks = blocks[:len(blocks)-1]
		}
	}
	for _, b := range blocks {
		h.Free(b.p, b.size)
	}
	for h.Trim(0) {
	}
	if stats := h.Stats(); stats != (Stats{}) {
		t.Fatalf("an emptied heap reports %+v", stats)
	}
}

func TestOnePassOfRelocationPacksTheHeap(t *testing.T) {
	h := New()
	defer h.Close()
	random := rand.New(rand.NewPCG(3, 4))
	blocks := make([]Ptr, 200000)
	for i := range blocks {
		blocks[i] = h.Alloc(40)
	}
	random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
	for _, p := range blocks[20000:] {
		h.Free(p, 40)
	}
	before := h.Stats()
	for _, p := range blocks[:20000] {
		h.Relocate(p, 40)
	}
	if after := h.Stats(); before.Fragmented < 8*before.Used || after.Fragmented > after.Used/5 {
		t.Fatalf("before %+v, after %+v", before, after)
	}
}

func TestCanAllocateRefusesTheImpossible(t *testing.T) {
	h := New()
	defer h.Close()
	if !h.CanAllocate(100) || h.CanAllocate(1<<50) {
		t.Fatal("want 100 bytes granted and a petabyte refused")
	}
}

func TestGuardCatchesMisuse(t *testing.T) {
	for name, misuse := range map[string]func(*Heap, Ptr){
		"double free": func(h *Heap, p Ptr) { h.checkedFree(p, 20); h.checkedFree(p, 20) },
		"wrong size":  func(h *Heap, p Ptr) { h.checkedFree(p, 19) },
		"overrun":     func(h *Heap, p Ptr) { p.SetU8(20, 0); h.checkedFree(p, 20) },
		"underrun":    func(h *Heap, p Ptr) { p.SetU8(-1, 0); h.checkedFree(p, 20) },
	} {
		t.Run(name, func(t *testing.T) {
			h := New()
			defer h.Close()
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse(h, h.checkedAlloc(20, false))
		})
	}
}

func TestLargeBlocksThatCannotBeReusedDoNotPileUp(t *testing.T) {
	const size = 4 << 20
	for name, use := range map[string]func(h *Heap, round int){
		"zeroed":       func(h *Heap, _ int) { h.Free(h.AllocZeroed(size), size) },
		"ever smaller": func(h *Heap, round int) { h.Free(h.Alloc(8*size-round<<20), 8*size-round<<20) },
		"grown":        func(h *Heap, _ int) { h.Free(h.Realloc(h.Alloc(size), size, 8*size), 8*size) },
	} {
		h := New()
		for round := range 30 {
			use(h, round)
		}
		if retained := h.Stats().Retained; retained > 12*size {
			t.Errorf("%s: %d bytes are retained", name, retained)
		}
		h.Close()
	}
}
