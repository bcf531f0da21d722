package object

import (
	"iter"

	"goredis/listpack"
	"goredis/skiplist"
	"goredis/zmalloc"
)

// Ranks selects the members of a sorted set from rank From up to but excluding
// To. Every kind of range comes down to one, so there is one way to read it.
type Ranks struct {
	From, To int
	Backward bool // read from the highest rank down
}

// Len returns the number of ranks.
func (r Ranks) Len() int { return r.To - r.From }

// Limit skips offset ranks in the direction of reading, and keeps up to count.
func (r Ranks) Limit(offset, count int) Ranks {
	offset = min(offset, r.Len())
	count = min(count, r.Len()-offset)
	if r.Backward {
		return Ranks{r.To - offset - count, r.To - offset, true}
	}
	return Ranks{r.From + offset, r.From + offset + count, false}
}

// CountBefore returns the number of members before b.
func (z SortedSet) CountBefore(b skiplist.Bound) int {
	if z.isPacked() {
		_, rank := z.packed().seek(&b)
		return rank
	}
	return z.skiplist().CountBefore(b)
}

// Between returns the ranks that lie between two bounds.
func (z SortedSet) Between(low, high skiplist.Bound) Ranks {
	from := z.CountBefore(low)
	return Ranks{From: from, To: max(from, z.CountBefore(high))}
}

// All yields the members and scores in ascending order, as [SortedSet.Range] does.
func (z SortedSet) All() iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { z.each(Ranks{To: z.Len()}, yield) }
}

// Backward yields the members and scores in descending order.
func (z SortedSet) Backward() iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { z.each(Ranks{To: z.Len(), Backward: true}, yield) }
}

// Range yields the members and scores at some ranks. The set must not change
// meanwhile. A member dies with the next step of any sorted set's iterator.
func (z SortedSet) Range(r Ranks) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { z.each(r, yield) }
}

func (z SortedSet) each(r Ranks, yield func([]byte, float64) bool) {
	if z.isPacked() {
		z.eachPacked(r, yield)
	} else {
		z.eachNode(r, yield)
	}
}

func (z SortedSet) eachPacked(r Ranks, yield func([]byte, float64) bool) {
	for member, score := range z.packed().entries(r) {
		if !yield(member.Bytes(&z.env.zsets.digits), entryScore(score)) {
			return
		}
	}
}

func (v scoredPairs) entries(r Ranks) iter.Seq2[listpack.Entry, listpack.Entry] {
	return func(yield func(member, score listpack.Entry) bool) {
		p := v.start(r)
		for range r.Len() {
			member, middle := v.Read(p)
			score, next := v.Read(middle)
			if !yield(member, score) {
				return
			}
			if p = next; r.Backward {
				p = v.Skip(middle, -3)
			}
		}
	}
}

// EachPrinted is [SortedSet.Range] for a listpack, whose scores it passes on as
// they are stored, without reading and printing them again.
func (z SortedSet) EachPrinted(r Ranks, visit func(member, score []byte)) {
	for member, score := range z.packed().entries(r) {
		visit(member.Bytes(&z.env.zsets.digits), score.Bytes(&z.env.zsets.scoreDigits))
	}
}

// AppendBulks appends the members at some ranks of a listpack as RESP bulk
// strings, each followed by its score if asked.
func (z SortedSet) AppendBulks(dst []byte, r Ranks, withScores bool) []byte {
	pairs, width := z.packed(), 1
	if withScores {
		width = 2
	}
	p := pairs.start(r)
	if !r.Backward {
		return pairs.AppendBulks(dst, p, width*r.Len(), 2-width)
	}
	for range r.Len() {
		dst, p = pairs.AppendBulks(dst, p, width, 0), pairs.Skip(p, -2)
	}
	return dst
}

// start returns the position of the first pair that r reads.
func (v scoredPairs) start(r Ranks) listpack.Pos {
	if r.Backward {
		return v.Seek(2 * (r.To - 1))
	}
	return v.Seek(2 * r.From)
}

func (z SortedSet) eachNode(r Ranks, yield func([]byte, float64) bool) {
	var buf [skiplist.BatchSize]skiplist.Node
	cursor := z.skiplist().Range(r.From, r.To, r.Backward)
	for batch := cursor.Read(buf[:]); len(batch) > 0; batch = cursor.Read(buf[:]) {
		for _, n := range batch {
			if !yield(n.Member(), n.Score()) {
				return
			}
		}
	}
}

