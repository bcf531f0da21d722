package listpack

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
)

// Explain describes the header and a page of entries, byte by byte.
func (v View) Explain(page explain.Page) explain.View {
	count := v.Len()
	from, to, next := page.Bounds(count)
	out := explain.View{Kind: "listpack", Next: next}
	out.AddFact("entries", count)
	out.AddFact("bytes", len(v))
	out.AddField(0, v[:countOffset], "size", strconv.Itoa(len(v)))
	counted := strconv.Itoa(count)
	if v.storedCount() == unknownCount {
		counted = "unknown"
	}
	out.AddField(countOffset, v[countOffset:HeaderSize], "count", counted)
	for i, p := from, v.Seek(from); i < to; i, p = i+1, v.Next(p) {
		entry := v.ExplainEntry(p)
		entry.Label = strconv.Itoa(i)
		out.Children = append(out.Children, entry)
	}
	if next == 0 {
		end := explain.View{Kind: "end"}
		end.AddField(int(v.End()), v[v.End():], "end", "")
		out.Children = append(out.Children, end)
	}
	return out
}

// ExplainEntry describes the entry at p, for the caller to label.
func (v View) ExplainEntry(p Pos) explain.View {
	e, next := v.Read(p)
	backlen := next - 1
	for v[backlen] >= 0x80 {
		backlen--
	}
	out := explain.View{Kind: "entry"}
	if e.IsInt() {
		out.AddField(int(p), v[p:backlen], "encoding", fmt.Sprintf("%d-bit integer %d", valueBits(v[p]), e.num))
	} else {
		data := backlen - Pos(len(e.str))
		out.AddField(int(p), v[p:data], "encoding", fmt.Sprintf("string, %d-bit length %d", valueBits(v[p]), len(e.str)))
		out.AddField(int(data), e.str, "data", explain.Text(e.str))
	}
	out.AddField(int(backlen), v[backlen:next], "backlen", strconv.Itoa(int(backlen-p)))
	return out
}

// valueBits returns the width of the integer or the length that a tag announces.
func valueBits(tag byte) int {
	switch {
	case tag < tagStr6:
		return 7
	case tag < tagInt13:
		return 6
	case tag < tagStr12:
		return 13
	case tag < tagStr32:
		return 12
	case tag == tagStr32:
		return 32
	default:
		return 8 * int(fixedSize(tag)-2)
	}
}

// Footprint accounts for a heap block that holds exactly this listpack. The
// total is exact. The payload is estimated from the first samples entries, or
// from all of them if samples is 0.
func (v View) Footprint(samples int) explain.Memory {
	payload, seen, p := 0, 0, Pos(HeaderSize)
	for ; p < v.End() && (samples <= 0 || seen < samples); seen++ {
		e, next := v.Read(p)
		if e.IsInt() {
			payload += (valueBits(v[p]) + 7) / 8
		}
		payload += len(e.str)
		p = next
	}
	if seen > 0 {
		payload = payload * (len(v) - EmptySize) / int(p-HeaderSize)
	}
	return explain.Block(len(v), payload)
}
