package dict

import "goredis/zmalloc"

type table struct {
	buckets zmalloc.Ptr
	size    int
}

func (t *table) mask() uint64 { return uint64(t.size - 1) }

func (t *table) at(index uint64) *bucket {
	return zmalloc.At[bucket](t.buckets + zmalloc.Ptr(index*bucketSize))
}

func (t *table) all() []bucket { return zmalloc.Slice[bucket](t.buckets, t.size) }

type header struct {
	tables      [2]table
	length      int
	rehashIndex int // 0 when not rehashing
	version     uint64
}

// Dict is a handle on a hash table of nodes that its caller allocates.
type Dict struct {
	env *Env
	h   *header
}

// New returns an empty dict.
func New(env *Env) Dict { return NewSized(env, 0) }

// NewSized returns an empty dict that holds n nodes without growing.
func NewSized(env *Env, n int) Dict {
	d := At(env, env.Heap.AllocZeroed(zmalloc.SizeOf[header]()))
	d.h.tables[0] = d.newTable(n)
	return d
}

// At returns a handle on the dict at p.
func At(env *Env, p zmalloc.Ptr) Dict { return Dict{env, zmalloc.At[header](p)} }

// Ptr returns the dict's address, which only [Dict.RelocateNodes] changes.
func (d Dict) Ptr() zmalloc.Ptr { return zmalloc.AddressOf(d.h) }

// Len returns the number of nodes.
func (d Dict) Len() int { return d.h.length }

// Version changes whenever a node enters, leaves or moves. While it stays the
// same, so does the result of every search.
func (d Dict) Version() uint64 { return d.h.version }

// Buckets returns the number of buckets in both tables.
func (d Dict) Buckets() int { return d.h.tables[0].size + d.h.tables[1].size }

// Hash returns the hash of key, for the methods that take one.
func (d Dict) Hash(key []byte) uint64 { return d.env.Hash(key) }

func (h *header) bucketFor(hash uint64) *bucket {
	t := &h.tables[0]
	if int(hash&t.mask()) < h.rehashIndex {
		t = &h.tables[1]
	}
	return t.at(hash & t.mask())
}

// Find returns the node with this key, or nil (dictFind).
func (d Dict) Find(key []byte) zmalloc.Ptr { return d.FindHashed(d.env.Hash(key), key) }

// FindHashed is [Dict.Find] for a caller that has the key's hash.
func (d Dict) FindHashed(hash uint64, key []byte) zmalloc.Ptr {
	node := d.h.bucketFor(hash).candidates(hash)
	for node != 0 && string(Key(node)) != string(key) {
		node = next(node)
	}
	return node
}

// Insert links a node whose key has this hash and is not in the dict (dictAdd).
func (d Dict) Insert(hash uint64, node zmalloc.Ptr) {
	if d.h.length >= d.h.tables[0].size || d.Rehashing() {
		d.maintain()
	}
	d.h.bucketFor(hash).push(hash, node)
	d.h.length++
	d.h.version++
}

// Remove unlinks and returns the node with this key, or returns nil (dictUnlink).
func (d Dict) Remove(key []byte) zmalloc.Ptr {
	hash := d.env.Hash(key)
	node := d.FindHashed(hash, key)
	if node != 0 {
		d.UnlinkHashed(hash, node)
	}
	return node
}

// Unlink takes a node out of the dict.
func (d Dict) Unlink(node zmalloc.Ptr) { d.UnlinkHashed(d.env.Hash(Key(node)), node) }

// UnlinkHashed is [Dict.Unlink] for a caller that has the key's hash.
func (d Dict) UnlinkHashed(hash uint64, node zmalloc.Ptr) {
	d.h.bucketFor(hash).relink(node, next(node))
	d.h.length--
	d.h.version++
	if d.h.isSparse() || d.Rehashing() {
		d.maintain()
	}
}

// Replace puts replacement, which has the same key, in the place of old.
func (d Dict) Replace(old, replacement zmalloc.Ptr) {
	setNext(replacement, next(old))
	d.Moved(old, replacement)
}

// Moved mends the link to a node that was reallocated. It does not read old.
func (d Dict) Moved(old, moved zmalloc.Ptr) {
	if old != moved {
		d.h.bucketFor(d.env.Hash(Key(moved))).relink(old, moved)
		d.h.version++
	}
}

// RelocateNodes defragments about budget nodes from cursor on, and returns the
// next cursor, or 0 at the end. relocate returns where it has put a node. At
// cursor 0 the header and tables may move too, which changes [Dict.Ptr].
func (d *Dict) RelocateNodes(cursor uint64, budget int, relocate func(node zmalloc.Ptr) zmalloc.Ptr) uint64 {
	if cursor == 0 {
		d.relocateTables()
	}
	var storage [4 * batchSize]zmalloc.Ptr
	for {
		var nodes []zmalloc.Ptr
		nodes, cursor = d.Scan(cursor, min(budget, batchSize), storage[:0])
		for _, node := range nodes {
			d.Moved(node, relocate(node))
		}
		if budget -= batchSize; budget <= 0 || cursor == 0 {
			return cursor
		}
	}
}

func (d *Dict) relocateTables() {
	d.h = zmalloc.At[header](d.env.Heap.Relocate(d.Ptr(), zmalloc.SizeOf[header]()))
	for i := range d.h.tables {
		if t := &d.h.tables[i]; t.size != 0 {
			t.buckets = d.env.Heap.Relocate(t.buckets, t.size*bucketSize)
		}
	}
}

// Free releases the dict, passing each node to freeNode.
func (d Dict) Free(freeNode func(node zmalloc.Ptr)) {
	for !d.FreeSome(batchSize*batchSize, freeNode) {
	}
}

// FreeSome does about budget nodes' worth of [Dict.Free], and reports whether
// the dict is gone. Once it has been called, it is the only method allowed.
func (d Dict) FreeSome(budget int, freeNode func(node zmalloc.Ptr)) bool {
	h := d.h
	for ; h.length > 0; budget -= batchSize {
		if budget <= 0 {
			return false
		}
		if h.rehashIndex == h.tables[0].size {
			d.dropOldTable()
		}
		d.takeChains(batchSize, func(node zmalloc.Ptr) {
			h.length--
			freeNode(node)
		})
	}
	d.dropOldTable()
	d.dropOldTable()
	d.env.Heap.Free(d.Ptr(), zmalloc.SizeOf[header]())
	return true
}
