package object

import (
	"math"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/quicklist"
)

// NewList returns a detached empty list.
func NewList(env *Env) List {
	return List{newObject(env, tagListListpack, listpack.NewDeque(env.Heap, 0, 0).Ptr())}
}

// NewQuicklist returns a detached empty list in the quicklist encoding, for
// filling in bulk. [List.Settle] ends the filling.
func NewQuicklist(env *Env) List {
	return List{newObject(env, tagQuicklist, quicklist.New(env.Heap, env.Limits.quicklistOptions()).Ptr())}
}

// Settle converts a quicklist to a listpack if it fits one node.
func (l List) Settle() { l.packIf(quicklist.Fill.Allows) }

func (l *Limits) listFill() quicklist.Fill {
	return quicklist.Fill(min(max(l.ListMaxListpackSize, math.MinInt32), math.MaxInt32))
}

func (l *Limits) quicklistOptions() quicklist.Options {
	return quicklist.Options{
		Fill:          l.listFill(),
		CompressDepth: int32(min(l.ListCompressDepth, math.MaxUint16)),
		PlainFrom:     uint32(min(l.QuicklistPackedThreshold, math.MaxUint32)),
	}
}

func (l List) isPacked() bool { return l.tag() == tagListListpack }

func (l List) deque() listpack.Deque { return listpack.DequeAt(l.env.Heap, l.body()) }

// staysPackedWith converts a listpack that adding texts would take past the
// limit, and reports whether the list is still a listpack.
func (l List) staysPackedWith(texts ...[]byte) bool {
	v, ok := l.Listpack()
	if !ok {
		return false
	}
	size := v.Size()
	for _, text := range texts {
		size += len(text)
	}
	if l.env.Limits.listFill().Allows(size, v.Len()+len(texts)) {
		return true
	}
	l.become(tagQuicklist, quicklist.FromDeque(l.env.Heap, l.env.Limits.quicklistOptions(), l.deque()).Ptr())
	return false
}

func (l List) packIfSmall() {
	if !l.isPacked() && l.Quicklist().NodeCount() == 1 {
		l.packIf(quicklist.Fill.AllowsHalf)
	}
}

func (l List) packIf(fits func(f quicklist.Fill, size, count int) bool) {
	if v, ok := l.Quicklist().Sole(); ok && fits(l.env.Limits.listFill(), v.Size(), v.Len()) {
		if l.watch() != nil { // its observer still needs the quicklist
			packed := listpack.DequeOf(l.env.Heap, v)
			l.bequeath()
			l.become(tagListListpack, packed.Ptr())
			return
		}
		l.become(tagListListpack, l.Quicklist().IntoDeque().Ptr())
	}
}

func listKind() kind {
	return kind{
		freeSome: func(o Object, budget int) bool {
			if l := (List{o}); !l.isPacked() {
				return l.Quicklist().FreeSome(budget)
			}
			List{o}.deque().Free()
			return true
		},
		clone: func(o Object) Object {
			if v, ok := (List{o}).Listpack(); ok {
				return newObject(o.env, tagListListpack, listpack.DequeOf(o.env.Heap, v).Ptr())
			}
			return newObject(o.env, tagQuicklist, List{o}.Quicklist().Clone().Ptr())
		},
		relocateSome: func(o Object, _ uint64, budget int) uint64 { return List{o}.relocateSome(budget) },
		validate: func(o Object) error {
			if v, ok := (List{o}).Listpack(); ok {
				return v.Validate()
			}
			return List{o}.Quicklist().Validate()
		},
		explain: func(o Object, page explain.Page) explain.View {
			if v, ok := (List{o}).Listpack(); ok {
				return v.Explain(page)
			}
			return List{o}.Quicklist().Explain(page)
		},
		footprint: func(o Object, samples int) explain.Memory {
			if l := (List{o}); l.isPacked() {
				return l.deque().Footprint(samples)
			}
			return List{o}.Quicklist().Footprint(samples)
		},
	}
}

// relocateSome needs no cursor, as a quicklist keeps its own place.
func (l List) relocateSome(budget int) uint64 {
	// Moving a node copies kilobytes, so it counts as several elements.
	const nodeCost = 16
	if l.isPacked() {
		d := l.deque()
		d.Relocate()
		l.setBody(d.Ptr())
		return 0
	}
	q := l.Quicklist()
	done := q.RelocateSome(1 + budget/nodeCost)
	l.setBody(q.Ptr())
	if done {
		return 0
	}
	return 1
}
