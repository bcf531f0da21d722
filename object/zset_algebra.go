package object

import (
	"cmp"
	"math"
	"slices"

	"goredis/skiplist"
)

// Operand is one input of [Env.CombineSorted]: a sorted set, a set whose scores
// are all 1, or the zero Object for an empty one.
type Operand struct {
	Object
	Weight float64
}

// Aggregate is how a member's weighted scores in several operands become one.
type Aggregate uint8

// The aggregates. A count is the sum of the weights alone.
const (
	AggregateSum Aggregate = iota
	AggregateMin
	AggregateMax
	AggregateCount
)

func (a Aggregate) weigh(score, weight float64) float64 {
	if a == AggregateCount {
		return weight
	}
	return float64(score * weight) // the conversion forbids fusing with a later sum
}

func (a Aggregate) combine(held, added float64) float64 {
	switch {
	case a == AggregateSum || a == AggregateCount:
		return zeroIfNaN(held + added)
	case a == AggregateMin && added < held, a == AggregateMax && added > held:
		return added
	}
	return held
}

func zeroIfNaN(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

// scoredBatch is some members of an operand, to be looked up together.
type scoredBatch struct {
	len     int
	members [ScoreBatch][]byte
	scores  [ScoreBatch]float64
	short   [ScoreBatch]digits // copies, as a member this short may be a printed integer
}

func (o Operand) len() int {
	switch {
	case !o.Exists():
		return 0
	case o.Type() == SetType:
		return Set{o.Object}.Len()
	}
	return SortedSet{o.Object}.Len()
}

// batches yields the operand's members, a batch at a time.
func (o Operand) batches(yield func(*scoredBatch) bool) {
	if !o.Exists() {
		return
	}
	b, more := &o.env.zsets.batch, true
	b.len = 0
	add := func(member []byte, score float64) bool {
		if len(member) <= len(b.short[0]) && o.tag() != tagSkiplist {
			member = append(b.short[b.len][:0], member...)
		}
		b.members[b.len], b.scores[b.len] = member, score
		if b.len++; b.len == ScoreBatch {
			more, b.len = yield(b), 0
		}
		return more
	}
	if o.Type() == SetType {
		Set{o.Object}.Each(func(member []byte) bool { return add(member, 1) })
	} else {
		z := SortedSet{o.Object}
		z.each(Ranks{To: z.Len()}, add)
	}
	if b.len > 0 {
		yield(b)
	}
}

// scores looks members up. A missing one's score is NaN.
func (o Operand) scores(members [][]byte, scores []float64) {
	if o.Type() == SortedSetType {
		SortedSet{o.Object}.Scores(members, scores)
		return
	}
	for i, member := range o.Prefetched(members, 1) {
		if scores[i] = math.NaN(); (Set{o.Object}).Has(member) {
			scores[i] = 1
		}
	}
}

// weigh applies an operand's weight to the batch.
func (b *scoredBatch) weigh(weight float64, aggregate Aggregate) {
	for i, score := range b.scores[:b.len] {
		b.scores[i] = zeroIfNaN(aggregate.weigh(score, weight))
	}
}

// sift keeps the members that are in all the others, aggregating their scores,
// or those that are in none.
func (b *scoredBatch) sift(others []Operand, wanted bool, aggregate Aggregate) {
	var theirs [ScoreBatch]float64
	for _, other := range others {
		other.scores(b.members[:b.len], theirs[:])
		kept := 0
		for i, score := range b.scores[:b.len] {
			if math.IsNaN(theirs[i]) == wanted {
				continue
			}
			if wanted {
				score = aggregate.combine(score, aggregate.weigh(theirs[i], other.Weight))
			}
			b.members[kept], b.scores[kept] = b.members[i], score
			kept++
		}
		if b.len = kept; kept == 0 {
			return
		}
	}
}

// smallestFirst is also the order in which Redis adds scores up, which can show
// in the last digit of a sum.
func smallestFirst(operands []Operand) {
	slices.SortStableFunc(operands, func(a, b Operand) int { return cmp.Compare(a.len(), b.len()) })
}

// CombineSorted returns the operation's result as a detached skiplist, perhaps
// empty. It reorders the operands.
func (e *Env) CombineSorted(op SetOperation, operands []Operand, aggregate Aggregate) SortedSet {
	if op == Difference {
		return e.subtractSorted(operands[0], operands[1:])
	}
	smallestFirst(operands)
	sources, filters, room := operands, operands[:0], operands[len(operands)-1].len()
	if op == Intersection {
		sources, filters, room = operands[:1], operands[1:], 0
	} else if len(operands) > 1 {
		room += operands[len(operands)-2].len() / 2 // a guess at how much they overlap
	}
	return e.buildSorted(sources, room, aggregate, func(b *scoredBatch, source Operand) {
		b.weigh(source.Weight, aggregate)
		b.sift(filters, true, aggregate)
	})
}

// buildSorted merges the members of the sources that remain after prepare.
func (e *Env) buildSorted(sources []Operand, room int, aggregate Aggregate, prepare func(*scoredBatch, Operand)) SortedSet {
	builder := skiplist.NewBuilder(e.Dicts, room)
	for _, source := range sources {
		for b := range source.batches {
			prepare(b, source)
			builder.Merge(b.members[:b.len], b.scores[:b.len], aggregate.combine)
		}
	}
	return SortedSet{newObject(e, tagSkiplist, builder.Finish().Ptr())}
}

// subtractSorted looks each member of first up in the others, unless they are
// so many that removing their members from a copy is less work.
func (e *Env) subtractSorted(first Operand, others []Operand) SortedSet {
	others = slices.DeleteFunc(others, func(o Operand) bool { return !o.Exists() })
	total := first.len()
	for _, other := range others {
		total += other.len()
	}
	lookedUp, removed := others, others[:0]
	if first.len()*len(others)/4 > total {
		lookedUp, removed = removed, lookedUp
	}
	result := e.buildSorted([]Operand{first}, 0, AggregateSum, func(b *scoredBatch, _ Operand) {
		b.sift(lookedUp, false, AggregateSum)
	})
	for _, other := range removed {
		for b := range other.batches {
			for _, member := range b.members[:b.len] {
				result.Remove(member)
			}
		}
	}
	return result
}

// CombinedSizeBound estimates the most memory that [Env.CombineSorted] needs.
func CombinedSizeBound(op SetOperation, operands []Operand) (size int) {
	const nodeAndSorting, samples = 96, 4
	switch op {
	case Intersection:
		smallestFirst(operands)
		operands = operands[:1]
	case Difference:
		operands = operands[:1]
	}
	for _, o := range operands {
		if n := o.len(); n > 0 && o.Encoding() != "listpack" {
			size += n*nodeAndSorting + o.Footprint(samples).Payload
		}
	}
	return size
}

// CountIntersection returns how many members are in every operand, stopping at
// limit. It reorders the operands.
func CountIntersection(operands []Operand, limit int) (count int) {
	smallestFirst(operands)
	for b := range operands[0].batches {
		b.sift(operands[1:], true, AggregateCount)
		if count += b.len; count >= limit {
			return limit
		}
	}
	return count
}
