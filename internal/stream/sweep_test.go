package stream

import (
	"testing"

	"goredis/zmalloc/zmalloctest"
)

func TestSweepClearsStreamsThatNobodyTouches(t *testing.T) {
	heap, census := zmalloctest.Heap(t), new(Census)
	var streams []Stream
	for i := range 300 {
		s := New(heap, census)
		s.SetWindow(Window{Seconds: 1 + i%2, Size: 10})
		s.AddReceipt([]byte("p"), []byte("early"), ID{Ms: 1000})
		s.AddReceipt([]byte("q"), []byte("late"), ID{Ms: 1500})
		streams = append(streams, s.Clone())
		s.Free()
		streams[i].RelocateSome(new(Relocation), unlimited)
	}
	for _, step := range []struct {
		now  int64
		want int
	}{{1999, 600}, {2000, 450}, {2500, 300}, {3499, 150}, {3500, 0}} {
		for census.Sweep(heap, step.now, 7) {
		}
		left := 0
		for _, s := range streams {
			left += s.Dedup().Tracked
		}
		if left != step.want {
			t.Errorf("%d receipts at %d, want %d", left, step.now, step.want)
		}
	}
	for _, s := range streams {
		s.Free()
	}
}
