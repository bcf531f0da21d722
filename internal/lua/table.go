package lua

import (
	"iter"
	"math"
	"reflect"
)

// Table is a Lua table: an array for the keys 1..n, and a scatter table whose
// collision chains run through its own free nodes.
//
// Scripts can see the layout. It decides the order of pairs, hence the text of
// cjson.encode, and which border # finds in an array with holes. So hashing,
// collisions and growth all follow Lua 5.1's rules.
type Table struct {
	array    []Value
	nodes    []node // none, or a power of two
	meta     *Table
	free     int32 // nodes from here up have been used
	readOnly bool
}

// A node keeps its key when its value is set to nil, so chains stay whole and
// a traversal can go on from it.
type node struct {
	key, value Value
	next       int32 // 1 + the index of the chain's next node; 0 ends it
}

// Value returns t as a value.
func (t *Table) Value() Value { return Value{ref: t} }

// IsList reports whether t is sure to have no keys but positive integers.
func (t *Table) IsList() bool { return len(t.nodes) == 0 }

// Metatable returns t's metatable, or nil.
func (t *Table) Metatable() *Table { return t.meta }

// SetMetatable replaces t's metatable.
func (t *Table) SetMetatable(meta *Table) { t.meta = meta }

// Freeze makes t, and every table it leads to, read-only for scripts. Go code
// can still change them.
func (t *Table) Freeze() {
	if t == nil || t.readOnly {
		return
	}
	t.readOnly = true
	t.meta.Freeze()
	for _, v := range t.All() {
		v.AsTable().Freeze()
	}
}

// Get returns t[key], without metamethods.
func (t *Table) Get(key Value) Value {
	if slot := t.find(key); slot != nil {
		return *slot
	}
	return Value{}
}

// At returns t[i], without metamethods.
func (t *Table) At(i int) Value {
	if uint(i-1) < uint(len(t.array)) {
		return t.array[i-1]
	}
	return t.Get(Int(i))
}

// Field returns t[name], without metamethods. The name must come from [Name].
func (t *Table) Field(name *String) Value {
	if i := t.findString(name); i >= 0 {
		return t.nodes[i].value
	}
	return Value{}
}

// Set does t[key] = v, without metamethods. The key must not be nil or NaN.
func (t *Table) Set(key, v Value) {
	slot := t.find(key)
	if slot == nil {
		slot = t.insert(key)
	}
	*slot = v
}

// SetAt does t[i] = v, without metamethods.
func (t *Table) SetAt(i int, v Value) {
	if uint(i-1) < uint(len(t.array)) {
		t.array[i-1] = v
		return
	}
	t.Set(Int(i), v)
}

// Define sets a named field. It is for building libraries.
func (t *Table) Define(name string, v Value) { t.Set(Name(name).Value(), v) }

// arrayIndex returns the index in an endless array that key would have, or -1.
func arrayIndex(key Value) int {
	if i := int(key.n); key.isNumber() && float64(i) == key.n && i > 0 {
		return i - 1
	}
	return -1
}

func (t *Table) find(key Value) *Value {
	if i := arrayIndex(key); uint(i) < uint(len(t.array)) {
		return &t.array[i]
	}
	if i := t.findNode(key); i >= 0 {
		return &t.nodes[i].value
	}
	return nil
}

func (t *Table) findString(key *String) int {
	if len(t.nodes) == 0 {
		return -1
	}
	i := int(key.hash) & (len(t.nodes) - 1)
	for i >= 0 {
		n := &t.nodes[i]
		if s, ok := n.key.ref.(*String); ok && s.hash == key.hash && s.text == key.text {
			break
		}
		i = int(n.next) - 1
	}
	return i
}

func (t *Table) findNode(key Value) int {
	if s, ok := key.ref.(*String); ok {
		s.hashed()
		return t.findString(s)
	}
	if len(t.nodes) == 0 || key.IsNil() {
		return -1
	}
	i := t.home(key)
	for i >= 0 && !RawEqual(t.nodes[i].key, key) {
		i = int(t.nodes[i].next) - 1
	}
	return i
}

