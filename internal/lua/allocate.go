package lua

import (
	"runtime/metrics"
	"slices"
)

// What [State.Recycle] keeps: the first tables of a run, and their room if it is small.
const (
	maxRecycledTables = 64
	maxRecycledItems  = 64
	maxRecycledNodes  = 16
)

// recycler holds the tables and string headers that each run starts by using.
type recycler struct {
	tables  []*Table
	used    int
	headers []String
}

// Recycle declares that no value made since its last call is in use, so that
// the next run can take their memory and leave little for the collector. It is
// for a state whose scripts can keep nothing; its first call switches it on.
func (s *State) Recycle() {
	r := s.recycler
	if r == nil {
		r = &recycler{headers: make([]String, 2*headersPerBlock)}
		s.recycler = r
	}
	for _, t := range r.tables[:r.used] {
		t.array, t.nodes = emptied(t.array, maxRecycledItems), emptied(t.nodes, maxRecycledNodes)
		t.meta, t.free, t.readOnly = nil, 0, false
	}
	r.used, s.blocks.headers = 0, r.headers
}

func emptied[T any](room []T, most int) []T {
	if cap(room) > most {
		return nil
	}
	clear(room)
	return room[:0]
}

// NewTable returns an empty table with room for so many items and other keys.
func (s *State) NewTable(items, keys int) *Table {
	t := s.allocateTable(items, nodeCount(keys))
	t.nodes = t.nodes[:nodeCount(keys)]
	t.free = int32(len(t.nodes))
	return t
}

// NewList returns the table that setting 1..n to the items in turn would give.
func (s *State) NewList(items ...Value) *Table {
	if !slices.ContainsFunc(items, Value.IsNil) {
		t := s.allocateTable(nodeCount(len(items)), 0)
		copy(t.array, items)
		return t
	}
	t := s.allocateTable(0, 0)
	for i, v := range items {
		t.SetAt(i+1, v)
	}
	return t
}

// NewRecord returns the table that setting each key to its value in turn would
// give, without growing it. pairs alternates valid keys and values.
func (s *State) NewRecord(pairs ...Value) *Table {
	t := s.allocateTable(0, nodeCount(len(pairs)/2))
	for i := 0; i < len(pairs); i += 2 {
		t.Set(pairs[i], pairs[i+1])
	}
	return t
}

// allocateTable returns a table with an array of so many items, and no nodes but room for some.
func (s *State) allocateTable(items, nodeCapacity int) *Table {
	r := s.recycler
	if r == nil || r.used == maxRecycledTables {
		return freshTable(items, nodeCapacity)
	}
	if r.used == len(r.tables) {
		r.tables = append(r.tables, new(Table))
	}
	t := r.tables[r.used]
	r.used++
	t.array, t.nodes = slices.Grow(t.array, items)[:items], slices.Grow(t.nodes, nodeCapacity)
	return t
}

// freshTable puts the smallest tables and their contents in one object.
func freshTable(items, nodeCapacity int) *Table {
	switch {
	case items == 0 && nodeCapacity == 0:
		return new(Table)
	case items <= 2 && nodeCapacity == 0:
		both := new(struct {
			Table
			room [2]Value
		})
		both.array = both.room[:items]
		return &both.Table
	case items == 0 && nodeCapacity == 1:
		both := new(struct {
			Table
			room [1]node
		})
		both.nodes = both.room[:0]
		return &both.Table
	}
	return &Table{array: make([]Value, items), nodes: make([]node, 0, nodeCapacity)}
}

// LiveBytes returns how much of Go's heap, where all Lua values are, was in use
// at the last collection.
func LiveBytes() int {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
