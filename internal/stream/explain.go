package stream

import (
	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

// shownEntries is the most entries that one node's description lists.
const shownEntries = 16

// Explain describes a page of the stream's parts: its nodes, then its groups.
// The first page also has the start of the radix tree.
func (s Stream) Explain(page explain.Page) explain.View {
	from, to, next := page.Bounds(s.nodes().Len() + s.GroupCount())
	v := explain.View{Kind: "stream", Next: next}
	v.AddFact("length", s.Len())
	v.AddFact("nodes", s.nodes().Len())
	v.AddFact("groups", s.GroupCount())
	v.AddFact("last-id", s.h.history.LastID)
	if from == 0 {
		v.Children = append(v.Children, s.nodes().Explain(explain.Page{}))
	}
	i := 0
	describe := func(tree rax.Tree, part func(zmalloc.Ptr) explain.View) {
		for _, p := range tree.All() {
			if i == to {
				return
			}
			if i++; i > from {
				v.Children = append(v.Children, part(p))
			}
		}
	}
	describe(s.nodes(), func(p zmalloc.Ptr) explain.View { return nodeAt(p).explain() })
	describe(s.groups(), func(p zmalloc.Ptr) explain.View { return s.groupAt(p).explain() })
	return v
}

// Trace describes the radix tree's search for the node that would hold id.
func (s Stream) Trace(id ID) explain.View {
	if n := s.nodeFor(id); n != nil {
		id = n.master
	}
	key := id.Key()
	return s.nodes().Trace(key[:])
}

// fieldWriter adds consecutive elements of a listpack to a view.
type fieldWriter struct {
	view explain.View
	lp   listpack.View
	at   listpack.Pos
}

// add shows the next count elements, under each name in turn. Past a page of
// them it only steps over the rest.
func (w *fieldWriter) add(count int, names ...string) {
	for i := range count * len(names) {
		e, next := w.lp.Read(w.at)
		if i < explain.DefaultCount {
			meaning := explain.Text(e.Str())
			if e.IsInt() {
				meaning = e.String()
			}
			w.view.AddField(int(w.at), w.lp[w.at:next], names[i%len(names)], meaning)
		}
		w.at = next
	}
}

func (n *node) explain() explain.View {
	lp := n.listpack()
	v := explain.View{Kind: "node", Label: n.master.String()}
	v.AddFact("live", n.live)
	v.AddFact("deleted", n.deleted)
	v.AddFact("bytes", len(lp))
	w := fieldWriter{explain.View{Kind: "master"}, lp, listpack.HeaderSize}
	w.add(1, "live", "deleted", "fields")
	w.add(int(n.fields), "field")
	w.add(1, "end")
	v.Children = append(v.Children, w.view)

	for len(v.Children) <= shownEntries && w.at != lp.End() {
		var e Entry
		n.read(lp, w.at, &e)
		w.view = explain.View{Kind: "entry", Label: e.ID.String()}
		w.view.AddFact("tombstone", !e.isLive())
		w.add(1, "flags", "ms delta", "seq delta")
		if e.flags&sameFieldsFlag != 0 {
			w.add(e.fields, "value")
		} else {
			w.add(1, "fields")
			w.add(e.fields, "field", "value")
		}
		w.add(1, "length")
		v.Children = append(v.Children, w.view)
	}
	return v
}

func (g Group) explain() explain.View {
	v := explain.View{Kind: "group", Label: explain.Text(g.Name())}
	v.AddFact("last-delivered-id", g.LastID())
	v.AddFact("consumers", g.g.state.Consumers)
	v.AddFact("pending", g.g.state.Pending)
	v.AddFact("released", g.g.state.Released)
	return v
}

// Footprint accounts for the stream's memory, estimating each kind of part from
// the first samples of them, or reading all if samples is 0.
func (s Stream) Footprint(samples int) explain.Memory {
	m := explain.Block(zmalloc.SizeOf[header](), 0).Plus(s.byAge().footprint(s.ProducerCount(), samples))
	m = m.Plus(treeFootprint(s.nodes(), samples, func(p zmalloc.Ptr) explain.Memory {
		n := nodeAt(p)
		used := zmalloc.SizeOf[node]() + len(n.listpack())
		payload := len(n.listpack()) - listpack.EmptySize
		return explain.Memory{Payload: payload, Headers: used - payload, Slack: int(n.allocated) - used}
	}))
	m = m.Plus(treeFootprint(s.groups(), samples, func(p zmalloc.Ptr) explain.Memory {
		return s.groupAt(p).footprint(samples)
	}))
	return m.Plus(treeFootprint(s.producers(), samples, func(at zmalloc.Ptr) explain.Memory {
		p := producerAt(at)
		var receipts explain.Memory
		seen := 0
		for r := receiptAt(p.oldest); r != nil && (samples == 0 || seen < samples); r = receiptAt(r.newer) {
			receipts = receipts.Plus(explain.Block(r.size(), r.iidLen))
			seen++
		}
		return namedBlock[producer](p.nameLen).Plus(receipts.Scaled(seen, p.count)).Plus(s.byHash(p).footprint(p.count, samples))
	}))
}

func (g Group) footprint(samples int) explain.Memory {
	pending := g.g.state.Pending
	return namedBlock[group](g.g.nameLen).
		Plus(explain.Block(zmalloc.SizeOf[record](), 0).Scaled(1, pending)).
		Plus(g.byID().footprint(pending, samples)).
		Plus(g.byTurn().footprint(pending, samples)).
		Plus(treeFootprint(g.consumers(), samples, func(p zmalloc.Ptr) explain.Memory {
			c := consumerAt(p)
			return namedBlock[consumer](c.c.nameLen).Plus(g.ownedBy(c).footprint(c.c.state.Pending, samples))
		}))
}

func namedBlock[T any](nameLen int) explain.Memory {
	return explain.Block(zmalloc.SizeOf[T]()+nameLen, nameLen)
}

// treeFootprint accounts for a tree and for what its values point to.
func treeFootprint(tree rax.Tree, samples int, part func(zmalloc.Ptr) explain.Memory) explain.Memory {
	var parts explain.Memory
	seen := 0
	for _, p := range tree.All() {
		parts = parts.Plus(part(p))
		if seen++; seen == samples {
			break
		}
	}
	return parts.Scaled(seen, tree.Len()).Plus(tree.Footprint(samples))
}

// footprint accounts for an index of count records, without the records.
func (x index) footprint(count, samples int) explain.Memory {
	var m explain.Memory
	blocks, links := 0, 0
	for b := blockAt(x.h.head); b != nil && (samples == 0 || blocks < samples); b = blockAt(b.next) {
		used := blockSize(b.count)
		m = m.Plus(explain.Memory{Headers: used, Slack: zmalloc.UsableSize(blockSize(b.capacity)) - used})
		blocks, links = blocks+1, links+int(b.count)
	}
	return m.Scaled(links, count).Plus(x.tree().Footprint(samples))
}
