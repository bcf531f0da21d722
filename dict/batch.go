package dict

import (
	"iter"

	"goredis/zmalloc"
)

// batchSize is how many searches wait for memory together. A batch takes as many
// waits as its longest chain has nodes, so a bigger one wastes fewer.
const batchSize = 64

// The bytes around a node that are fetched with it: enough for the owner's
// header, a short key and a short value.
const (
	spanFirst = -4
	spanLast  = 35
)

// FindAll sets nodes[i] to Find(keys[i]) for every key. In a table bigger than
// the cache it is several times faster than that, as it waits for all the buckets
// at once, then for all the first nodes, and so on down the chains.
func (d Dict) FindAll(keys [][]byte, nodes []zmalloc.Ptr) {
	var hashes [batchSize]uint64
	for start := 0; start < len(keys); start += batchSize {
		batch := keys[start:min(start+batchSize, len(keys))]
		for i, key := range batch {
			hashes[i] = d.env.Hash(key)
		}
		d.FindAllHashed(hashes[:len(batch)], batch, nodes[start:])
	}
}

// FindAllHashed is [Dict.FindAll] for a caller that has the keys' hashes.
func (d Dict) FindAllHashed(hashes []uint64, keys [][]byte, nodes []zmalloc.Ptr) {
	for len(keys) > batchSize {
		d.FindAllHashed(hashes, keys[:batchSize], nodes)
		hashes, keys, nodes = hashes[batchSize:], keys[batchSize:], nodes[batchSize:]
	}
	hashes, nodes = hashes[:len(keys)], nodes[:len(keys)]
	for i, hash := range hashes {
		nodes[i] = zmalloc.AddressOf(d.h.bucketFor(hash))
	}
	searchBuckets(hashes, keys, nodes)
}

// FindInEach sets nodes[i] to dicts[i].Find(keys[i]), for up to 32 keys, waiting
// for memory as [Dict.FindAll] does.
func FindInEach(dicts []Dict, keys [][]byte, nodes []zmalloc.Ptr) {
	var hashes [batchSize]uint64
	for i, d := range dicts {
		hashes[i] = d.env.Hash(keys[i])
		nodes[i] = zmalloc.AddressOf(d.h.bucketFor(hashes[i]))
	}
	searchBuckets(hashes[:len(dicts)], keys, nodes[:len(dicts)])
}

// searchBuckets replaces each bucket's address in nodes with the key's node, or nil.
func searchBuckets(hashes []uint64, keys [][]byte, nodes []zmalloc.Ptr) {
	zmalloc.PrefetchAll(nodes)

	var candidates [batchSize]zmalloc.Ptr
	var searches [batchSize]uint8 // which key each candidate is for
	open := 0
	for i, hash := range hashes {
		node := zmalloc.At[bucket](nodes[i]).candidates(hash)
		nodes[i] = 0
		candidates[open], searches[open] = node, uint8(i)
		if node != 0 {
			open++
		}
	}
	for open > 0 {
		level := candidates[:open]
		zmalloc.PrefetchSpans(level, spanFirst, spanLast)
		open = 0
		for j, node := range level {
			i := searches[j]
			if string(Key(node)) == string(keys[i]) {
				nodes[i] = node
			} else if node = next(node); node != 0 {
				candidates[open], searches[open] = node, i
				open++
			}
		}
	}
}

// walkChains visits the first node of every chain, then the second, and so on,
// fetching each level at once. visit may relink or free its node.
func walkChains(chains []zmalloc.Ptr, visit func(node zmalloc.Ptr) bool) bool {
	for len(chains) > 0 {
		zmalloc.PrefetchSpans(chains, spanFirst, spanLast)
		longer := 0
		for _, node := range chains {
			following := next(node)
			chains[longer] = following
			if following != 0 {
				longer++
			}
			if !visit(node) {
				return false
			}
		}
		chains = chains[:longer]
	}
	return true
}

// live returns the buckets that can hold nodes, in table 0 and in table 1.
func (h *header) live() [2][]bucket {
	return [2][]bucket{h.tables[0].all()[h.rehashIndex:], h.tables[1].all()}
}

// All iterates over the nodes. Nothing may be inserted or removed meanwhile.
func (d Dict) All() iter.Seq[zmalloc.Ptr] {
	return func(yield func(zmalloc.Ptr) bool) { d.each(yield) }
}

func (d Dict) each(visit func(zmalloc.Ptr) bool) {
	var chains [batchSize]zmalloc.Ptr
	found := 0
	for _, buckets := range d.h.live() {
		for _, b := range buckets {
			chains[found] = b.first()
			if b != 0 {
				found++
			}
			if found == batchSize {
				if !walkChains(chains[:], visit) {
					return
				}
				found = 0
			}
		}
	}
	walkChains(chains[:found], visit)
}
