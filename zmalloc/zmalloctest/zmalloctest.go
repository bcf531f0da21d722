// Package zmalloctest gives tests a heap that reports leaks.
package zmalloctest

import (
	"testing"

	"goredis/zmalloc"
)

// Heap returns a new heap. The test fails if it ends with live blocks.
func Heap(t testing.TB) *zmalloc.Heap {
	t.Helper()
	heap := zmalloc.New()
	t.Cleanup(func() {
		if leaked := heap.Used(); leaked != 0 && !t.Failed() {
			t.Errorf("%d bytes leaked", leaked)
		}
		heap.Close()
	})
	return heap
}
