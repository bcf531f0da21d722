package deadline_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"goredis/internal/deadline"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func TestFirstIsAlwaysTheEarliest(t *testing.T) {
	heap := zmalloctest.Heap(t)
	random := rand.New(rand.NewPCG(1, 2))
	var queue deadline.Queue
	var records []zmalloc.Ptr
	var deadlines []int64
	for step := 0; step < 20000 || len(records) > 0; step++ {
		at, i := random.Int64N(5000), random.IntN(max(len(records), 1))
		switch choice := random.IntN(10); {
		case step < 20000 && (len(records) == 0 || choice < 3):
			records, deadlines = append(records, heap.Alloc(deadline.RecordSize)), append(deadlines, at)
			queue.Add(heap, records[len(records)-1], at)
		case choice < 6:
			deadlines[i] = at
			queue.Change(records[i], at)
		case choice < 8:
			records[i] = heap.Relocate(records[i], deadline.RecordSize)
			queue.Moved(records[i])
			queue.Relocate(heap)
		default:
			queue.Remove(heap, records[i])
			heap.Free(records[i], deadline.RecordSize)
			records, deadlines = slices.Delete(records, i, i+1), slices.Delete(deadlines, i, i+1)
		}
		if step%16 != 0 || len(records) == 0 {
			continue
		}
		if err := queue.Validate(); err != nil {
			t.Fatal(err)
		}
		if got, want := deadline.Of(queue.First()), slices.Min(deadlines); got != want {
			t.Fatalf("step %d: the first deadline is %d, want %d", step, got, want)
		}
	}
}
