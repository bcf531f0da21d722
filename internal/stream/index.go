package stream

import (
	"goredis/rax"
	"goredis/zmalloc"
)

const (
	minBlockLinks = 4
	maxBlockLinks = 128
)

// An index keeps links to records, sorted by a key that each record holds at
// the same offset. Keys are unique, and are pairs of numbers like IDs.
//
// The links lie in a chain of blocks, and a radix tree finds the block for a
// key. The first block is not in the tree: it takes every key below the
// second's. So a short index needs no tree, and neither does a queue, which is
// what pending entries mostly are.
type index struct {
	heap  *zmalloc.Heap
	h     *indexHeader
	keyAt int
}

type indexHeader struct {
	blocks     rax.Header
	head, tail zmalloc.Ptr
}

// block is the header in front of some links. A block is never empty.
type block struct {
	prev, next      zmalloc.Ptr
	low             ID // keys from here up to the next block's low belong here
	count, capacity int32
}

func blockAt(p zmalloc.Ptr) *block { return zmalloc.At[block](p) }
func blockSize(capacity int32) int { return zmalloc.SizeOf[block]() + int(capacity)*zmalloc.LinkSize }

func (b *block) link(i int32) zmalloc.Ptr { return zmalloc.AddressOf(b).Add(blockSize(i)) }
func (b *block) links(from, to int32) []byte {
	return b.link(from).Bytes(int(to-from) * zmalloc.LinkSize)
}

// place is a position in an index. It dies when the index changes.
type place struct {
	block *block // nil past the end
	i     int32
}

func (p place) isEnd() bool         { return p.block == nil }
func (p place) record() zmalloc.Ptr { return p.block.link(p.i).Link(0) }
func (p place) next() place         { return place{p.block, p.i + 1}.settled() }

// settled moves a place just past a block's last link to the next block.
func (p place) settled() place {
	if p.block != nil && p.i == p.block.count {
		return place{block: blockAt(p.block.next)}
	}
	return p
}

func (x index) tree() rax.Tree { return rax.In(x.heap, &x.h.blocks) }
func (x index) key(p place) ID { return *zmalloc.At[ID](p.record().Add(x.keyAt)) }
func (x index) first() place   { return place{block: blockAt(x.h.head)} }

func (x index) last() place {
	if tail := blockAt(x.h.tail); tail != nil {
		return place{tail, tail.count - 1}
	}
	return place{}
}

func (x index) blockFor(key ID) *block {
	head, tail := blockAt(x.h.head), blockAt(x.h.tail)
	switch {
	case head == tail || !key.Less(tail.low):
		return tail
	case key.Less(blockAt(head.next).low):
		return head
	}
	bytes := key.Key()
	_, p, _ := x.tree().Seek(rax.AtMost, bytes[:], bytes[:])
	return blockAt(p)
}

