package object

import (
	"cmp"
	"slices"

	"goredis/dict"
	"goredis/internal/number"
)

// probedSets is how many of a union's sets are searched for repeats directly.
// The members of the others go through a temporary dict, which keeps a union of
// many sets linear.
const probedSets = 3

// SetOperation is a way of combining sets.
type SetOperation uint8

// The operations. A difference is the first set without all the others.
const (
	Intersection SetOperation = iota
	Union
	Difference
)

// Combine yields the members of the operation's result, without building it
// where that can be avoided. A zero Set stands for an empty one. Each member
// dies at the next step, and yield must not use a set or hash.
func (e *Env) Combine(op SetOperation, sets []Set, yield func(member []byte) bool) {
	switch sets = e.operands(op, sets); {
	case len(sets) == 0:
	case op == Union:
		e.unite(sets, yield)
	case op == Difference && prefersRemoval(sets):
		result := e.copyAndRemove(sets)
		result.Each(yield)
		result.Discard()
	default:
		sift(sets, op == Intersection, yield)
	}
}

// CombineInts is a faster [Env.Combine] for intsets, which returns the result in
// order. It reports false if it does not apply. The slice dies at the next call.
func (e *Env) CombineInts(op SetOperation, sets []Set) ([]int64, bool) {
	if !isMergeable(op, sets) {
		return nil, false
	}
	return e.merge(op, e.operands(op, sets)), true
}

// Combined returns the operation's result as a detached set, perhaps empty, in
// the encoding that Redis's STORE commands give it.
func (e *Env) Combined(op SetOperation, sets []Set) Set {
	switch sets = e.operands(op, sets); {
	case len(sets) == 0:
		return newIntSet(e)
	case op == Difference && prefersRemoval(sets):
		return e.copyAndRemove(sets)
	case isMergeable(op, sets):
		result := newIntSet(e, e.merge(op, sets)...)
		result.Expect(result.Len())
		return result
	case op == Union:
		return e.unionOf(sets)
	}
	var result Set
	if op == Intersection && sets[0].tag() != tagIntset {
		result = newPackedSet(e)
	} else {
		result = newIntSet(e)
	}
	sift(sets, op == Intersection, func(member []byte) bool {
		result.addAbsent(member)
		return true
	})
	if op == Intersection {
		result.convertToIntsetIfPossible()
	}
	return result
}

// operands returns the sets that matter, in the order that does least work, or
// none if the result is plainly empty.
func (e *Env) operands(op SetOperation, given []Set) []Set {
	sets := e.members.sets
	for i, s := range given {
		switch {
		case op == Intersection && !s.Exists(),
			op == Difference && i == 0 && !s.Exists(),
			op == Difference && i > 0 && s.Same(given[0].Object):
			return nil
		case s.Exists():
			sets = append(sets, s)
			s.prefetchCompact()
		}
	}
	e.members.sets = reusable(sets)
	largestFirst := func(a, b Set) int { return cmp.Compare(b.Len(), a.Len()) }
	switch op {
	case Intersection:
		slices.SortStableFunc(sets, func(a, b Set) int { return largestFirst(b, a) })
	case Difference:
		slices.SortStableFunc(sets[1:], largestFirst)
		return sets // repeats count in prefersRemoval
	case Union:
		// A result that may be a listpack shows the order of the operands.
		if slices.ContainsFunc(sets, Set.outgrowsCompact) {
			slices.SortStableFunc(sets, largestFirst)
		}
	}
	return slices.CompactFunc(sets, func(a, b Set) bool { return a.Same(b.Object) })
}

// isMergeable reports whether merging sorted integers serves. A union copies its
// result once for every set, so it must not have many.
func isMergeable(op SetOperation, sets []Set) bool {
	const maxUnited = 32
	return (op != Union || len(sets) <= maxUnited) &&
		!slices.ContainsFunc(sets, func(s Set) bool { return s.Exists() && s.tag() != tagIntset })
}

// merge combines intsets. The slice dies at the next call.
func (e *Env) merge(op SetOperation, sets []Set) []int64 {
	if len(sets) == 0 {
		return nil
	}
	result, spare := sets[0].ints().AppendUnion(e.members.ints, nil), e.members.merged
	for _, s := range sets[1:] {
		switch op {
		case Intersection:
			result = s.ints().Intersect(result)
		case Difference:
			result = s.ints().Subtract(result)
		case Union:
			result, spare = s.ints().AppendUnion(spare[:0], result), result
		}
	}
	e.members.ints, e.members.merged = reusable(result), reusable(spare)
	return result
}

// sift yields the members of the first set that are in all the others, or in none.
func sift(sets []Set, wanted bool, yield func([]byte) bool) {
	for batch := range sets[0].batches {
		for _, member := range batch.filter(sets[1:], wanted) {
			if !yield(member) {
				return
			}
		}
	}
}

// unite yields from each set what no set before it has.
func (e *Env) unite(sets []Set, yield func([]byte) bool) {
	probed := min(len(sets), probedSets)
	var seen dict.Set
	remembers := len(sets)-probed > 1
	if remembers {
		temporary := NewTableSet(e, sets[probed].Len()+sets[probed+1].Len())
		defer temporary.Discard()
		seen = temporary.table()
	}
	for i, s := range sets {
		for batch := range s.batches {
			for _, member := range batch.filter(sets[:min(i, probed)], false) {
				switch {
				case !remembers || i < probed:
				case i == len(sets)-1 && seen.Has(member), i < len(sets)-1 && !seen.Add(member):
					continue
				}
				if !yield(member) {
					return
				}
			}
		}
	}
}

// outgrowsCompact reports whether the set has too many members for any encoding but a dict.
func (s Set) outgrowsCompact() bool {
	return s.Len() > max(s.env.maxIntsetLen(), s.env.Limits.SetMaxListpackEntries)
}

func (e *Env) unionOf(sets []Set) Set {
	var result Set
	if sets[0].outgrowsCompact() {
		result = NewTableSet(e, sets[0].Len())
	} else {
		result = newIntSet(e)
	}
	for member := range sets[0].Each {
		result.addAbsent(member)
	}
	for _, s := range sets[1:] {
		for batch := range s.batches {
			for _, member := range result.Prefetched(batch.members[:batch.len], 1) {
				result.Add(member)
			}
		}
	}
	return result
}

// prefersRemoval reports whether a difference is better made by removing the
// others' members from a copy of the first than by looking up each of its members
// in all of them. The weights are Redis's, since the choice shows in the encoding.
func prefersRemoval(sets []Set) bool {
	total := 0
	for _, s := range sets {
		total += s.Len()
	}
	return sets[0].Len()*len(sets)/2 > total
}

func (e *Env) copyAndRemove(sets []Set) Set {
	result := e.unionOf(sets[:1])
	for _, s := range sets[1:] {
		for member := range s.Each {
			result.Remove(member)
		}
	}
	return result
}

// convertToIntsetIfPossible re-encodes a set of few enough integers.
func (s Set) convertToIntsetIfPossible() {
	if s.tag() == tagIntset || s.Len() > s.env.maxIntsetLen() {
		return
	}
	values := s.env.members.ints
	for member := range s.Each {
		n, ok := number.ParseInt(member)
		if !ok {
			return
		}
		values = append(values, n)
	}
	s.env.members.ints = reusable(values)
	slices.Sort(values)
	s.replaceWith(newIntSet(s.env, values...))
}
