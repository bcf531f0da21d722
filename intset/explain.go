package intset

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
)

// Explain describes the header and one page of members.
func (s Intset) Explain(page explain.Page) explain.View {
	encoded, width := s.Bytes(), s.Width()
	from, to, next := page.Bounds(s.Len())
	view := explain.View{Kind: "intset", Next: next}
	view.AddFact("bytes", len(encoded))
	view.AddFact("entries", s.Len())
	view.AddField(0, encoded[:countOffset], "width", fmt.Sprintf("%d bytes a member", width))
	view.AddField(countOffset, encoded[countOffset:HeaderSize], "count", strconv.Itoa(s.Len()))
	for i := from; i < to; i++ {
		offset := HeaderSize + i*width
		view.AddField(offset, encoded[offset:offset+width], "member", strconv.FormatInt(s.Get(i), 10))
	}
	return view
}

// Footprint accounts for the block.
func (s Intset) Footprint() explain.Memory { return explain.Block(s.Size(), s.Size()-HeaderSize) }
