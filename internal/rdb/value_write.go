package rdb

import (
	"goredis/internal/number"
	"goredis/listpack"
	"goredis/object"
	"goredis/quicklist"
)

// How a quicklist's node holds its elements.
const (
	containerPlain  = 1
	containerPacked = 2
)

// Version returns the oldest version, from 11 up, that has the type.
func (t Type) Version() Version {
	switch t {
	case TypeHashDeadlines, TypeHashListpackTimed:
		return VersionFieldDeadlines
	case TypeStream4:
		return VersionStreamProducers
	case TypeStream5:
		return VersionStreamReleases
	}
	return VersionPortable
}

// VersionFor returns a version that can hold every value in env. It may be
// newer than needed, since a hash counts from its first deadline until it is freed.
func VersionFor(env *object.Env) Version {
	switch census := env.StreamCensus(); {
	case census.Released > 0:
		return VersionStreamReleases
	case census.Idempotent > 0:
		return VersionStreamProducers
	case env.TimedHashes() > 0:
		return VersionFieldDeadlines
	}
	return VersionPortable
}

// TypeOf returns the layout in which a value is written.
func TypeOf(o object.Object) Type {
	switch o.Type() {
	case object.StringType:
		return TypeString
	case object.ListType:
		return TypeListQuicklist
	case object.SetType:
		if s := (object.Set{Object: o}); s.IntsetBytes() != nil {
			return TypeSetIntset
		} else if s.Listpack() != nil {
			return TypeSetListpack
		}
		return TypeSet
	case object.SortedSetType:
		if _, packed := (object.SortedSet{Object: o}).Listpack(); packed {
			return TypeSortedSetListpack
		}
		return TypeSortedSet
	case object.HashType:
		return hashType(object.Hash{Object: o})
	}
	return streamType(object.Stream{Object: o}.Log().View())
}

func hashType(h object.Hash) Type {
	packed, hasDeadlines := h.Listpack() != nil, h.EarliestDeadline() != object.NoFieldDeadline
	switch {
	case packed && hasDeadlines:
		return TypeHashListpackTimed
	case packed && !h.IsTimed():
		return TypeHashListpack
	case hasDeadlines:
		return TypeHashDeadlines
	}
	return TypeHash
}

// Value writes a value in one go. Its type must be what [TypeOf] gave.
func (e *Encoder) Value(o object.Object, typ Type) {
	switch typ {
	case TypeString:
		e.stringValue(object.String{Object: o})
	case TypeListQuicklist:
		e.list(object.List{Object: o})
	case TypeSetIntset:
		e.String(object.Set{Object: o}.IntsetBytes())
	case TypeSetListpack:
		e.String(object.Set{Object: o}.Listpack())
	case TypeSet:
		s := object.Set{Object: o}
		e.Len(s.Len())
		for member := range s.All() {
			e.String(member)
		}
	case TypeSortedSetListpack:
		packed, _ := object.SortedSet{Object: o}.Listpack()
		e.String(packed)
	case TypeSortedSet:
		// Highest first, so that a reader always inserts at the skiplist's head.
		z := object.SortedSet{Object: o}
		e.Len(z.Len())
		for member, score := range z.Backward() {
			e.scored(member, score)
		}
	case TypeHashListpack, TypeHashListpackTimed:
		h := object.Hash{Object: o}
		if typ == TypeHashListpackTimed {
			e.Millis(h.EarliestDeadline())
		}
		e.String(h.Listpack())
	case TypeHash, TypeHashDeadlines:
		h := object.Hash{Object: o}
		earliest := e.hashHeader(h)
		for f := range h.All() {
			e.field(&f, earliest)
		}
	default:
		writeStream(e, object.Stream{Object: o}.Log().View())
	}
}

func (e *Encoder) stringValue(s object.String) {
	if !s.IsInt() {
		e.String(s.Bytes(nil))
	} else if n, _ := s.Int(); !e.smallInt(n) {
		var digits [number.MaxIntLen + 8]byte
		text := s.Bytes(digits[:])
		e.Len(len(text))
		e.Raw(text)
	}
}

func (e *Encoder) list(l object.List) {
	if packed, ok := l.Listpack(); ok {
		e.Len(1)
		e.listNode(packed, false)
		return
	}
	e.Len(l.Quicklist().NodeCount())
	var scratch []byte
	for node := l.Quicklist().FirstNode(); node != quicklist.Node(0); node = node.Next() {
		e.listNode(node.Bytes(&scratch), node.IsPlain())
	}
}

func (e *Encoder) listNode(contents listpack.View, plain bool) {
	if plain {
		e.Len(containerPlain)
	} else {
		e.Len(containerPacked)
	}
	e.String(contents)
}

func (e *Encoder) scored(member []byte, score float64) {
	e.String(member)
	e.Float(score)
}

// hashHeader writes what precedes a hash's fields, and returns the time from
// which their deadlines are counted, if they have any.
func (e *Encoder) hashHeader(h object.Hash) (earliest int64) {
	if earliest = h.EarliestDeadline(); earliest != object.NoFieldDeadline {
		e.Millis(earliest)
	}
	e.Len(h.Len())
	return earliest
}

func (e *Encoder) field(f *object.Field, earliest int64) {
	if f.Deadline != object.NoFieldDeadline {
		e.Uint(uint64(f.Deadline-earliest) + 1)
	} else if earliest != object.NoFieldDeadline {
		e.Uint(0)
	}
	e.String(f.Name)
	e.String(f.Value)
}
