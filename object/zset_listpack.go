package object

import (
	"goredis/internal/number"
	"goredis/listpack"
	"goredis/skiplist"
)

// scoredPairs is a small sorted set: each member, then its score, in ascending
// order. A score is stored just as it is printed, as an integer or as text.
type scoredPairs struct{ listpack.View }

func scoreEntry(score float64, scratch *[number.MaxFloatLen]byte) listpack.Entry {
	if n, whole := number.WholeFloat(score); whole {
		return listpack.Int(n)
	}
	return listpack.Text(number.AppendFloat(scratch[:0], score))
}

func entryScore(e listpack.Entry) float64 {
	if e.IsInt() {
		return float64(e.Int())
	}
	score, _ := number.ParseFloat(e.Str())
	return score
}

// scoreOf returns the score of the member at p.
func (v scoredPairs) scoreOf(p listpack.Pos) float64 { return entryScore(v.Get(v.Next(p))) }

// precedes reports whether the pair at p comes before b, and where the next pair is.
func (v scoredPairs) precedes(p listpack.Pos, b *skiplist.Bound) (bool, listpack.Pos) {
	member, p := v.Read(p)
	entry, next := v.Read(p)
	score := entryScore(entry)
	if before, decided := b.FollowsScore(score); decided {
		return before, next
	}
	var digits [listpack.MaxIntText]byte
	return b.Follows(score, member.Bytes(&digits)), next
}

// seek returns the position and rank of the first pair after b. Stepping over a
// pair is much cheaper than reading its score, so it goes in strides at first.
func (v scoredPairs) seek(b *skiplist.Bound) (p listpack.Pos, rank int) {
	p, count := listpack.HeaderSize, v.Len()/2
	if count == 0 {
		return p, 0
	}
	if before, _ := v.precedes(v.Prev(v.Last()), b); before {
		return v.End(), count
	}
	for _, stride := range [...]int{8, 1} {
		for rank+stride < count {
			before, next := v.precedes(v.Skip(p, 2*(stride-1)), b)
			if !before {
				break
			}
			p, rank = next, rank+stride
		}
	}
	return p, rank
}

func (z SortedSet) addPacked(member []byte, score float64, options AddOptions) (float64, AddOutcome) {
	pairs := z.packed()
	old := pairs.Find(member, 1)
	var current float64
	if old != listpack.None {
		current = pairs.scoreOf(old)
	}
	score, outcome := options.decide(score, current, old != listpack.None)
	switch {
	case outcome < ScoreUpdated:
	case outcome == ScoreUpdated:
		z.deletePacked(old, 1)
		z.insertPacked(member, score)
	case z.env.Limits.zsetFitsListpack(z.Len()+1, len(member)) && pairs.Size()+len(member) <= listpack.SafeSize:
		z.insertPacked(member, score)
	default:
		z.unpack(z.Len() + 1)
		return z.Add(member, score, options)
	}
	return score, outcome
}

func (z SortedSet) insertPacked(member []byte, score float64) {
	b := skiplist.Before(score, member)
	p, _ := z.packed().seek(&b)
	var scratch [number.MaxFloatLen]byte
	lp := z.listpack()
	lp.Insert(p, listpack.Text(member), scoreEntry(score, &scratch))
	z.setBody(lp.Ptr())
}

func (z SortedSet) deletePacked(p listpack.Pos, pairs int) {
	lp := z.listpack()
	lp.Delete(p, 2*pairs)
	z.setBody(lp.Ptr())
}

// unpack converts a listpack to a skiplist with room for so many members.
func (z SortedSet) unpack(members int) {
	list := skiplist.New(z.env.Dicts, members)
	for member, score := range z.Backward() {
		list.Insert(member, score)
	}
	z.listpack().Free()
	z.become(tagSkiplist, list.Ptr())
}

// Compact converts a detached skiplist to a listpack if it fits in one, as
// Redis does with a result that it is about to store.
func (z SortedSet) Compact() {
	limits := z.env.Limits
	if z.isPacked() || z.Len() > limits.ZsetMaxListpackEntries {
		return
	}
	list, block := z.skiplist(), append(z.env.zsets.packed, make([]byte, listpack.HeaderSize)...)
	var scratch [number.MaxFloatLen]byte
	for n := list.First(); n != 0; n = n.Next() {
		if len(n.Member()) > limits.ZsetMaxListpackValue || len(block)+len(n.Member()) > listpack.SafeSize {
			return
		}
		member, score := listpack.Text(n.Member()), scoreEntry(n.Score(), &scratch)
		end := len(block)
		block = append(block, make([]byte, member.Size()+score.Size())...)
		score.Put(block[end+member.Put(block[end:]):])
	}
	block = append(block, 0)
	z.become(tagZsetListpack, listpack.Copy(z.env.Heap, listpack.Frame(block, 2*list.Len())).Ptr())
	z.env.zsets.packed = reusable(block)
	list.Free()
}
