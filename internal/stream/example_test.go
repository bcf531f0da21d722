package stream_test

import (
	"fmt"

	"goredis/internal/explain"
	"goredis/internal/stream"
	"goredis/zmalloc"
)

// A deleted entry stays in its node as a tombstone, and an entry with the
// master entry's fields stores only its values.
func ExampleStream_Explain() {
	heap := zmalloc.New()
	defer heap.Close()
	s := stream.New(heap, nil)
	s.Append(stream.ID{Ms: 5}, [][]byte{[]byte("a"), []byte("b")}, stream.Limits{})
	s.Append(stream.ID{Ms: 7, Seq: 1}, [][]byte{[]byte("x"), []byte("9")}, stream.Limits{})
	s.Delete(stream.ID{Ms: 5}, stream.KeepRefs)
	fmt.Println(s.Explain(explain.Page{}).Children[1])
	// Output:
	// node 5-0 live=1 deleted=1 bytes=44 number=0
	//   master
	//        6  01 01                       live: 1
	//        8  01 01                       deleted: 1
	//       10  01 01                       fields: 1
	//       12  81 61 02                    field: "a"
	//       15  00 01                       end: 0
	//   entry 5-0 tombstone=true
	//       17  03 01                       flags: 3
	//       19  00 01                       ms delta: 0
	//       21  00 01                       seq delta: 0
	//       23  81 62 02                    value: "b"
	//       26  04 01                       length: 4
	//   entry 7-1 tombstone=false
	//       28  00 01                       flags: 0
	//       30  02 01                       ms delta: 2
	//       32  01 01                       seq delta: 1
	//       34  01 01                       fields: 1
	//       36  81 78 02                    field: "x"
	//       39  09 01                       value: 9
	//       41  06 01                       length: 6
}
