package dict

import (
	"math/bits"

	"goredis/zmalloc"
)

// Chains up to these lengths are picked in proportion to their length.
const (
	fairChainSmall = 8
	fairChainBig   = 4
)

// Random returns a random node, or nil if there is none (dictGetFairRandomKey).
//
// Picking a bucket and then a node would favour nodes in short chains, so a
// bucket is accepted with a chance that grows with its chain. In a big table the
// filter stands in for the chain's length, which saves reading rejected chains.
func (d Dict) Random() zmalloc.Ptr {
	if d.Len() == 0 {
		return 0
	}
	live, random := d.h.live(), d.env.Random
	for {
		draw := random.Uint64() // its high bits choose the bucket, and its low bits the chance
		index, _ := bits.Mul64(draw, uint64(len(live[0])+len(live[1])))
		b := pick(live, int(index))
		if b == 0 {
			continue
		}
		if d.h.tables[0].size < bigTableSize {
			if int(draw%fairChainSmall) >= b.length() {
				continue
			}
		} else if int(draw%fairChainBig) >= bits.OnesCount64(uint64(b&^zmalloc.PtrMask)) {
			continue
		}
		node := b.first()
		for range random.IntN(b.length()) {
			node = next(node)
		}
		return node
	}
}

func pick(live [2][]bucket, index int) bucket {
	if index < len(live[0]) {
		return live[0][index]
	}
	return live[1][index-len(live[0])]
}

func (b bucket) length() int {
	n := 0
	for node := b.first(); node != 0; node = next(node) {
		n++
	}
	return n
}

// Sample appends at least n distinct nodes, or all of them, from neighbouring
// buckets at a random place (dictGetSomeKeys). It is much cheaper than n calls of
// Random, and as good for eviction, since a node's place says nothing of its use.
func (d Dict) Sample(n int, nodes []zmalloc.Ptr) []zmalloc.Ptr {
	live := d.h.live()
	total := len(live[0]) + len(live[1])
	goal := len(nodes) + min(n, d.Len())
	var storage [batchSize]zmalloc.Ptr
	for index, left := d.env.Random.IntN(total), total; len(nodes) < goal; {
		chains := storage[:0]
		for ; left > 0 && len(chains) < min(goal-len(nodes), batchSize); left-- {
			if b := pick(live, index); b != 0 {
				chains = append(chains, b.first())
			}
			if index++; index == total {
				index = 0
			}
		}
		walkChains(chains, func(node zmalloc.Ptr) bool {
			nodes = append(nodes, node)
			return true
		})
	}
	return nodes
}
