package hll

import (
	"fmt"

	"goredis/internal/explain"
)

// Explain describes the header and one page of the registers: of opcodes if the
// sketch is sparse, of three-byte groups of four registers if it is dense.
func (s Sketch) Explain(page explain.Page) explain.View {
	view := explain.View{Kind: "hll"}
	view.AddFact("encoding", s.Encoding())
	view.AddFact("bytes", len(s))
	var registers Registers
	if err := registers.Merge(s); err != nil {
		view.AddFact("error", err)
	} else {
		ranks := registers.histogram()
		view.Grid = registers.ranks[:]
		view.AddFact("estimate", ranks.estimate())
		view.AddFact("filled", RegisterCount-ranks[0])
		view.Children = []explain.View{ranks.explain()}
	}

	cache := "stale"
	if count, current := s.Cached(); current {
		cache = fmt.Sprint(count)
	}
	view.AddField(0, s[:encodingAt], "magic", magic)
	view.AddField(encodingAt, s[encodingAt:encodingAt+1], "encoding", s.Encoding())
	view.AddField(encodingAt+1, s[encodingAt+1:countAt], "unused", "")
	view.AddField(countAt, s[countAt:HeaderSize], "count", cache)
	if s.IsDense() {
		s.explainGroups(&view, page)
	} else {
		s.explainRuns(&view, page)
	}
	return view
}

// Encoding returns "dense" or "sparse".
func (s Sketch) Encoding() string {
	if s.IsDense() {
		return "dense"
	}
	return "sparse"
}

func (h *histogram) explain() explain.View {
	view := explain.View{Kind: "ranks"}
	for rank, registers := range h {
		if registers > 0 {
			view.AddFact(fmt.Sprint(rank), registers)
		}
	}
	return view
}

func (s Sketch) explainGroups(view *explain.View, page explain.Page) {
	from, to, next := page.Bounds(RegisterCount / 4)
	view.Next = next
	for group := from; group < to; group++ {
		at, first := HeaderSize+3*group, 4*group
		view.AddField(at, s[at:at+3], "registers", fmt.Sprintf("%d-%d hold %d %d %d %d", first, first+3,
			s.DenseRank(first), s.DenseRank(first+1), s.DenseRank(first+2), s.DenseRank(first+3)))
	}
}

func (s Sketch) explainRuns(view *explain.View, page explain.Page) {
	from, to, _ := page.Bounds(RegisterCount) // no sound sketch has more opcodes
	index, at := 0, HeaderSize
	for first, run := range s.Runs() {
		if index == to {
			view.Next = to % RegisterCount
			return
		}
		if index >= from {
			view.AddField(at, s[at:at+int(run.Size)], run.opcode(),
				fmt.Sprintf("%d-%d hold %d", first, first+run.Length-1, run.Rank))
		}
		index, at = index+1, at+int(run.Size)
	}
}

func (r Run) opcode() string {
	switch {
	case r.Rank > 0:
		return "VAL"
	case r.Size == 1:
		return "ZERO"
	default:
		return "XZERO"
	}
}
