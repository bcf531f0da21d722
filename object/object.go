package object

import (
	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Object is a handle on a value of any type. One from the keyspace dies when its
// key is deleted, replaced, renamed, or gains or loses a deadline.
type Object struct {
	env  *Env
	cell zmalloc.Ptr
}

// kind is what a type does for code that does not care about types.
type kind struct {
	// freeSome frees about budget elements, and reports whether the body is gone.
	// Once it has been called, nothing else is.
	freeSome func(o Object, budget int) bool
	// clone returns a detached copy, in the same encoding.
	clone func(o Object) Object
	// relocateSome defragments about budget elements from cursor on, and returns
	// the next cursor, or 0 at the end. The value may change between calls.
	relocateSome func(o Object, cursor uint64, budget int) uint64
	validate     func(o Object) error
	explain      func(o Object, page explain.Page) explain.View
	footprint    func(o Object, samples int) explain.Memory
}

func (o Object) kind() kind {
	switch o.Type() {
	case StringType:
		return stringKind()
	case ListType:
		return listKind()
	case SetType:
		return setKind()
	case SortedSetType:
		return sortedSetKind()
	case HashType:
		return hashKind()
	}
	return streamKind()
}

// At returns a handle on the cell at p.
func At(env *Env, p zmalloc.Ptr) Object { return Object{env, p} }

// newObject returns a detached object that owns body.
func newObject(env *Env, t tag, body zmalloc.Ptr) Object {
	return Cell{tag: t, word: uint64(body)}.Detached(env)
}

func (o Object) tag() tag { return tag(o.cell.U8(0)) }

func (o Object) body() zmalloc.Ptr { return o.cell.Link(1) }

func (o Object) setBody(body zmalloc.Ptr) {
	if o.env.watches != nil {
		o.follow(body)
	}
	o.cell.SetLink(1, body)
}

// become records a conversion.
func (o Object) become(t tag, body zmalloc.Ptr) {
	o.cell.SetU8(0, uint8(t))
	o.setBody(body)
}

// Exists reports whether o is a value, and not the zero Object.
func (o Object) Exists() bool { return o.cell != 0 }

// Same reports whether two handles are on one value.
func (o Object) Same(other Object) bool { return o.cell == other.cell }

// Type returns the value's type.
func (o Object) Type() Type { return o.tag().typ() }

// Encoding returns the name that OBJECT ENCODING gives.
func (o Object) Encoding() string { return o.tag().encoding() }

// Body returns the address that the cell links to, or nil, for prefetching.
func (o Object) Body() zmalloc.Ptr {
	if o.tag() < tagSDS {
		return 0
	}
	return o.body()
}

// Clone returns a detached copy.
func (o Object) Clone() Object { return o.kind().clone(o) }

// RelocateSome defragments about budget elements from cursor on, and returns the
// next cursor, or 0 at the end. The value may change between calls.
func (o Object) RelocateSome(cursor uint64, budget int) uint64 {
	if o.Body() != 0 && o.watch() != nil {
		return 0
	}
	return o.kind().relocateSome(o, cursor, budget)
}

// Validate checks the invariants of the value's encoding. It reads all of it.
func (o Object) Validate() error { return o.kind().validate(o) }

// Explain describes a page of the value's encoding.
func (o Object) Explain(page explain.Page) explain.View { return o.kind().explain(o, page) }

// Footprint accounts for the memory behind the cell, estimating that of a big
// value from so many samples, or reading it all if samples is 0.
func (o Object) Footprint(samples int) explain.Memory { return o.kind().footprint(o, samples) }
