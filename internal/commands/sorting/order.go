package sorting

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"goredis/internal/keyspace"
	"goredis/internal/number"
)

// sorter is the state of one SORT. It holds copies of the elements in a single
// buffer, so that it allocates a few blocks however many elements there are.
type sorter struct {
	request
	db    *keyspace.DB
	texts []byte
	items []item

	key    []byte
	keys   [prefetchBatch][]byte
	digits [number.MaxIntLen]byte
}

// An item stands for an element. Its rank sums up its weight in one number
// that orders as the weight does, so most comparisons look no further.
type item struct {
	rank     uint64
	element  span
	tiebreak span // compared when ranks are equal
}

// span is a place in sorter.texts.
type span struct{ start, end int }

func (s *sorter) element(it item) []byte { return s.texts[it.element.start:it.element.end] }

func (s *sorter) keep(text []byte) span {
	s.texts = append(s.texts, text...)
	return span{len(s.texts) - len(text), len(s.texts)}
}

// expect returns which of a source's elements to load, and makes room for them.
func (s *sorter) expect(length int) (index, count int) {
	const typicalLen = 8
	if count = length; s.unsorted {
		index, count = s.window(length)
	}
	s.items, s.texts = make([]item, 0, count), make([]byte, 0, count*typicalLen)
	return index, count
}

func (s *sorter) add(element []byte) {
	at := s.keep(element)
	s.items = append(s.items, item{element: at, tiebreak: at})
}

// order sorts the items and keeps those within LIMIT.
func (s *sorter) order() error {
	if s.unsorted {
		return nil
	}
	for i := range s.items {
		if s.weighted {
			s.prefetch(&s.by, i)
		}
		if !s.weigh(&s.items[i]) {
			return errNotNumbers
		}
	}
	index, count := s.window(len(s.items))
	if count == 0 {
		index = 0
	}
	s.items = least(s.items, index+count, s.compare)[index:]
	return nil
}

// weigh ranks an item, and reports false if its weight should be a number and
// is not. A missing weight counts as 0, or with ALPHA comes before all others.
func (s *sorter) weigh(it *item) bool {
	weight, found := s.element(*it), true
	if s.weighted {
		weight, found = s.lookup(&s.by, weight)
	}
	if !s.alpha {
		score, ok := 0.0, true
		if found {
			score, ok = number.ParseFloat(weight)
		}
		it.rank = rankOfScore(score)
		return ok
	}
	if found {
		it.rank = rankOfText(weight)
	}
	if s.weighted {
		it.tiebreak = s.keep(weight)
	}
	return true
}

func rankOfScore(score float64) uint64 {
	if score < 0 {
		return ^math.Float64bits(score)
	}
	return math.Float64bits(score) | 1<<63 // which also makes -0 equal 0
}

// rankOfText is the first seven bytes, and a mark that sets it above a missing weight's 0.
func rankOfText(text []byte) uint64 {
	word := [8]byte{0: 1}
	copy(word[1:], text)
	return binary.BigEndian.Uint64(word[:])
}

func (s *sorter) compare(a, b item) int {
	order := cmp.Compare(a.rank, b.rank)
	if order == 0 {
		order = bytes.Compare(s.texts[a.tiebreak.start:a.tiebreak.end], s.texts[b.tiebreak.start:b.tiebreak.end])
	}
	switch {
	case order == 0:
		return s.compareOrigins(a, b)
	case s.descending:
		return -order
	}
	return order
}

// compareOrigins orders elements of equal weight as the source had them.
func (s *sorter) compareOrigins(a, b item) int {
	return cmp.Or(cmp.Compare(a.element.start, b.element.start), cmp.Compare(a.element.end, b.element.end))
}

// least returns the k least items in order, reusing their slice. For a small k
// it gathers 2k candidates at a time, and turns away whatever cannot beat the
// k-th best so far, which is soon nearly everything.
func least(items []item, k int, compare func(a, b item) int) []item {
	if k == 0 {
		return nil
	}
	best := items[:min(2*k, len(items))]
	rest := items[len(best):]
	for {
		slices.SortFunc(best, compare)
		best = best[:k]
		for ; len(rest) > 0 && len(best) < 2*k; rest = rest[1:] {
			if compare(rest[0], best[k-1]) < 0 {
				best = append(best, rest[0])
			}
		}
		if len(best) == k {
			return best
		}
	}
}
