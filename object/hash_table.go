package object

import (
	"goredis/dict"
	"goredis/internal/deadline"
	"goredis/zmalloc"
)

// fieldNode is a dict node that holds a whole field in one block:
//
//	| deadline record (12) | next (6) | len | name | header | value |
//	  only if timed        ^-- the node's address
//
// The header is the value's length times two, plus one if the field is timed.
// From longValue on, four more bytes hold the length.
type fieldNode zmalloc.Ptr

const (
	longValue       = 127
	longValueHeader = 5
)

// timedTable is the body of a timed hashtable.
type timedTable struct {
	dict  zmalloc.Ptr
	queue deadline.Queue
}

func newTimedTable(heap *zmalloc.Heap, d zmalloc.Ptr) zmalloc.Ptr {
	p := heap.Alloc(zmalloc.SizeOf[timedTable]())
	*zmalloc.At[timedTable](p) = timedTable{dict: d}
	return p
}

func (h Hash) timed() *timedTable { return zmalloc.At[timedTable](h.body()) }

func (h Hash) table() dict.Dict {
	if h.tag() == tagHashDictEx {
		return dict.At(h.env.Dicts, h.timed().dict)
	}
	return dict.At(h.env.Dicts, h.body())
}

func nodeOfRecord(record zmalloc.Ptr) fieldNode { return fieldNode(record + deadline.RecordSize) }

func (n fieldNode) record() zmalloc.Ptr { return zmalloc.Ptr(n - deadline.RecordSize) }

func (n fieldNode) header() zmalloc.Ptr { return dict.KeyEnd(zmalloc.Ptr(n)) }

func (n fieldNode) isTimed() bool { return n.header().U8(0)&1 != 0 }

func (n fieldNode) content() (value []byte, at int64) {
	header := n.header()
	if header.U8(0)&1 != 0 {
		at = deadline.Of(n.record())
	}
	if length := int(header.U8(0) >> 1); length != longValue {
		return (header + 1).Bytes(length), at
	}
	return (header + longValueHeader).Bytes(int(header.U32(1))), at
}

func (n fieldNode) field() (f Field) {
	f.node = zmalloc.Ptr(n)
	f.Name = dict.Key(f.node)
	f.Value, f.Deadline = n.content()
	return f
}

// block returns the node's allocation.
func (n fieldNode) block() (start zmalloc.Ptr, size int) {
	value, _ := n.content()
	if start = zmalloc.Ptr(n); n.isTimed() {
		start = n.record()
	}
	return start, int(n.header()-start) + valueSize(len(value))
}

func valueSize(length int) int {
	if length < longValue {
		return 1 + length
	}
	return longValueHeader + length
}

// newNode returns a node that is queued, if it has a deadline, but not linked.
func (h Hash) newNode(name, value []byte, at int64) zmalloc.Ptr {
	size, header := dict.NodeSize(len(name))+valueSize(len(value)), uint8(min(len(value), longValue))<<1
	var node zmalloc.Ptr
	if at == NoFieldDeadline {
		node = h.env.Heap.Alloc(size)
	} else {
		record := h.env.Heap.Alloc(deadline.RecordSize + size)
		h.timed().queue.Add(h.env.Heap, record, at)
		node, header = zmalloc.Ptr(nodeOfRecord(record)), header|1
	}
	p := dict.InitNode(node, name)
	p.SetU8(0, header)
	if len(value) >= longValue {
		p.SetU32(1, uint32(len(value)))
	}
	copy(node.Bytes(size)[size-len(value):], value)
	return node
}

// releaseNode dequeues and frees a node that is no longer linked.
func (h Hash) releaseNode(n fieldNode) {
	if n.isTimed() {
		h.timed().queue.Remove(h.env.Heap, n.record())
	}
	h.env.Heap.Free(n.block())
}

// putNode is Put for a hashtable. value may be the field's own.
func (h Hash) putNode(f *Field, value []byte, at int64) {
	h.beforeMember(f.Name)
	if at != NoFieldDeadline {
		h.MakeTimed()
	}
	switch old := fieldNode(f.node); {
	case old == 0:
		h.table().Insert(f.hash, h.newNode(f.Name, value, at))
	case len(value) == len(f.Value) && (at == NoFieldDeadline) == (f.Deadline == NoFieldDeadline):
		copy(f.Value, value)
		if at != f.Deadline {
			h.timed().queue.Change(old.record(), at)
		}
	default:
		h.table().Replace(f.node, h.newNode(f.Name, value, at))
		h.releaseNode(old)
	}
}
