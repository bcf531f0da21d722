package dict

import (
	"math/bits"

	"goredis/zmalloc"
)

const (
	minTableSize = 4
	minFillShare = 8  // shrink at one node to this many buckets
	emptyVisits  = 10 // empty buckets that may be passed for each chain wanted

	// From this size a table has outgrown the nearest cache, and a batch of chains
	// is moved on every few changes rather than one chain on each.
	bigTableSize    = 1024
	changesPerBatch = 8
)

func (d Dict) newTable(nodes int) table {
	size := 1 << bits.Len(uint(max(nodes, minTableSize)-1))
	return table{d.env.Heap.AllocTable(size * bucketSize), size}
}

// dropOldTable frees table 0 and puts table 1 in its place.
func (d Dict) dropOldTable() {
	if old := d.h.tables[0]; old.size != 0 {
		d.env.Heap.Free(old.buckets, old.size*bucketSize)
	}
	d.h.tables = [2]table{d.h.tables[1]}
	d.h.rehashIndex = 0
}

// Rehashing reports whether the dict has two tables.
func (d Dict) Rehashing() bool { return d.h.tables[1].size != 0 }

func (h *header) isSparse() bool {
	return h.tables[0].size > minTableSize && h.length*minFillShare <= h.tables[0].size
}

// maintain starts the resize that the dict needs, or advances the one under way.
func (d Dict) maintain() {
	switch h := d.h; {
	case !d.Rehashing():
		if !d.shouldPutOffGrowing() {
			d.resize(h.length + 1)
		}
	case h.tables[0].size < bigTableSize:
		d.Rehash(max(1, h.tables[0].size/h.tables[1].size)) // a shrink must outrun the removals
	case d.env.Random.Uint32()%changesPerBatch == 0:
		d.Rehash(batchSize)
	}
}

func (d Dict) resize(nodes int) {
	// When memory is short, longer chains are better than a failed insertion.
	if !d.env.Heap.CanAllocate(2 * nodes * bucketSize) {
		return
	}
	d.h.tables[1] = d.newTable(nodes)
	if d.h.length == 0 {
		d.dropOldTable()
	}
}

// Reserve starts growing the table, if need be, so that it holds n nodes (dictExpand).
func (d Dict) Reserve(n int) {
	if !d.Rehashing() && n > d.h.tables[0].size {
		d.resize(n)
	}
}

// Rehash moves up to n chains to the new table, and reports whether any
// rehashing remains (dictRehash).
func (d Dict) Rehash(n int) bool {
	h := d.h
	for ; n > 0 && d.Rehashing(); n -= batchSize {
		target := &h.tables[1]
		d.takeChains(min(n, batchSize), func(node zmalloc.Ptr) {
			hash := d.env.Hash(Key(node))
			target.at(hash&target.mask()).push(hash, node)
		})
		if h.rehashIndex == h.tables[0].size || h.length == 0 {
			d.dropOldTable()
			if h.isSparse() && h.length*minFillShare < h.tables[0].size {
				d.resize(h.length + 1)
			}
		}
	}
	return d.Rehashing()
}

// takeChains empties the next n occupied buckets of table 0, from the rehash
// index on, and hands their nodes to take.
func (d Dict) takeChains(n int, take func(node zmalloc.Ptr)) {
	h := d.h
	var chains [batchSize]zmalloc.Ptr
	buckets, found := h.tables[0].all(), 0
	for end := min(len(buckets), h.rehashIndex+n*emptyVisits); h.rehashIndex < end && found < n; h.rehashIndex++ {
		if b := &buckets[h.rehashIndex]; *b != 0 {
			chains[found] = b.first()
			found++
			*b = 0
		}
	}
	walkChains(chains[:found], func(node zmalloc.Ptr) bool {
		take(node)
		return true
	})
}
