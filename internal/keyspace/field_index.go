package keyspace

import (
	"errors"
	"fmt"

	"goredis/dict"
	"goredis/internal/deadline"
	"goredis/internal/explain"
	"goredis/object"
	"goredis/zmalloc"
)

// fieldIndex orders a table's hashes by their earliest field deadline, and each
// hash orders its own fields. A node holds a copy of the key, not a link to its
// entry, so entries move without telling it and other keys pay nothing:
//
//	| deadline record (12) | next (6) | key |
type fieldIndex struct {
	hashes dict.Dict // made with the first node
	made   bool
	queue  deadline.Queue
}

func indexRecord(node zmalloc.Ptr) zmalloc.Ptr { return node - deadline.RecordSize }

func indexBlock(node zmalloc.Ptr) (start zmalloc.Ptr, size int) {
	return indexRecord(node), int(dict.KeyEnd(node) - indexRecord(node))
}

// ExpiringHashes returns the number of hashes that have a field with a deadline.
func (t *Table) ExpiringHashes() int { return t.fields.queue.Len() }

func (t *Table) indexNode(key []byte) zmalloc.Ptr {
	if t.ExpiringHashes() == 0 {
		return 0
	}
	return t.fields.hashes.Find(key)
}

// timedHash returns the entry's value if it is a hash that can have field deadlines.
func (e Entry) timedHash() (object.Hash, bool) {
	h := object.Hash{Object: e.Value()}
	return h, h.IsTimed()
}

// indexFields brings the index up to date with an entry's value.
func (db *DB) indexFields(e Entry) {
	if h, ok := e.timedHash(); ok {
		db.indexHash(e.Key(), h.EarliestDeadline())
	}
}

// unindexFields precedes an entry's losing its value.
func (db *DB) unindexFields(e Entry) {
	if _, ok := e.timedHash(); ok {
		db.indexHash(e.Key(), object.NoFieldDeadline)
	}
}

func (db *DB) indexHash(key []byte, earliest int64) {
	index := &db.fields
	switch node, wanted := db.indexNode(key), earliest != object.NoFieldDeadline; {
	case node != 0 && wanted:
		index.queue.Change(indexRecord(node), earliest)
	case node != 0:
		index.queue.Remove(db.heap, indexRecord(node))
		index.hashes.Unlink(node)
		db.heap.Free(indexBlock(node))
	case wanted:
		if !index.made {
			index.hashes, index.made = dict.New(db.Env().Dicts), true
		}
		node = db.heap.Alloc(deadline.RecordSize+dict.NodeSize(len(key))) + deadline.RecordSize
		dict.InitNode(node, key)
		index.hashes.Insert(index.hashes.Hash(key), node)
		index.queue.Add(db.heap, indexRecord(node), earliest)
	}
}

// freeIndex frees about budget nodes of a discarded table's index, and reports whether it is gone.
func (t *Table) freeIndex(budget int) bool {
	if index := &t.fields; index.made {
		index.queue.Free(t.heap)
		index.made = !index.hashes.FreeSome(budget, func(node zmalloc.Ptr) { t.heap.Free(indexBlock(node)) })
	}
	return !t.fields.made
}

// relocateIndex defragments the index's own blocks, and relocateIndexNode one hash's node.
func (t *Table) relocateIndex() {
	if index := &t.fields; index.made {
		index.queue.Relocate(t.heap)
		index.hashes.RelocateNodes(0, 1, func(node zmalloc.Ptr) zmalloc.Ptr { return node })
	}
}

func (t *Table) relocateIndexNode(e Entry) {
	if _, ok := e.timedHash(); !ok {
		return
	}
	if node := t.indexNode(e.Key()); node != 0 {
		record := t.heap.Relocate(indexBlock(node))
		t.fields.queue.Moved(record)
		t.fields.hashes.Moved(node, record+deadline.RecordSize)
	}
}

// validateIndex checks that the index has each hash with deadlines, on time, and nothing else.
func (db *DB) validateIndex() error {
	unmatched := db.ExpiringHashes()
	for e := range db.Store.All(db.Table) {
		if h, ok := e.timedHash(); ok && h.EarliestDeadline() != object.NoFieldDeadline {
			if node := db.indexNode(e.Key()); node == 0 || deadline.Of(indexRecord(node)) > h.EarliestDeadline() {
				return fmt.Errorf("the fields of %s would not expire on time", explain.Text(e.Key()))
			}
			unmatched--
		}
	}
	if unmatched != 0 {
		return errors.New("the index of field deadlines has a stray key")
	}
	return db.fields.queue.Validate()
}