// home returns the node where the chain for key starts.
func (t *Table) home(key Value) int {
	mask := uint32(len(t.nodes) - 1)
	switch ref := key.ref.(type) {
	case *String:
		return int(ref.hashed() & mask)
	case numberTag:
		if key.n == 0 { // either sign
			return 0
		}
		bits := math.Float64bits(key.n)
		return int((uint32(bits) + uint32(bits>>32)) % (mask | 1))
	case trueTag:
		return int(1 & mask)
	case falseTag, nullTag:
		return 0
	}
	return int(uint32(reflect.ValueOf(key.ref).Pointer()) % (mask | 1))
}

// insert adds a key that t lacks and returns the place for its value. A key
// that is squatting in the new key's home moves out, so chains never merge.
func (t *Table) insert(key Value) *Value {
	if len(t.nodes) == 0 {
		return t.growFor(key)
	}
	home := t.home(key)
	n := &t.nodes[home]
	if !n.value.IsNil() {
		spare := t.takeFreeNode()
		if spare < 0 {
			return t.growFor(key)
		}
		if previous := t.home(n.key); previous == home {
			t.nodes[spare].next, n.next = n.next, int32(spare+1)
			n = &t.nodes[spare]
		} else {
			for int(t.nodes[previous].next)-1 != home {
				previous = int(t.nodes[previous].next) - 1
			}
			t.nodes[previous].next = int32(spare + 1)
			t.nodes[spare], *n = *n, node{}
		}
	}
	n.key = key
	return &n.value
}

func (t *Table) takeFreeNode() int {
	for t.free > 0 {
		if t.free--; t.nodes[t.free].key.IsNil() {
			return int(t.free)
		}
	}
	return -1
}

// Len is Lua's #: an n where t[n] is set and t[n+1] is not, or 0.
func (t *Table) Len() int {
	array := t.array
	if len(array) > 0 && array[len(array)-1].IsNil() {
		return bisect(0, len(array), func(i int) bool { return array[i-1].IsNil() })
	}
	if len(t.nodes) == 0 {
		return len(array)
	}
	set, unset := len(array), len(array)+1
	for ; !t.At(unset).IsNil(); set, unset = unset, unset*2 {
		if unset > math.MaxInt32/2 {
			return t.firstBorder()
		}
	}
	return bisect(set, unset, func(i int) bool { return t.At(i).IsNil() })
}

// bisect finds a border between an index that is set, or 0, and one that is not.
func bisect(set, unset int, isUnset func(int) bool) int {
	for unset-set > 1 {
		if middle := (set + unset) >> 1; isUnset(middle) {
			unset = middle
		} else {
			set = middle
		}
	}
	return set
}

func (t *Table) firstBorder() int {
	n := 0
	for !t.At(n + 1).IsNil() {
		n++
	}
	return n
}

// entryFrom returns the first entry at or after a cursor, which counts through
// the array and then the nodes, and the cursor after it. The key is nil at the end.
func (t *Table) entryFrom(cursor int) (key, value Value, next int) {
	for ; cursor < len(t.array); cursor++ {
		if v := t.array[cursor]; !v.IsNil() {
			return Int(cursor + 1), v, cursor + 1
		}
	}
	for ; cursor-len(t.array) < len(t.nodes); cursor++ {
		if n := &t.nodes[cursor-len(t.array)]; !n.value.IsNil() {
			return n.key, n.value, cursor + 1
		}
	}
	return Value{}, Value{}, cursor
}

// All visits the keys and values in the order of pairs.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		key, value, cursor := t.entryFrom(0)
		for !key.IsNil() && yield(key, value) {
			key, value, cursor = t.entryFrom(cursor)
		}
	}
}
