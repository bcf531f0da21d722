package sds

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Validate checks the header's invariants.
func (s String) Validate() error {
	if w := s.width(); w != 1 && w != 2 && w != 4 && w != 8 {
		return fmt.Errorf("sds: header width is %d", w)
	}
	if s.Len() > s.Cap() {
		return fmt.Errorf("sds: length %d exceeds capacity %d", s.Len(), s.Cap())
	}
	return nil
}

// Footprint accounts for the string's memory.
func (s String) Footprint() explain.Memory {
	_, size := s.block()
	header := headerSize(s.width())
	return explain.Memory{Payload: s.Len(), Headers: header, Slack: zmalloc.UsableSize(size) - header - s.Len()}
}

// Explain describes the header and a page of the data, in rows of
// [explain.MaxFieldBytes] bytes.
func (s String) Explain(page explain.Page) explain.View {
	width, data := s.width(), s.Bytes()
	block, _ := s.block()
	header := block.Bytes(headerSize(width))

	view := explain.View{Kind: "sds"}
	view.AddFact("len", s.Len())
	view.AddFact("alloc", s.Cap())
	view.AddField(0, header[:width], "len", strconv.Itoa(s.Len()))
	view.AddField(width, header[width:2*width], "alloc", strconv.Itoa(s.Cap()))
	view.AddField(2*width, header[2*width:], "width", fmt.Sprintf("len and alloc have %d bits each", 8*width))

	const row = explain.MaxFieldBytes
	from, to, next := page.Bounds((len(data) + row - 1) / row)
	for start := from * row; start < to*row; start += row {
		part := data[start:min(start+row, len(data))]
		view.AddField(len(header)+start, part, "data", explain.Text(part))
	}
	view.Next = next
	if spare := s.Cap() - s.Len(); spare > 0 && next == 0 {
		// Spare bytes may hold what another key left behind, so they are not shown.
		view.Fields = append(view.Fields, explain.Field{
			Offset: len(header) + len(data), Size: spare, Name: "spare", Meaning: fmt.Sprintf("room for %d more", spare),
		})
	}
	return view
}
