package dict

import (
	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Set is a dict that owns its nodes, each of them just a key.
type Set struct{ Dict }

// NewSet returns an empty set with room for n keys.
func NewSet(env *Env, n int) Set { return Set{NewSized(env, n)} }

// SetAt returns a handle on the set at p.
func SetAt(env *Env, p zmalloc.Ptr) Set { return Set{At(env, p)} }

// Has reports whether key is in the set.
func (s Set) Has(key []byte) bool { return s.Find(key) != 0 }

// Add copies key into the set, and reports whether it is new.
func (s Set) Add(key []byte) bool {
	hash := s.Hash(key)
	if s.FindHashed(hash, key) != 0 {
		return false
	}
	s.AddAbsent(hash, key)
	return true
}

// AddAbsent is [Set.Add] for a key with this hash that is known to be new.
func (s Set) AddAbsent(hash uint64, key []byte) {
	node := s.env.Heap.Alloc(NodeSize(len(key)))
	InitNode(node, key)
	s.Insert(hash, node)
}

// Delete removes key, and reports whether it was there.
func (s Set) Delete(key []byte) bool {
	node := s.Remove(key)
	if node != 0 {
		s.freeNode(node)
	}
	return node != 0
}

func sizeOf(node zmalloc.Ptr) int { return int(KeyEnd(node) - node) }

func (s Set) freeNode(node zmalloc.Ptr) { s.env.Heap.Free(node, sizeOf(node)) }

// Free releases the set.
func (s Set) Free() { s.Dict.Free(s.freeNode) }

// FreeSome is [Dict.FreeSome] for a set.
func (s Set) FreeSome(budget int) bool { return s.Dict.FreeSome(budget, s.freeNode) }

// Clone returns a copy of the set.
func (s Set) Clone() Set {
	clone := NewSet(s.env, s.Len())
	for node := range s.All() {
		clone.AddAbsent(s.Hash(Key(node)), Key(node))
	}
	return clone
}

// RelocateSome defragments about budget nodes from cursor on, and returns the
// next cursor, or 0 at the end. It may change [Dict.Ptr].
func (s *Set) RelocateSome(cursor uint64, budget int) uint64 {
	return s.RelocateNodes(cursor, budget, func(node zmalloc.Ptr) zmalloc.Ptr {
		return s.env.Heap.Relocate(node, sizeOf(node))
	})
}

// Footprint is [Dict.Footprint] for a set.
func (s Set) Footprint(samples int) explain.Memory {
	return s.Dict.Footprint(samples, func(node zmalloc.Ptr) explain.Memory {
		return explain.Block(sizeOf(node), len(Key(node)))
	})
}

// Explain is [Dict.Explain] for a set.
func (s Set) Explain(page explain.Page) explain.View { return s.Dict.Explain(page, nil) }
