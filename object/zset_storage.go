package object

import (
	"bytes"
	"errors"
	"math"

	"goredis/internal/explain"
	"goredis/internal/number"
	"goredis/listpack"
	"goredis/skiplist"
)

// zsetScratch is space that sorted sets reuse, so as not to allocate.
type zsetScratch struct {
	forecast    Forecast
	digits      digits // a member that a listpack holds as an integer
	scoreDigits digits
	batch       scoredBatch
	packed      []byte // a listpack being written
}

func sortedSetKind() kind {
	return kind{
		freeSome:     func(o Object, budget int) bool { return SortedSet{o}.freeSome(budget) },
		clone:        func(o Object) Object { return SortedSet{o}.clone() },
		relocateSome: func(o Object, cursor uint64, budget int) uint64 { return SortedSet{o}.relocateSome(cursor, budget) },
		validate:     func(o Object) error { return SortedSet{o}.validate() },
		explain:      func(o Object, page explain.Page) explain.View { return SortedSet{o}.explain(page) },
		footprint:    func(o Object, samples int) explain.Memory { return SortedSet{o}.footprint(samples) },
	}
}

func (z SortedSet) explain(page explain.Page) explain.View {
	if z.isPacked() {
		return z.packed().Explain(page)
	}
	return z.skiplist().Explain(page)
}

func (z SortedSet) footprint(samples int) explain.Memory {
	if z.isPacked() {
		return z.packed().Footprint(samples)
	}
	return z.skiplist().Footprint(samples)
}

func (z SortedSet) freeSome(budget int) bool {
	if z.isPacked() {
		z.listpack().Free()
		return true
	}
	return z.skiplist().FreeSome(budget)
}

func (z SortedSet) clone() Object {
	if z.isPacked() {
		return newObject(z.env, z.tag(), z.listpack().Clone().Ptr())
	}
	return newObject(z.env, z.tag(), z.skiplist().Clone().Ptr())
}

func (z SortedSet) relocateSome(cursor uint64, budget int) uint64 {
	if z.isPacked() {
		lp := z.listpack()
		lp.Relocate()
		z.setBody(lp.Ptr())
		return 0
	}
	list := z.skiplist()
	cursor = list.RelocateSome(cursor, budget)
	z.setBody(list.Ptr())
	return cursor
}

func (z SortedSet) validate() error {
	if !z.isPacked() {
		return z.skiplist().Validate()
	}
	if err := z.packed().Validate(); err != nil {
		return err
	}
	if z.packed().Len()%2 != 0 || !z.isCanonical() {
		return errors.New("sorted set: the listpack is not distinct members with their scores, in order")
	}
	return nil
}

// Trace returns the steps of a skiplist's search for a member, for study. It
// returns none for a listpack or a missing member.
func (z SortedSet) Trace(member []byte) []skiplist.Step {
	score, found := z.Score(member)
	if !found || z.isPacked() {
		return nil
	}
	return z.skiplist().Trace(skiplist.Before(score, member))
}

// Listpack returns the bytes of a set in the listpack encoding, which die when
// it changes. They are what an RDB file holds.
func (z SortedSet) Listpack() (encoded []byte, ok bool) {
	if !z.isPacked() {
		return nil, false
	}
	return z.packed().Bytes(), true
}

// ErrCorruptSortedSet says that a sound listpack does not hold a sorted set.
var ErrCorruptSortedSet = errors.New("sorted set has a repeated member, or a missing or unreadable score")

// AdoptSortedSet validates a foreign listpack of members and scores, and
// returns a detached copy in the encoding that suits it.
func AdoptSortedSet(env *Env, foreign []byte) (SortedSet, error) {
	lp, err := listpack.Adopt(env.Heap, foreign)
	if err != nil {
		return SortedSet{}, err
	}
	adopted := SortedSet{newObject(env, tagZsetListpack, lp.Ptr())}
	if lp.Len()%2 == 0 && adopted.isCanonical() {
		adopted.Expect(adopted.Len())
		return adopted, nil
	}

	// Older servers spelled scores differently, so this may yet be a good set.
	defer adopted.Free()
	if lp.Len()%2 != 0 {
		return SortedSet{}, ErrCorruptSortedSet
	}
	z := NewSortedSet(env, adopted.Len(), 0)
	for member, entry := range lp.Pairs() {
		var memberDigits, scoreDigits [listpack.MaxIntText]byte
		score, ok := number.ParseFloat(entry.Bytes(&scoreDigits))
		if _, outcome := z.Add(member.Bytes(&memberDigits), score, AddOptions{}); !ok || outcome != MemberAdded {
			z.Free()
			return SortedSet{}, ErrCorruptSortedSet
		}
	}
	return z, nil
}

// isCanonical reports whether a listpack of pairs is as this package would
// write it: distinct members in order, and scores in their printed form.
func (z SortedSet) isCanonical() bool {
	pairs := z.packed()
	var previous listpack.Pos
	var previousScore float64
	var scratch [number.MaxFloatLen]byte
	for p := listpack.Pos(listpack.HeaderSize); p < pairs.End(); {
		entry, next := pairs.Read(pairs.After(p))
		score := float64(entry.Int())
		if isExact := entry.IsInt() && math.Abs(score) < 1<<53; !isExact {
			if score = entryScore(entry); !scoreEntry(score, &scratch).Equal(entry) {
				return false
			}
		}
		if previous != 0 && score <= previousScore {
			var digits [2][listpack.MaxIntText]byte
			if score < previousScore || bytes.Compare(pairs.Get(p).Bytes(&digits[0]), pairs.Get(previous).Bytes(&digits[1])) < 0 {
				return false
			}
		}
		previous, previousScore, p = p, score, next
	}
	return z.env.checkDistinct(pairs.View, 2) == nil
}
