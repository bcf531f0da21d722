package dict

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Validate checks the invariants. It reads every node.
func (d Dict) Validate() error {
	count := 0
	for t := range d.h.tables {
		buckets := d.h.tables[t].all()
		for i := range buckets {
			for node := buckets[i].first(); node != 0; node = next(node) {
				if count++; count > d.Len() {
					return fmt.Errorf("dict: more nodes than the %d counted", d.Len())
				}
				key := Key(node)
				if d.h.bucketFor(d.Hash(key)) != &buckets[i] || d.Find(key) != node {
					return fmt.Errorf("dict: %s in table %d, bucket %d is misplaced or repeated", explain.Text(key), t, i)
				}
			}
		}
	}
	if count != d.Len() {
		return fmt.Errorf("dict: %d nodes, and %d counted", count, d.Len())
	}
	return nil
}

// Footprint accounts for the dict's memory, estimating that of the nodes from
// the first samples of them, or from all if samples is 0.
func (d Dict) Footprint(samples int, ofNode func(node zmalloc.Ptr) explain.Memory) explain.Memory {
	var nodes explain.Memory
	seen := 0
	for node := range d.All() {
		nodes = nodes.Plus(ofNode(node))
		if seen++; seen == samples {
			break
		}
	}
	total := nodes.Scaled(seen, d.Len()).Plus(explain.Block(zmalloc.SizeOf[header](), 0))
	total.Headers += d.Buckets() * bucketSize
	return total
}

// Explain describes a page of buckets in each table, with their chains.
// describe, if not nil, adds the owner's part of each node.
func (d Dict) Explain(page explain.Page, describe func(node zmalloc.Ptr, view *explain.View)) explain.View {
	view := explain.View{Kind: "dict"}
	view.AddFact("used", d.Len())
	if d.Rehashing() {
		view.AddFact("rehash-index", d.h.rehashIndex)
	}
	for t := range d.h.tables {
		buckets := d.h.tables[t].all()
		if len(buckets) == 0 {
			continue
		}
		table := explain.View{Kind: "table", Label: strconv.Itoa(t)}
		table.AddFact("size", len(buckets))
		from, to, nextPage := page.Bounds(len(buckets))
		for i := from; i < to; i++ {
			table.Children = append(table.Children, d.explainBucket(i, buckets[i], describe))
		}
		view.Next = max(view.Next, nextPage)
		view.Children = append(view.Children, table)
	}
	return view
}

func (d Dict) explainBucket(index int, b bucket, describe func(zmalloc.Ptr, *explain.View)) explain.View {
	view := explain.View{Kind: "bucket", Label: strconv.Itoa(index)}
	for node := b.first(); node != 0; node = next(node) {
		if len(view.Children) == explain.DefaultCount {
			view.AddFact("chain", b.length())
			break
		}
		child := explain.View{Kind: "node", Label: explain.Text(Key(node))}
		// The bits that choose a bucket now and after the next doubling.
		shown := 2*uint64(max(d.h.tables[0].size, d.h.tables[1].size)) - 1
		child.AddFact("hash", fmt.Sprintf("..%0*b", len(strconv.FormatUint(shown, 2)), d.Hash(Key(node))&shown))
		if describe != nil {
			describe(node, &child)
		}
		view.Children = append(view.Children, child)
	}
	return view
}
