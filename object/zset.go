package object

import (
	"math"

	"goredis/listpack"
	"goredis/skiplist"
	"goredis/zmalloc"
)

// SortedSet is a set of members in order of score. It starts as a listpack, and
// becomes a skiplist for good once it outgrows [Limits].
type SortedSet struct{ Object }

// NewSortedSet returns a detached, empty sorted set, in the encoding that suits
// so many members with one of the given length. (C: zsetTypeCreate.)
func NewSortedSet(env *Env, members, memberLen int) SortedSet {
	if env.Limits.zsetFitsListpack(members, memberLen) {
		return SortedSet{newObject(env, tagZsetListpack, listpack.New(env.Heap).Ptr())}
	}
	return SortedSet{newObject(env, tagSkiplist, skiplist.New(env.Dicts, members).Ptr())}
}

func (l *Limits) zsetFitsListpack(members, memberLen int) bool {
	return members <= l.ZsetMaxListpackEntries && memberLen <= l.ZsetMaxListpackValue
}

func (z SortedSet) isPacked() bool { return z.tag() == tagZsetListpack }

func (z SortedSet) packed() scoredPairs { return scoredPairs{listpack.ViewAt(z.body())} }

func (z SortedSet) listpack() listpack.Listpack { return listpack.At(z.env.Heap, z.body()) }

func (z SortedSet) skiplist() skiplist.Skiplist { return skiplist.At(z.env.Dicts, z.body()) }

// Len returns the number of members.
func (z SortedSet) Len() int {
	if z.isPacked() {
		return z.packed().Len() / 2
	}
	return z.skiplist().Len()
}

// Score returns a member's score.
func (z SortedSet) Score(member []byte) (score float64, found bool) {
	if z.isPacked() {
		pairs := z.packed()
		if p := pairs.Find(member, 1); p != listpack.None {
			return pairs.scoreOf(p), true
		}
	} else if n := z.skiplist().Find(member); n != 0 {
		return n.Score(), true
	}
	return 0, false
}

// Scores is [SortedSet.Score] for up to [ScoreBatch] members, which a big set
// looks up all at once. A missing member's score is NaN.
func (z SortedSet) Scores(members [][]byte, scores []float64) {
	var nodes [ScoreBatch]zmalloc.Ptr
	if !z.isPacked() {
		z.skiplist().Dict().FindAll(members, nodes[:])
	}
	for i, member := range members {
		scores[i] = math.NaN()
		if nodes[i] != 0 {
			scores[i] = skiplist.Node(nodes[i]).Score()
		} else if z.isPacked() {
			if score, found := z.Score(member); found {
				scores[i] = score
			}
		}
	}
}

// ScoreBatch is the most members that [SortedSet.Scores] takes.
const ScoreBatch = 64

// Rank returns the number of members before a member, and its score.
func (z SortedSet) Rank(member []byte) (rank int, score float64, found bool) {
	if z.isPacked() {
		pairs := z.packed()
		if p := pairs.Find(member, 1); p != listpack.None {
			return pairs.rankOf(p), pairs.scoreOf(p), true
		}
	} else if n := z.skiplist().Find(member); n != 0 {
		return z.skiplist().Rank(n), n.Score(), true
	}
	return 0, 0, false
}

// AddOptions are the conditions of ZADD. The zero value always sets the score.
type AddOptions struct {
	OnlyNew, OnlyExisting bool
	OnlyGreater, OnlyLess bool // these do not stop a new member
	Increment             bool
}

// AddOutcome tells what [SortedSet.Add] did.
type AddOutcome uint8

// The outcomes. Only the last two change the set.
const (
	ScoreRefused AddOutcome = iota // by a condition
	ScoreNotANumber
	ScoreUnchanged
	ScoreUpdated
	MemberAdded
)

// decide returns the score that a member would have.
func (o AddOptions) decide(score, current float64, exists bool) (float64, AddOutcome) {
	if o.Increment && exists {
		score += current
	}
	switch {
	case exists && o.OnlyNew || !exists && o.OnlyExisting:
		return 0, ScoreRefused
	case !exists:
		return score, MemberAdded
	case math.IsNaN(score):
		return 0, ScoreNotANumber
	case o.OnlyGreater && score <= current || o.OnlyLess && score >= current:
		return 0, ScoreRefused
	case score == current:
		return score, ScoreUnchanged
	}
	return score, ScoreUpdated
}

// Add adds a member or changes its score, and returns the score it then has.
// The score must not be NaN. Filling a skiplist in descending order needs no search.
func (z SortedSet) Add(member []byte, score float64, options AddOptions) (float64, AddOutcome) {
	if z.isPacked() {
		return z.addPacked(member, score, options)
	}
	list, hash := z.skiplist(), z.env.Dicts.Hash(member)
	n := skiplist.Node(list.Dict().FindHashed(hash, member))
	var current float64
	if n != 0 {
		current = n.Score()
	}
	score, outcome := options.decide(score, current, n != 0)
	switch outcome {
	case MemberAdded:
		z.beforeMember(member)
		list.InsertHashed(hash, member, score)
	case ScoreUpdated:
		z.beforeMember(member)
		list.SetScore(n, score)
	}
	return score, outcome
}

// Expect converts a listpack at once if so many members could not fit in it.
func (z SortedSet) Expect(members int) {
	if z.isPacked() && members > z.env.Limits.ZsetMaxListpackEntries {
		z.unpack(members)
	}
}

// Unpack converts a listpack to a skiplist, as Redis's SORT does to its source.
func (z SortedSet) Unpack() {
	if z.isPacked() {
		z.unpack(z.Len())
	}
}

// Remove removes a member, and reports whether it was there.
func (z SortedSet) Remove(member []byte) bool {
	if z.isPacked() {
		p := z.packed().Find(member, 1)
		if p != listpack.None {
			z.deletePacked(p, 1)
		}
		return p != listpack.None
	}
	n := z.skiplist().Find(member)
	if n != 0 {
		z.beforeMember(member)
		z.skiplist().Delete(n)
	}
	return n != 0
}
