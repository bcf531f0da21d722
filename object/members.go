package object

import (
	"bytes"
	"errors"
	"iter"
	"math/bits"
	"slices"

	"goredis/dict"
	"goredis/listpack"
	"goredis/zmalloc"
)

const (
	// memberBatch is how many members are looked up, or fetched, together.
	memberBatch = 32
	// cachedDictLen is the size up to which a dict is assumed to be in the cache.
	cachedDictLen = 512
	// sparseSampleRatio is how many times bigger than a sample a dict must be for
	// random probes to beat a walk.
	sparseSampleRatio = 8
	// keptScratch is the most elements that a scratch buffer keeps between uses.
	keptScratch = 1 << 14
)

// ErrDuplicate reports foreign data that names a member or field twice.
var ErrDuplicate = errors.New("duplicate member")

// digits is room to print an integer member.
type digits = [listpack.MaxIntText]byte

// memberScratch is the working memory of sets and hashes.
type memberScratch struct {
	name, value  digits
	text         []byte
	ranks        []uint64
	nodes        []zmalloc.Ptr
	positions    []listpack.Pos
	ints, merged []int64
	sets         []Set
	batch        setBatch
}

// reusable empties a scratch buffer, and drops one that a rare job made big.
func reusable[T any](buffer []T) []T {
	if cap(buffer) > keptScratch {
		return nil
	}
	return buffer[:0]
}

// pickRanks yields count distinct random numbers below n, or all of them, in
// increasing order. It is Floyd's algorithm over a bitmap.
func (e *Env) pickRanks(n, count int, yield func(rank int) bool) {
	words := (n + 63) / 64
	picked := slices.Grow(e.members.ranks, words)[:words]
	clear(picked)
	e.members.ranks = reusable(picked)
	for top := n - min(count, n); top < n; top++ {
		rank := e.Dicts.Random.IntN(top + 1)
		if picked[rank/64]>>(rank%64)&1 != 0 {
			rank = top
		}
		picked[rank/64] |= 1 << (rank % 64)
	}
	for i, word := range picked {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// sampleNodes returns count distinct random nodes, or all of them. The slice
// dies at the next call.
func (e *Env) sampleNodes(d dict.Dict, count int) []zmalloc.Ptr {
	nodes := e.members.nodes
	if count <= d.Len()/sparseSampleRatio {
		for len(nodes) < count {
			for len(nodes) < count {
				nodes = append(nodes, d.Random())
			}
			slices.Sort(nodes)
			nodes = slices.Compact(nodes)
		}
		// Addresses tend to follow the order of insertion.
		e.Dicts.Random.Shuffle(count, func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	} else {
		left := d.Len()
		for node := range d.All() {
			if e.Dicts.Random.IntN(left) < count-len(nodes) {
				nodes = append(nodes, node)
			}
			left--
		}
	}
	e.members.nodes = reusable(nodes)
	return nodes
}

// samplePositions returns the positions of count distinct random groups of width
// entries, or of all groups, in order. The slice dies at the next call.
func (e *Env) samplePositions(lp listpack.View, width, count int) []listpack.Pos {
	positions, p, at := e.members.positions, lp.First(), 0
	e.pickRanks(lp.Len()/width, count, func(rank int) bool {
		p, at = lp.Skip(p, (rank-at)*width), rank
		positions = append(positions, p)
		return true
	})
	e.members.positions = reusable(positions)
	return positions
}

// randomPositions yields the positions of count random groups, repeats allowed.
func (e *Env) randomPositions(lp listpack.View, width, count int, yield func(listpack.Pos) bool) {
	if count == 1 {
		yield(lp.Random(e.Dicts.Random, width))
		return
	}
	positions := lp.AppendPositions(e.members.positions, width)
	e.members.positions = reusable(positions)
	for count > 0 && yield(positions[e.Dicts.Random.IntN(len(positions))]) {
		count--
	}
}

// scanNodes returns about count nodes of a hashtable from cursor on, and the next
// cursor. The slice dies at the next call. A compact value has no nodes and one step.
func (o Object) scanNodes(cursor uint64, count int) (nodes []zmalloc.Ptr, next uint64) {
	if d, ok := o.MemberDict(); ok {
		nodes, next = d.Scan(cursor, count, o.env.members.nodes)
		o.env.members.nodes = reusable(nodes)
	}
	return nodes, next
}

// Prefetched yields every stride-th of args with its index, having first fetched
// the nodes of a batch of them if the value is a big set, sorted set or hash. The loop's body
// may change the value, but not delete its key.
func (o Object) Prefetched(args [][]byte, stride int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i, fetched := 0, 0; i < len(args); i += stride {
			if i == fetched {
				fetched = min(i+memberBatch*stride, len(args))
				if fetched-i > stride && o.Exists() {
					o.prefetchMembers(args[i:fetched], stride)
				}
			}
			if !yield(i, args[i]) {
				return
			}
		}
	}
}

func (o Object) prefetchMembers(args [][]byte, stride int) {
	d, ok := o.MemberDict()
	if !ok || d.Len() <= cachedDictLen {
		return
	}
	var storage [memberBatch][]byte
	var nodes [memberBatch]zmalloc.Ptr
	names := storage[:0]
	for i := 0; i < len(args); i += stride {
		names = append(names, args[i])
	}
	d.FindAll(names, nodes[:])
}

// MemberDict returns the dict of a value in the hashtable or skiplist encoding.
func (o Object) MemberDict() (dict.Dict, bool) {
	switch o.tag() {
	case tagSetDict, tagHashDict, tagHashDictEx:
		return Hash{o}.table(), true
	case tagSkiplist:
		return SortedSet{o}.skiplist().Dict(), true
	}
	return dict.Dict{}, false
}

// checkDistinct reports ErrDuplicate if two groups of width entries start alike.
func (e *Env) checkDistinct(lp listpack.View, width int) error {
	if lp.SurelyDistinct(width) {
		return nil
	}
	// An open-addressed table of positions, at most half full. A value has one
	// encoding, and none is the start of another, so encoded bytes can be compared.
	size := 1 << bits.Len(uint(2*lp.Len()/width))
	table := slices.Grow(e.members.positions, size)[:size]
	clear(table)
	e.members.positions = reusable(table)
	for p := listpack.Pos(listpack.HeaderSize); p < lp.End(); {
		next := lp.After(p)
		name := lp[p:next]
		slot := int(e.Dicts.Hash(name)) & (size - 1)
		for ; table[slot] != 0; slot = (slot + 1) & (size - 1) {
			if bytes.HasPrefix(lp[table[slot]:], name) {
				return ErrDuplicate
			}
		}
		table[slot], p = p, next
		for range width - 1 {
			p = lp.After(p)
		}
	}
	return nil
}

// adoptGroups copies a foreign listpack of groups of width entries, each group
// starting with a name of its own.
func (e *Env) adoptGroups(foreign []byte, width int) (listpack.Listpack, error) {
	lp, err := listpack.Adopt(e.Heap, foreign)
	if err != nil {
		return lp, err
	}
	if err = e.checkGroups(lp.View, width); err != nil {
		lp.Free()
	}
	return lp, err
}

func (e *Env) checkGroups(lp listpack.View, width int) error {
	if lp.Len()%width != 0 {
		return errors.New("a listpack ends in the middle of a field")
	}
	return e.checkDistinct(lp, width)
}
