package skiplist

import (
	"math/bits"

	"goredis/dict"
	"goredis/zmalloc"
)

// The head is laid out as a node of full height. Its height byte counts the
// levels in use, its backward link leads to the last node, and these fields
// stand where a member would.
const (
	dictOffset   = 0
	lengthOffset = dictOffset + zmalloc.LinkSize
	headPrefix   = -forwardOffset + (MaxHeight-1)*levelSize
	headSize     = headPrefix + lengthOffset + 4
)

// Skiplist is a handle on a set of members in order of score, with the dict
// that finds a member's node. Scores must not be NaN. (C: zset.)
type Skiplist struct {
	env  *dict.Env
	head Node
}

// New returns an empty skiplist whose dict has room for n members. Its nodes
// take their heights from env.Random.
func New(env *dict.Env, n int) Skiplist {
	head := env.Heap.AllocZeroed(headSize).Add(headPrefix)
	head.SetLink(dictOffset, dict.NewSized(env, n).Ptr())
	Node(head).setHeight(1)
	return At(env, head)
}

// At returns a handle on the skiplist at p.
func At(env *dict.Env, p zmalloc.Ptr) Skiplist { return Skiplist{env, Node(p)} }

// Ptr returns the skiplist's address, which only [Skiplist.RelocateSome] changes.
func (s Skiplist) Ptr() zmalloc.Ptr { return s.head.ptr() }

// Dict returns the index of the members, for reading. Each of its nodes is a [Node].
func (s Skiplist) Dict() dict.Dict { return dict.At(s.env, s.Ptr().Link(dictOffset)) }

// Len returns the number of members.
func (s Skiplist) Len() int { return int(s.Ptr().U32(lengthOffset)) }

func (s Skiplist) setLen(n int) { s.Ptr().SetU32(lengthOffset, uint32(n)) }

// Height returns the number of levels in use.
func (s Skiplist) Height() int { return s.head.Height() }

// First returns the node with the lowest score, or 0.
func (s Skiplist) First() Node { return s.head.Next() }

// Last returns the node with the highest score, or 0.
func (s Skiplist) Last() Node { return s.head.Prev() }

// Find returns the member's node, or 0.
func (s Skiplist) Find(member []byte) Node { return Node(s.Dict().Find(member)) }

// Insert adds a member that is not in the skiplist. It needs no search if the
// member sorts first, so building in descending order takes linear time.
func (s Skiplist) Insert(member []byte, score float64) Node {
	return s.InsertHashed(s.env.Hash(member), member, score)
}

// InsertHashed is [Skiplist.Insert] for a caller that has the member's hash.
func (s Skiplist) InsertHashed(hash uint64, member []byte, score float64) Node {
	n := s.index(hash, member, score)
	s.place(n)
	return n
}

// index makes a node that is in the dict, but not yet in the list.
func (s Skiplist) index(hash uint64, member []byte, score float64) Node {
	// Each pair of zero bits, a chance of 1/4, adds a level. (C: zslRandomLevel.)
	height := 1 + bits.TrailingZeros64(s.env.Random.Uint64()|1<<(2*(MaxHeight-1)))/2
	n := newNode(s.env.Heap, height, member, score)
	s.Dict().Insert(hash, n.ptr())
	return n
}

// Delete removes a node.
func (s Skiplist) Delete(n Node) {
	s.displace(n)
	s.discard(n)
}

// DeleteRange removes the ranks from up to but excluding to, with one search.
func (s Skiplist) DeleteRange(from, to int) {
	var p path
	s.seekRank(from, &p)
	var buf [32]Node
	for from < to {
		batch := buf[:min(len(buf), to-from)]
		gather(batch, p.node[0].Next())
		if len(batch) > 2 {
			s.prefetchBuckets(batch)
		}
		for _, n := range batch {
			s.unlink(n, &p)
			s.discard(n)
		}
		to -= len(batch)
	}
}

// prefetchBuckets loads the dict chains of up to 32 nodes at once.
func (s Skiplist) prefetchBuckets(nodes []Node) {
	var members [32][]byte
	var found [32]zmalloc.Ptr
	for i, n := range nodes {
		members[i] = n.Member()
	}
	s.Dict().FindAll(members[:len(nodes)], found[:])
}

// discard frees a node that has left the list.
func (s Skiplist) discard(n Node) {
	s.Dict().Unlink(n.ptr())
	s.freeNode(n.ptr())
}

func (s Skiplist) freeNode(p zmalloc.Ptr) { s.env.Heap.Free(Node(p).block()) }
