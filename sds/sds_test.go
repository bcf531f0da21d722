package sds_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"goredis/internal/explain"
	"goredis/sds"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func TestAgainstSlice(t *testing.T) {
	heap := zmalloctest.Heap(t)
	random := rand.New(rand.NewPCG(1, 1))
	text := func() []byte {
		return bytes.Repeat([]byte{byte(1 + random.IntN(255))}, random.IntN(1<<random.IntN(random.IntN(22)+1)))
	}
	for range 100 {
		model := text()
		s := sds.New(heap, model)
		for range 20 {
			switch b := text(); random.IntN(5) {
			case 0:
				s.Append(b)
				model = append(model, b...)
			case 1:
				s.Extend(len(model) + len(b))
				model = append(model, make([]byte, len(b))...)
			case 2:
				model = model[:random.IntN(len(model)+1)]
				s.Truncate(len(model))
			case 3:
				if s.Overwrite(b) {
					model = b
				}
			default:
				s.Relocate()
			}
			if err := s.Validate(); err != nil || !bytes.Equal(s.Bytes(), model) {
				t.Fatalf("%d bytes differ from the model's %d; Validate: %v", s.Len(), len(model), err)
			}
			if got := s.Footprint().Total(); got != heap.Used() {
				t.Fatalf("the footprint is %d bytes, and the heap has %d", got, heap.Used())
			}
		}
		s.Free()
	}
}

func TestInline(t *testing.T) {
	heap := zmalloctest.Heap(t)
	for _, n := range []int{0, 1, 254, 255, 256, 70000} {
		want, size := bytes.Repeat([]byte("x"), n), sds.InlineSize(n)
		p := heap.Alloc(size)
		if end := sds.PutInline(p, want); end != p.Add(size) || end != sds.InlineEnd(p) || !bytes.Equal(sds.Inline(p), want) {
			t.Errorf("an inline string of %d bytes does not read back", n)
		}
		heap.Free(p, size)
	}
}

func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	s := sds.New(heap, []byte("hello"))
	s.Append([]byte("!"))
	fmt.Println(s.Explain(explain.Page{}))
	// Output:
	// sds len=6 alloc=13
	//      0  06                          len: 6
	//      1  0d                          alloc: 13
	//      2  01                          width: len and alloc have 8 bits each
	//      3  68 65 6c 6c 6f 21           data: "hello!"
	//      9                              spare: room for 7 more
}
