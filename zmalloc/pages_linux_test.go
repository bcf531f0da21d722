package zmalloc

import (
	"bytes"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func residentBytes(t *testing.T, h *Heap, p Ptr, size int) int {
	t.Helper()
	pages := size / os.Getpagesize()
	states := h.Alloc(pages + maxSlabBlockSize) // a mapping of its own
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(p), uintptr(size), uintptr(states)); errno != 0 {
		t.Fatal(errno)
	}
	return bytes.Count(states.Bytes(pages), []byte{1}) * os.Getpagesize()
}

func TestGrowthLeavesNoUnusedPagesResident(t *testing.T) {
	const blockSize, blocks = 1000, 7000
	for _, bulk := range []bool{false, true} {
		h := New()
		if bulk {
			h.BeginBulk()
		}
		var all []Ptr
		for i := range blocks {
			all = append(all, h.Alloc(blockSize))
			all[i].SetU64(0, uint64(i))
		}
		if bulk {
			h.EndBulk()
		}
		for i, p := range all {
			if p.U64(0) != uint64(i) {
				t.Fatalf("bulk %v: block %d changed", bulk, i)
			}
		}
		most := int(all[blocks-1]%segmentSize) + 1<<slabShifts[0]
		if got := residentBytes(t, h, all[0]&^(segmentSize-1), segmentSize); got > most || got < blocks*blockSize {
			t.Errorf("bulk %v: %d bytes are resident, where the slabs end by %d", bulk, got, most)
		}
		h.Close()
	}
}

func TestUntouchedSlabsNeverCountAsRetained(t *testing.T) {
	h := New()
	defer h.Close()
	for size := 20 << 10; size < 400<<10; size *= 2 {
		h.Free(h.Alloc(size), size)
	}
	for h.Trim(0) {
		if got := h.Stats().Retained; got > 0 {
			t.Fatalf("%d bytes are retained", got)
		}
	}
	if got := h.Stats().Mapped; got > 0 {
		t.Errorf("%d bytes are still mapped", got)
	}
}
