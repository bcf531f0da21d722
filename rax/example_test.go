package rax_test

import (
	"fmt"

	"goredis/internal/explain"
	"goredis/rax"
	"goredis/zmalloc"
)

func ExampleTree_Seek() {
	heap := zmalloc.New()
	defer heap.Close()
	tree := rax.New(heap)
	for i, word := range []string{"ant", "anthem", "any"} {
		tree.Insert([]byte(word), zmalloc.Ptr(i))
	}
	key, value, _ := tree.Seek(rax.AtMost, []byte("antler"), nil)
	fmt.Println(string(key), value)
	key, value, _ = tree.Seek(rax.Above, key, key)
	fmt.Println(string(key), value)
	// Output:
	// anthem 1
	// any 2
}

// A second key splits the first one's path where the two differ.
func ExampleTree_Explain() {
	heap := zmalloc.New()
	defer heap.Close()
	tree := rax.New(heap)
	tree.Insert([]byte("annibale"), 0)
	tree.Insert([]byte("annibali"), 0)
	fmt.Println(tree.Explain(explain.Page{Count: 3}))
	// Output:
	// rax keys=2 nodes=4
	//   path depth=0 key=false bytes=17
	//        0  1d 00 00 00                 header: 7 labels
	//        4  61 6e 6e 69 62 61 6c        labels: "annibal"
	//   branch depth=1 via="annibal" key=false bytes=18
	//        0  08 00 00 00                 header: 2 labels
	//        4  65 69                       labels: "ei"
	//   leaf depth=2 via="e" key=true bytes=10
	//        0  02 00 00 00                 header: 0 labels
	//   more from 3
}

func ExampleTree_Trace() {
	heap := zmalloc.New()
	defer heap.Close()
	tree := rax.New(heap)
	for _, word := range []string{"ant", "anthem", "any"} {
		tree.Insert([]byte(word), 0)
	}
	trace := tree.Trace([]byte("antler"))
	for _, step := range trace.Children {
		fmt.Println(step.Kind, "wanting", step.Fact("wanted"))
	}
	fmt.Println("found:", trace.Fact("found"))
	// Output:
	// path wanting "antler"
	// branch wanting "tler"
	// path wanting "ler"
	// found: false
}
