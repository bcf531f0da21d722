package bitmap

import (
	"fmt"

	"goredis/internal/explain"
)

// Explain describes one page of b's bytes as bits. It reads no others.
func Explain(b []byte, page explain.Page) explain.View {
	from, to, next := page.Bounds(len(b))
	view := explain.View{Kind: "bitmap", Next: next}
	view.AddFact("bits", 8*len(b))
	if from < to {
		view.AddFact("set-on-page", Count(b, 8*from, 8*to-1))
	}
	for at := from; at < to; at++ {
		view.AddField(at, b[at:at+1], "bits", fmt.Sprintf("%d-%d are %08b", 8*at, 8*at+7, b[at]))
	}
	return view
}