// RemoveRange removes the members at some ranks.
func (z SortedSet) RemoveRange(r Ranks) {
	switch {
	case r.Len() == 0:
	case z.isPacked():
		z.deletePacked(z.packed().Seek(2*r.From), r.Len())
	case r.Len() > freeAtOnce+removedPerCopy*(z.Len()-r.Len()):
		z.keepAllBut(r)
	default:
		if z.watch() != nil {
			for member := range z.Range(r) {
				z.beforeMember(member)
			}
		}
		z.skiplist().DeleteRange(r.From, r.To)
	}
}

// removedPerCopy members take about as long to remove from a skiplist as one does to copy.
const removedPerCopy = 2

// keepAllBut copies the members that stay to a new skiplist, and leaves the old one to [Env.Reclaim].
func (z SortedSet) keepAllBut(r Ranks) {
	list := skiplist.New(z.env.Dicts, z.Len()-r.Len())
	for _, kept := range []Ranks{{r.To, z.Len(), true}, {0, r.From, true}} {
		for member, score := range z.Range(kept) {
			list.Insert(member, score)
		}
	}
	z.DiscardBody()
	z.setBody(list.Ptr())
}

// CopyRange returns a detached sorted set of the members at some ranks, in the
// encoding that suits them. counted says that the request gave them as ranks.
func (z SortedSet) CopyRange(r Ranks, counted bool) SortedSet {
	list, packed, rank := skiplist.New(z.env.Dicts, r.Len()), z.packedFirst(r, counted), r.To
	for member, score := range z.Range(Ranks{r.From, r.To, true}) {
		if rank--; score == 0 && packed.From <= rank && rank < packed.To {
			score = 0 // a listpack drops the sign of -0
		}
		list.Insert(member, score)
	}
	copied := SortedSet{newObject(z.env, tagSkiplist, list.Ptr())}
	copied.Compact()
	return copied
}

// packedFirst returns the part of a range that Redis copies into a listpack before it has to convert that.
func (z SortedSet) packedFirst(r Ranks, counted bool) Ranks {
	limits, n := z.env.Limits, 0
	if counted && r.Len() > limits.ZsetMaxListpackEntries {
		return Ranks{}
	}
	for member := range z.Range(r) {
		if n == limits.ZsetMaxListpackEntries || len(member) > limits.ZsetMaxListpackValue {
			break
		}
		n++
	}
	if r.Backward {
		return Ranks{From: r.To - n, To: r.To}
	}
	return Ranks{From: r.From, To: r.From + n}
}

// ScannedMembers is what one step of a scan found. It dies at the next scan or change.
type ScannedMembers []zmalloc.Ptr

// All yields the members and their scores.
func (s ScannedMembers) All(yield func(member []byte, score float64) bool) {
	for _, p := range s {
		if !yield(skiplist.Node(p).Member(), skiplist.Node(p).Score()) {
			return
		}
	}
}

// Scan returns about count members of a skiplist from cursor on, and the next
// cursor, with the guarantees of the dict's scan. A listpack is read whole instead.
func (z SortedSet) Scan(cursor uint64, count int) (ScannedMembers, uint64) {
	return z.scanNodes(cursor, count)
}

// Random yields count random members of a set that is not empty, repeats
// allowed. They die as those of [SortedSet.Range] do.
func (z SortedSet) Random(count int, yield func(member []byte, score float64) bool) {
	if z.isPacked() {
		z.env.randomPositions(z.packed().View, 2, count, func(p listpack.Pos) bool { return yield(z.pairAt(p)) })
		return
	}
	for ; count > 0; count-- {
		if n := skiplist.Node(z.skiplist().Dict().Random()); !yield(n.Member(), n.Score()) {
			return
		}
	}
}

// Sample visits count distinct random members, or all of them.
func (z SortedSet) Sample(count int, visit func(member []byte, score float64)) {
	if z.isPacked() {
		for _, p := range z.env.samplePositions(z.packed().View, 2, count) {
			visit(z.pairAt(p))
		}
		return
	}
	for _, p := range z.env.sampleNodes(z.skiplist().Dict(), count) {
		visit(skiplist.Node(p).Member(), skiplist.Node(p).Score())
	}
}

func (z SortedSet) pairAt(p listpack.Pos) (member []byte, score float64) {
	pairs := z.packed()
	return pairs.Get(p).Bytes(&z.env.zsets.digits), pairs.scoreOf(p)
}
