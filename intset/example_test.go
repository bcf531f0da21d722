package intset_test

import (
	"fmt"

	"goredis/internal/explain"
	"goredis/intset"
	"goredis/zmalloc"
)

func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	s := intset.New(heap)
	for _, v := range []int64{300, -1, 5} {
		s.Add(v)
	}
	fmt.Printf("% x\n", s.Bytes())
	s.Add(70000)
	fmt.Println(s.Explain(explain.Page{}))
	// Output:
	// 02 00 00 00 03 00 00 00 ff ff 05 00 2c 01
	// intset bytes=24 entries=4
	//      0  04 00 00 00                 width: 4 bytes a member
	//      4  04 00 00 00                 count: 4
	//      8  ff ff ff ff                 member: -1
	//     12  05 00 00 00                 member: 5
	//     16  2c 01 00 00                 member: 300
	//     20  70 11 01 00                 member: 70000
}

func ExampleIntset_Intersect() {
	heap := zmalloc.New()
	defer heap.Close()

	primes := intset.New(heap, 2, 3, 5, 7, 11)
	fmt.Println(primes.Intersect([]int64{1, 3, 9, 11}))
	// Output: [3 11]
}
