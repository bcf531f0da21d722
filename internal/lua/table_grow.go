package lua

import (
	"math/bits"
	"slices"
)

const (
	// maxArrayBits bounds the array part; larger integer keys go in nodes.
	maxArrayBits = 26
	// minCapacity spares a growing table the allocations for sizes 1 and 2.
	minCapacity = 4
)

// nodeCount rounds n up to a power of two.
func nodeCount(n int) int {
	if n == 0 {
		return 0
	}
	return 1 << bits.Len(uint(n-1))
}

// census counts a table's keys.
type census struct {
	keys, integers int
	byBits         [maxArrayBits + 1]int32 // integer keys in (2^(i-1), 2^i]
}

func (c *census) add(index int) {
	c.keys++
	if uint(index) < 1<<maxArrayBits {
		c.integers++
		c.byBits[bits.Len(uint(index))]++
	}
}

func (c *census) addArray(array []Value) {
	for width, from := 0, 0; from < len(array); width++ {
		to, count := min(1<<width, len(array)), 0
		for i := range array[from:to] {
			if !array[from+i].IsNil() {
				count++
			}
		}
		c.keys, c.integers, from = c.keys+count, c.integers+count, to
		c.byBits[min(width, maxArrayBits)] += int32(count)
	}
}

// arraySize returns the largest power of two that would be more than half
// full as an array, and how many keys it would hold.
func (c *census) arraySize() (size, held int) {
	below := 0
	for i := 0; i <= maxArrayBits && 1<<i/2 < c.integers; i++ {
		below += int(c.byBits[i])
		if c.byBits[i] > 0 && below > 1<<i/2 {
			size, held = 1<<i, below
		}
	}
	return size, held
}

// growFor is called when no node is free. It sizes both parts afresh for the
// live keys and the new one, and returns the place for that key's value.
func (t *Table) growFor(key Value) *Value {
	var c census
	c.add(arrayIndex(key))
	c.addArray(t.array)
	for i := range t.nodes {
		if n := &t.nodes[i]; !n.value.IsNil() {
			c.add(arrayIndex(n.key))
		}
	}
	size, held := c.arraySize()
	t.resize(size, nodeCount(c.keys-held))
	return t.place(key)
}

// place returns where the value goes for a key that is in no node.
func (t *Table) place(key Value) *Value {
	if i := arrayIndex(key); uint(i) < uint(len(t.array)) {
		return &t.array[i]
	}
	return t.insert(key)
}

func (t *Table) resize(items, nodes int) {
	old := t.nodes
	switch {
	case nodes > cap(t.nodes) || nodes < len(old)/2:
		t.nodes = make([]node, nodes, max(nodes, minCapacity))
	case len(old) == 0:
		t.nodes = t.nodes[:nodes]
	default:
		var saved [maxRecycledNodes / 2]node
		old = append(saved[:0], t.nodes...)
		clear(t.nodes)
		t.nodes = t.nodes[:nodes]
	}
	t.free = int32(nodes)

	if kept := len(t.array); items > kept {
		t.array = slices.Grow(t.array, max(items, min(2*items+2, minCapacity))-kept)[:items]
	} else if items < kept {
		evicted := t.array[items:]
		t.array = slices.Clone(t.array[:items])
		for i, v := range evicted {
			if !v.IsNil() {
				*t.insert(Int(items + i + 1)) = v
			}
		}
	}
	for i := len(old) - 1; i >= 0; i-- {
		if n := &old[i]; !n.value.IsNil() {
			*t.place(n.key) = n.value
		}
	}
}

// constructorSize rounds up the number of items in a table constructor to the
// four significant bits that Lua's instruction has room for.
func constructorSize(items int) int {
	shift := max(bits.Len(uint(items))-4, 0)
	return (items + 1<<shift - 1) >> shift << shift
}
