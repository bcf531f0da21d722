package zmalloc_test

import (
	"fmt"

	"goredis/zmalloc"
)

func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	p := heap.Alloc(9)
	copy(p.Bytes(9), "off-heap!")
	fmt.Printf("%s takes %d bytes\n", p.Bytes(9), heap.Used())
	heap.Free(p, 9)
	// Output: off-heap! takes 12 bytes
}
