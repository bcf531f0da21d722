package hll_test

import (
	"fmt"
	"log"

	"goredis/hll"
	"goredis/internal/explain"
)

func visitors(from, to int) hll.Sketch {
	s := hll.New(nil)
	for id := from; id < to; id++ {
		if _, err := s.Add(fmt.Append(nil, "user:", id), hll.DefaultSparseMax); err != nil {
			log.Fatal(err)
		}
	}
	return s
}

func Example() {
	for _, n := range []int{100, 100_000} {
		s := visitors(0, n)
		count, err := s.Count()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d visitors count as %d, in %d %s bytes\n", n, count, len(s), s.Encoding())
	}
	// Output:
	// 100 visitors count as 100, in 283 sparse bytes
	// 100000 visitors count as 99471, in 12304 dense bytes
}

func ExampleRegisters() {
	var either hll.Registers
	for _, day := range []hll.Sketch{visitors(0, 6000), visitors(4000, 10000)} {
		if err := either.Merge(day); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(either.Count())
	// Output:
	// 10089
}

func ExampleSketch_Explain() {
	s := hll.New(nil)
	if _, err := s.Add([]byte("a"), hll.DefaultSparseMax); err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Explain(explain.Page{}))

	if err := s.Promote(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Explain(explain.Page{From: 12711 / 4, Count: 1}))
	// Output:
	// hll encoding=sparse bytes=21 estimate=1 filled=1
	//      0  48 59 4c 4c                 magic: HYLL
	//      4  01                          encoding: sparse
	//      5  00 00 00                    unused
	//      8  00 00 00 00 00 00 00 80     count: stale
	//     16  71 a6                       XZERO: 0-12710 hold 0
	//     18  84                          VAL: 12711-12711 hold 2
	//     19  4e 57                       XZERO: 12712-16383 hold 0
	//   ranks 0=16383 2=1
	// hll encoding=dense bytes=12304 estimate=1 filled=1
	//      0  48 59 4c 4c                 magic: HYLL
	//      4  00                          encoding: dense
	//      5  00 00 00                    unused
	//      8  00 00 00 00 00 00 00 80     count: stale
	//   9547  00 00 08                    registers: 12708-12711 hold 0 0 0 2
	//   ranks 0=16383 2=1
	//   more from 3178
}
