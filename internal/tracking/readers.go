package tracking

import (
	"sort"

	"goredis/dict"
	"goredis/zmalloc"
)

// table maps a key to the IDs of the clients that have read it. It can hold as
// many keys as a database, so it lives off the Go heap too.
type table struct {
	heap  *zmalloc.Heap
	keys  dict.Dict
	items int // IDs in all
}

// readers is what follows the key in a node of the table:
//
//	| count (4) | capacity (4) | ID (8) | ID (8) | ... in rising order
type readers struct{ zmalloc.Ptr }

const (
	capacityOffset = 4
	idsOffset      = 8
	idSize         = 8
)

func readersOf(node zmalloc.Ptr) readers { return readers{dict.KeyEnd(node)} }

func (r readers) count() int            { return int(r.U32(0)) }
func (r readers) capacity() int         { return int(r.U32(capacityOffset)) }
func (r readers) id(i int) int64        { return int64(r.U64(idsOffset + i*idSize)) }
func (r readers) setID(i int, id int64) { r.SetU64(idsOffset+i*idSize, uint64(id)) }

// find returns the place of an ID, or where it belongs.
func (r readers) find(id int64) (int, bool) {
	return sort.Find(r.count(), func(i int) int { return int(id - r.id(i)) })
}

// insert adds an ID that is absent, where there is room.
func (r readers) insert(id int64) {
	at, _ := r.find(id)
	tail := r.Add(idsOffset + at*idSize).Bytes((r.count() - at + 1) * idSize)
	copy(tail[idSize:], tail)
	r.setID(at, id)
	r.SetU32(0, uint32(r.count()+1))
}

func newTable(env *dict.Env, heap *zmalloc.Heap) *table {
	return &table{heap: heap, keys: dict.New(env)}
}

func nodeSize(key []byte, capacity int) int {
	return dict.NodeSize(len(key)) + idsOffset + capacity*idSize
}

func (t *table) newNode(key []byte, capacity int) zmalloc.Ptr {
	node := t.heap.Alloc(nodeSize(key, capacity))
	dict.InitNode(node, key)
	readersOf(node).SetU32(0, 0)
	readersOf(node).SetU32(capacityOffset, uint32(capacity))
	return node
}

func (t *table) freeNode(node zmalloc.Ptr) {
	t.items -= readersOf(node).count()
	t.heap.Free(node, nodeSize(dict.Key(node), readersOf(node).capacity()))
}

// add records that a client has read a key.
func (t *table) add(key []byte, id int64, isListening func(id int64) bool) {
	hash := t.keys.Hash(key)
	node := t.keys.FindHashed(hash, key)
	if node == 0 {
		node = t.newNode(key, 1)
		t.keys.Insert(hash, node)
	} else if _, found := readersOf(node).find(id); found {
		return
	} else if r := readersOf(node); r.count() == r.capacity() {
		node = t.regrow(node, isListening)
	}
	readersOf(node).insert(id)
	t.items++
}

// regrow makes room in a full node. It drops the clients that have left, or a
// key that never changes would collect every ID that there ever was.
func (t *table) regrow(node zmalloc.Ptr, isListening func(id int64) bool) zmalloc.Ptr {
	old, kept := readersOf(node), 0
	for i := range old.count() {
		if id := old.id(i); isListening(id) {
			old.setID(kept, id)
			kept++
		}
	}
	grown := t.newNode(dict.Key(node), 2*kept+1)
	for i := range kept {
		readersOf(grown).insert(old.id(i))
	}
	t.items += kept
	t.keys.Replace(node, grown)
	t.freeNode(node)
	return grown
}

// remove takes a node out, and calls tell for each of its readers.
func (t *table) remove(node zmalloc.Ptr, tell func(id int64, key []byte)) {
	t.keys.Unlink(node)
	r := readersOf(node)
	for i := range r.count() {
		tell(r.id(i), dict.Key(node))
	}
	t.freeNode(node)
}

// freeSome frees about budget nodes of a table that is no longer used, and reports whether it is gone.
func (t *table) freeSome(budget int) bool { return t.keys.FreeSome(budget, t.freeNode) }
