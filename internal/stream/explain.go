package stream

import (
	"cmp"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

// A node's description is long, so a page has few of them.
const (
	usualNodes = 4
	mostNodes  = 16
	// shownParts is the most entries of a node, or consumers or pending entries
	// of a group, that a page lists.
	shownParts = 16
)

// Explain describes the start of the radix tree, and a page of the nodes and of the groups.
func (s Stream) Explain(page explain.Page) explain.View {
	page.Count = min(cmp.Or(page.Count, usualNodes), mostNodes)
	from, to, next := page.Bounds(max(s.nodes().Len(), s.GroupCount()))
	v := explain.View{Kind: "stream", Next: next}
	v.AddFact("length", s.Len())
	v.AddFact("nodes", s.nodes().Len())
	v.AddFact("groups", s.GroupCount())
	v.AddFact("last-id", s.h.history.LastID)
	v.Children = append(v.Children, s.nodes().Explain(explain.Page{}))
	for i, p := range s.nodes().ValuesByRank(from, to) {
		node := nodeAt(p).explain(explain.Page{Count: shownParts})
		node.AddFact("number", from+i)
		v.Children = append(v.Children, node)
	}
	for _, p := range s.groups().ValuesByRank(from, to) {
		v.Children = append(v.Children, s.groupAt(p).explain())
	}
	return v
}

// ExplainNode describes one node, counted from 0, and a page of its entries.
func (s Stream) ExplainNode(number int, page explain.Page) (view explain.View, found bool) {
	for _, p := range s.nodes().ValuesByRank(number, number+1) {
		return nodeAt(p).explain(page), true
	}
	return view, false
}

// Trace describes the radix tree's search for the node that would hold id, and
// ends with that node.
func (s Stream) Trace(id ID) explain.View {
	n := s.nodeFor(id)
	if n != nil {
		id = n.master
	}
	key := id.Key()
	v := s.nodes().Trace(key[:])
	v.Label = id.String()
	if n != nil {
		v.Children = append(v.Children, n.explain(explain.Page{Count: shownParts}))
	}
	return v
}

// TailSize returns the entries, tombstones included, and the bytes of the last node.
func (s Stream) TailSize() (entries, bytes int) {
	if tail := nodeAt(s.h.tail); tail != nil {
		return int(tail.live) + int(tail.deleted), len(tail.listpack())
	}
	return 0, 0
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

func (n *node) explain(page explain.Page) explain.View {
	lp := n.listpack()
	from, to, next := page.Bounds(int(n.live) + int(n.deleted))
	v := explain.View{Kind: "node", Label: n.master.String(), Next: next}
	v.AddFact("live", n.live)
	v.AddFact("deleted", n.deleted)
	v.AddFact("bytes", len(lp))
	w := fieldWriter{explain.View{Kind: "master"}, lp, listpack.HeaderSize}
	w.add(1, "live", "deleted", "fields")
	w.add(int(n.fields), "field")
	w.add(1, "end")
	v.Children = append(v.Children, w.view)

	for i := range to {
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
		if i >= from {
			v.Children = append(v.Children, w.view)
		}
	}
	return v
}

func (g Group) explain() explain.View {
	v := explain.View{Kind: "group", Label: explain.Text(g.Name())}
	v.AddFact("last-delivered-id", g.LastID())
	v.AddFact("consumers", g.g.state.Consumers)
	v.AddFact("pending", g.g.state.Pending)
	v.AddFact("released", g.g.state.Released)
	for _, p := range g.consumers().ValuesByRank(0, shownParts) {
		c := explain.View{Kind: "consumer", Label: explain.Text(consumerAt(p).Name())}
		c.AddFact("pending", consumerAt(p).State().Pending)
		v.Children = append(v.Children, c)
	}
	shown := 0
	for p := range g.PendingFrom(ID{}, Consumer{}) {
		entry := explain.View{Kind: "pending", Label: p.ID.String()}
		if p.Owner.Exists() {
			entry.AddFact("owner", explain.Text(p.Owner.Name()))
		}
		entry.AddFact("deliveries", p.Deliveries)
		v.Children = append(v.Children, entry)
		if shown++; shown == shownParts {
			break
		}
	}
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
