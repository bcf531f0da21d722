package quicklist_test

import (
	"fmt"
	"strings"

	"goredis/internal/explain"
	"goredis/quicklist"
	"goredis/zmalloc"
)

func printNodes(q quicklist.Quicklist) {
	var counts []int
	for n := q.FirstNode(); n != 0; n = n.Next() {
		counts = append(counts, n.Len())
	}
	var text []byte
	for e := range q.All() {
		text = e.AppendText(text)
	}
	fmt.Println(string(text), counts)
}

// An insertion into a full node splits it, and the pieces merge with their neighbours.
func ExampleQuicklist_Insert() {
	heap := zmalloc.New()
	defer heap.Close()

	q := quicklist.New(heap, quicklist.Options{Fill: 4})
	for _, letter := range []byte("abcdefghi") {
		q.PushBack([]byte{letter})
	}
	printNodes(q)
	q.Insert(5, true, []byte("X"))
	printNodes(q)
	// Output:
	// abcdefghi [4 4 1]
	// abcdefXghi [4 2 4]
}

func ExampleQuicklist_Explain() {
	heap := zmalloc.New()
	defer heap.Close()

	q := quicklist.New(heap, quicklist.Options{Fill: quicklist.DefaultFill})
	q.PushBack([]byte("hi"))
	q.PushBack([]byte(strings.Repeat("x", 9000)))
	fmt.Println(q.Explain(explain.Page{Count: 1}))
	// Output:
	// quicklist elements=2 nodes=2 fill=-2 compress-depth=0
	//   node 0 container=packed elements=1 bytes=11 percent-full=0
	//     listpack entries=1 bytes=11
	//          0  0b 00 00 00                 size: 11
	//          4  01 00                       count: 1
	//       entry 0
	//            6  82                          encoding: string, 6-bit length 2
	//            7  68 69                       data: "hi"
	//            9  03                          backlen: 3
	//       end
	//           10  ff                          end
	//   more from 1
}
