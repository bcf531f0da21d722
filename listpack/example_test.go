package listpack_test

import (
	"fmt"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/zmalloc"
)

// A small hash is its fields and values in turn.
func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	lp := listpack.New(heap)
	lp.AppendTexts([]byte("name"), []byte("goredis"), []byte("visits"), []byte("41"))

	visits := lp.Next(lp.Find([]byte("visits"), 1))
	lp.Replace(visits, listpack.Int(lp.Get(visits).Int()+1))

	for field, value := range lp.Pairs() {
		fmt.Println(field, value)
	}
	// Output:
	// name goredis
	// visits 42
}

func ExampleView_Explain() {
	heap := zmalloc.New()
	defer heap.Close()

	lp := listpack.New(heap, listpack.Text([]byte("hi")), listpack.Int(7), listpack.Int(-70000))
	fmt.Println(lp.Explain(explain.Page{}))
	fmt.Printf("%+v\n", lp.Footprint(0))
	// Output:
	// listpack entries=3 bytes=18
	//      0  12 00 00 00                 size: 18
	//      4  03 00                       count: 3
	//   entry 0
	//        6  82                          encoding: string, 6-bit length 2
	//        7  68 69                       data: "hi"
	//        9  03                          backlen: 3
	//   entry 1
	//       10  07                          encoding: 7-bit integer 7
	//       11  01                          backlen: 1
	//   entry 2
	//       12  f2 90 ee fe                 encoding: 24-bit integer -70000
	//       16  04                          backlen: 4
	//   end
	//       17  ff                          end
	// {Payload:6 Headers:12 Slack:2}
}
