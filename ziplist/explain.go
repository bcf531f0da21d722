package ziplist

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
)

// Explain describes the header and one page of entries.
func (v View) Explain(page explain.Page) explain.View {
	return v.ExplainCascade(page, Cascade{})
}

// ExplainCascade is Explain just after a change. It gives each entry that the
// change resized the fact "cascade", its place in the run from 1 on.
func (v View) ExplainCascade(page explain.Page, c Cascade) explain.View {
	count := v.Len()
	from, to, next := page.Bounds(count)
	view := explain.View{Kind: "ziplist", Next: next}
	view.AddFact("entries", count)
	view.AddFact("bytes", len(v))
	if c.Count > 0 {
		view.AddFact("cascade", c.Count)
	}
	view.AddField(0, v[:tailAt], "size", strconv.Itoa(v.storedSize()))
	view.AddField(tailAt, v[tailAt:countAt], "tail", fmt.Sprint(v.storedTail()))
	view.AddField(countAt, v[countAt:headerSize], "count", strconv.Itoa(v.storedCount()))
	view.AddField(int(v.End()), v[v.End():], "end", "")

	for index, p, place := 0, v.First(), 0; index < to; index, p = index+1, v.Next(p) {
		if c.First != None && p >= c.First {
			place++
		}
		if index < from {
			continue
		}
		entry := v.explainEntry(index, v.layout(p))
		if place > 0 && place <= c.Count {
			entry.AddFact("cascade", place)
		}
		view.Children = append(view.Children, entry)
	}
	return view
}

func (v View) explainEntry(index int, l layout) explain.View {
	view := explain.View{Kind: "entry", Label: strconv.Itoa(index)}
	add := func(from, to Pos, name, meaning string) { view.AddField(int(from), v[from:to], name, meaning) }
	add(l.start, l.encoding, "prevlen", strconv.Itoa(l.prevlen))
	switch data := v[l.data:l.end]; {
	case v[l.encoding] < firstIntTag:
		add(l.encoding, l.data, "encoding", fmt.Sprintf("%d-byte string", len(data)))
		add(l.data, l.end, "data", explain.Text(data))
	case len(data) == 0:
		add(l.encoding, l.data, "encoding", "the integer "+v.entry(l).String())
	default:
		add(l.encoding, l.data, "encoding", fmt.Sprintf("%d-byte integer", len(data)))
		add(l.data, l.end, "data", v.entry(l).String())
	}
	return view
}
