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

// seek returns the position and rank of the first pair after b.
func (v scoredPairs) seek(b *skiplist.Bound) (p listpack.Pos, rank int) {
	if v.Len() > 0 {
		if before, _ := v.precedes(v.Prev(v.Last()), b); before {
			return v.End(), v.Len() / 2
		}
	}
	return v.seekFrom(listpack.HeaderSize, b)
}

// seekFrom moves from p to the first pair after b, counting the pairs it passes.
// Stepping over a pair is cheaper than reading its score, so it starts in strides.
func (v scoredPairs) seekFrom(p listpack.Pos, b *skiplist.Bound) (_ listpack.Pos, passed int) {
	for _, stride := range [...]int{8, 1} {
		for probe := v.Skip(p, 2*(stride-1)); probe != listpack.None; probe = v.Skip(p, 2*(stride-1)) {
			before, next := v.precedes(probe, b)
			if !before {
				break
			}
			p, passed = next, passed+stride
		}
	}
	return p, passed
}

// rankOf returns the rank of the pair at p, counting from the nearer end.
func (v scoredPairs) rankOf(p listpack.Pos) int {
	if p > v.End()/2 {
		return (v.Len() - v.CountBetween(p, v.End())) / 2
	}
	return v.CountBetween(listpack.HeaderSize, p) / 2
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
		z.movePacked(old, member, score, score > current)
	case z.env.Limits.zsetFitsListpack(z.Len()+1, len(member)) && pairs.Size()+len(member) <= listpack.SafeSize:
		b := skiplist.Before(score, member)
		p, _ := pairs.seek(&b)
		z.splicePacked(p, 0, member, score)
	default:
		z.unpack(z.Len() + 1)
		return z.Add(member, score, options)
	}
	return score, outcome
}

// movePacked gives the member at old a new score. The pair is rewritten where
// it is, which seldom resizes the listpack, and then trades places with the
// pairs that it has passed.
func (z SortedSet) movePacked(old listpack.Pos, member []byte, score float64, rises bool) {
	b := skiplist.Before(score, member)
	z.splicePacked(old, 1, member, score)
	pairs := z.packed()
	_, end := pairs.precedes(old, &b)
	pair := append(z.env.zsets.packed, pairs.View[old:end]...)
	z.env.zsets.packed = reusable(pair)
	var to listpack.Pos
	if rises {
		to, _ = pairs.seekFrom(end, &b)
		copy(pairs.View[old:], pairs.View[end:to])
		to -= end - old
	} else {
		earlier := scoredPairs{pairs.View[:old+1]} // ends where the moving pair begins
		to, _ = earlier.seekFrom(listpack.HeaderSize, &b)
		copy(pairs.View[to+end-old:], pairs.View[to:old])
	}
	copy(pairs.View[to:], pair)
}

// splicePacked writes a pair at p, in place of so many pairs.
func (z SortedSet) splicePacked(p listpack.Pos, replaced int, member []byte, score float64) {
	var scratch [number.MaxFloatLen]byte
	lp := z.listpack()
	lp.Splice(p, 2*replaced, listpack.Text(member), scoreEntry(score, &scratch))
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