// search returns where key is or would go in its block, trying the ends first.
func (x index) search(key ID) place {
	b := x.blockFor(key)
	if b == nil || !x.key(place{b, 0}).Less(key) {
		return place{b, 0}
	}
	low, high := int32(1), b.count-1
	if x.key(place{b, high}).Less(key) {
		return place{b, b.count}
	}
	for low < high {
		if middle := (low + high) / 2; x.key(place{b, middle}).Less(key) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return place{b, low}
}

// seek returns the place of the first key at or above key.
func (x index) seek(key ID) place { return x.search(key).settled() }

func (x index) find(key ID) (p place, found bool) {
	p = x.search(key)
	return p, p.block != nil && p.i < p.block.count && x.key(p) == key
}

// insert adds a record whose key is not in the index.
func (x index) insert(record zmalloc.Ptr) {
	key := *zmalloc.At[ID](record.Add(x.keyAt))
	p := x.search(key)
	if p.block == nil || p.block.count == p.block.capacity {
		p = x.makeRoom(p, key)
	}
	b := p.block
	if p.i < b.count {
		copy(b.links(p.i+1, b.count+1), b.links(p.i, b.count))
	}
	b.link(p.i).SetLink(0, record)
	b.count++
}

// makeRoom returns the place for key, given one in a full block or in none.
func (x index) makeRoom(p place, key ID) place {
	const half = maxBlockLinks / 2
	switch b := p.block; {
	case b == nil:
		return place{block: x.addBlock(nil, key, minBlockLinks)}
	case b.capacity < maxBlockLinks:
		return place{x.resize(b, 2*b.capacity), p.i}
	case p.i == b.count && b.next == 0: // keys that come in order leave full blocks
		return place{block: x.addBlock(b, key, maxBlockLinks)}
	default:
		upper := x.addBlock(b, x.key(place{b, half}), maxBlockLinks)
		copy(upper.links(0, half), b.links(half, b.count))
		b.count, upper.count = half, half
		if p.i > half {
			return place{upper, p.i - half}
		}
		return p
	}
}

func (x index) addBlock(after *block, low ID, capacity int32) *block {
	b := blockAt(x.heap.Alloc(blockSize(capacity)))
	*b = block{prev: zmalloc.AddressOf(after), low: low, capacity: capacity}
	if after != nil {
		b.next = after.next
	}
	x.attach(b)
	return b
}

// attach points the tree and b's neighbours at b.
func (x index) attach(b *block) {
	p := zmalloc.AddressOf(b)
	x.chain(b.prev, p)
	x.chain(p, b.next)
	if b.prev != 0 {
		key := b.low.Key()
		x.tree().Insert(key[:], p)
	}
}

// chain makes neighbours of two blocks, where nil stands for an end.
func (x index) chain(left, right zmalloc.Ptr) {
	if left == 0 {
		x.h.head = right
	} else {
		blockAt(left).next = right
	}
	if right == 0 {
		x.h.tail = left
	} else {
		blockAt(right).prev = left
	}
}

func (x index) resize(b *block, capacity int32) *block {
	b = blockAt(x.heap.Realloc(zmalloc.AddressOf(b), blockSize(b.capacity), blockSize(capacity)))
	b.capacity = capacity
	x.attach(b)
	return b
}

// remove drops the link to the record with this key, which must be there.
func (x index) remove(key ID) { x.removeAt(x.search(key)) }

func (x index) removeAt(p place) {
	b := p.block
	if b.count--; b.count == 0 {
		x.removeBlock(b)
		return
	}
	copy(b.links(p.i, b.count), b.links(p.i+1, b.count+1))
	// Stragglers must not hold big blocks. The first block is usually about to empty.
	if b.count*8 < b.capacity && b.prev != 0 {
		x.resize(b, max(b.capacity/4, minBlockLinks))
	}
}

func (x index) removeBlock(b *block) {
	unfiled := b
	if b.prev == 0 {
		unfiled = blockAt(b.next) // it becomes the first
	}
	if unfiled != nil {
		key := unfiled.low.Key()
		x.tree().Remove(key[:])
	}
	x.chain(b.prev, b.next)
	x.heap.Free(zmalloc.AddressOf(b), blockSize(b.capacity))
}

// freeSome frees up to budget blocks, and their records if recordSize is not
// 0. It returns what is left of the budget, which is positive only when done.
func (x index) freeSome(budget, recordSize int) int {
	for ; budget > 0 && x.h.tail != 0; budget-- {
		b := blockAt(x.h.tail)
		for i := int32(0); recordSize > 0 && i < b.count; i++ {
			x.heap.Free(place{b, i}.record(), recordSize)
			budget--
		}
		x.removeBlock(b)
	}
	return budget
}

// repoint records that the record at p has moved. A block, and the tree nodes
// that lead to it, get their chance to move along with its first record.
func (x index) repoint(p place, record zmalloc.Ptr) {
	b := p.block
	b.link(p.i).SetLink(0, record)
	if p.i == 0 {
		b = blockAt(x.heap.Relocate(zmalloc.AddressOf(b), blockSize(b.capacity)))
		x.attach(b)
		key := b.low.Key()
		x.tree().Relocate(key[:])
	}
}
