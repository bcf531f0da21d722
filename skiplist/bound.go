package skiplist

import (
	"bytes"
	"math"
)

// A Bound is a place between members: one end of a range, or where a member
// belongs. Members are ordered by score, and equal scores by their bytes.
type Bound struct {
	score    float64 // NaN ties with every score, which leaves the member to decide
	member   []byte
	byMember bool
	after    bool // whether what ties with the bound comes before it
}

// Before returns the place just before the given score and member.
func Before(score float64, member []byte) Bound {
	return Bound{score: score, member: member, byMember: true}
}

// BeforeScore returns the place before all members with the score.
func BeforeScore(score float64) Bound { return Bound{score: score} }

// AfterScore returns the place after all members with the score.
func AfterScore(score float64) Bound { return Bound{score: score, after: true} }

// BeforeMember returns the place before a member, among members of one score.
func BeforeMember(member []byte) Bound { return Before(math.NaN(), member) }

// AfterMember returns the place after a member, among members of one score.
func AfterMember(member []byte) Bound {
	return Bound{score: math.NaN(), member: member, byMember: true, after: true}
}

// Follows reports whether b lies after the given score and member.
func (b *Bound) Follows(score float64, member []byte) bool {
	return score < b.score || !(score > b.score) && b.followsTie(member)
}

// FollowsScore is [Bound.Follows] for when the member is costly to get. It is
// undecided if the score alone cannot tell.
func (b *Bound) FollowsScore(score float64) (follows, decided bool) {
	return score < b.score, score < b.score || score > b.score
}

// follows is Follows for a node, whose member it reads only on a tie.
func (b *Bound) follows(n Node) bool {
	score := n.Score()
	return score < b.score || !(score > b.score) && b.followsTie(n.Member())
}

func (b *Bound) followsTie(member []byte) bool {
	if b.byMember {
		if order := bytes.Compare(member, b.member); order != 0 {
			return order < 0
		}
	}
	return b.after
}
