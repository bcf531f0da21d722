package bitmap_test

import (
	"fmt"

	"goredis/internal/bitmap"
	"goredis/internal/explain"
)

func ExampleField() {
	u5 := bitmap.Field{Bits: 5}
	value := u5.Get([]byte("A!"), 6)
	wrapped, _ := u5.Add(value, 30, bitmap.Wrap)
	saturated, _ := u5.Add(value, 30, bitmap.Saturate)
	fmt.Println(value, wrapped, saturated)
	// Output: 9 7 31
}

func ExampleExplain() {
	fmt.Println(bitmap.Explain([]byte("A!"), explain.Page{}))
	// Output:
	// bitmap bits=16 set-on-page=4
	//      0  41                          bits: 0-7 are 01000001
	//      1  21                          bits: 8-15 are 00100001
}
