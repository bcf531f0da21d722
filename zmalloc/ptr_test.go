package zmalloc

import "testing"

func TestAtKeepsNil(t *testing.T) {
	for _, p := range make([]Ptr, 2) {
		if At[int](p) != nil {
			t.Error("a nil Ptr compares as non-nil")
		}
	}
}
