package ziplist_test

import (
	"bytes"
	"fmt"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/ziplist"
	"goredis/zmalloc"
)

func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	z := ziplist.New(heap, listpack.Text([]byte("hi")), listpack.Int(7), listpack.Int(300))
	fmt.Println(z.Explain(explain.Page{}))
	// Output:
	// ziplist entries=3 bytes=21
	//      0  15 00 00 00                 size: 21
	//      4  10 00 00 00                 tail: 16
	//      8  03 00                       count: 3
	//     20  ff                          end
	//   entry 0
	//       10  00                          prevlen: 0
	//       11  02                          encoding: 2-byte string
	//       12  68 69                       data: "hi"
	//   entry 1
	//       14  04                          prevlen: 4
	//       15  f8                          encoding: the integer 7
	//   entry 2
	//       16  02                          prevlen: 2
	//       17  c0                          encoding: 2-byte integer
	//       18  2c 01                       data: 300
}

func ExampleCascade() {
	heap := zmalloc.New()
	defer heap.Close()
	text := func(n int) ziplist.Entry { return listpack.Text(bytes.Repeat([]byte("x"), n)) }

	z := ziplist.New(heap, text(250), text(250), text(18), text(18))
	cascade := z.Insert(z.First(), text(297))
	for _, entry := range z.ExplainCascade(explain.Page{}, cascade).Children {
		prevlen := entry.Fields[0]
		fmt.Printf("prevlen %3s in %d bytes, resized: %v\n", prevlen.Meaning, prevlen.Size, entry.Fact("cascade") != "")
	}
	// Output:
	// prevlen   0 in 1 bytes, resized: false
	// prevlen 300 in 5 bytes, resized: true
	// prevlen 257 in 5 bytes, resized: true
	// prevlen 257 in 5 bytes, resized: true
	// prevlen  24 in 1 bytes, resized: false
}
