package quicklist

import (
	"slices"
	"testing"
)

func TestCutTakesTheWholeNodesOfAnEnd(t *testing.T) {
	const length, perNode = 43, 4
	for count := range length + 1 {
		for _, fromBack := range []bool{false, true} {
			q := numbered(t, Options{Fill: perNode, CompressDepth: int32(count % 3)}, length)
			q.buildDirectory()
			want, whole := texts(q), count/perNode*perNode
			switch {
			case count == length:
				whole = length
			case fromBack:
				whole = length - min((length-count+perNode-1)/perNode*perNode, length)
			}
			if fromBack {
				want = want[:length-whole]
			} else {
				want = want[whole:]
			}
			cut := q.Cut(count, fromBack)
			if err := q.Validate(); err != nil || cut.Len() != whole || !slices.Equal(texts(q), want) {
				t.Errorf("Cut(%d, %v) took %d, want %d, and left %q (%v)", count, fromBack, cut.Len(), whole, texts(q), err)
			}
			cut.Free()
		}
	}
}
