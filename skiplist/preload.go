package skiplist

import (
	"math/bits"

	"goredis/zmalloc"
)

// Preloading
//
// A search cannot ask for a node before it has read the one that links to it,
// so in a big skiplist it spends nearly all its time waiting for memory. Several
// searches can wait together. The functions here rehearse a batch of them in
// lockstep, one step of each per round, and change nothing. The real searches
// that follow find their nodes in the cache.
//
// Whether a search moves forward or down cannot be predicted, so a step does it
// with a mask rather than a branch.

// Lanes is the most searches that one call preloads. It ignores any more.
const Lanes = 64

// maxRun is the most nodes of a range that are preloaded. A [Cursor] overlaps
// the misses of a longer one by itself.
const maxRun = 32

// A Search is a descent to a bound, and a read of Run nodes from there.
type Search struct {
	List  Skiplist
	Bound Bound
	Run   int
}

// A RangeStart is a descent to a rank, and a read of Run nodes from there.
type RangeStart struct {
	List      Skiplist
	Rank, Run int
}

// Ranked is a node whose rank is wanted.
type Ranked struct {
	List Skiplist
	Node Node
}

// A lane is a search under way.
type lane struct {
	node  Node
	goal  uint64 // a score's key, the ranks or nodes left to pass, or a height
	level int32
	index int32 // of the request
}

// step moves forward to next if forward is 1, and down a level if it is 0.
func (l *lane) step(next Node, forward uint64) {
	l.node ^= (l.node ^ next) & Node(-forward)
	l.level -= int32(1 - forward)
}

// below returns 1 if a < b, and otherwise 0.
func below(a, b uint64) uint64 {
	_, borrow := bits.Sub64(a, b, 0)
	return borrow
}

// lockstep is the lanes that are still open, and the node that each waits for.
type lockstep struct {
	lanes  [Lanes]lane
	wanted [Lanes]zmalloc.Ptr
	open   int
}

func (s *lockstep) keep(l lane, wanted Node) {
	s.lanes[s.open], s.wanted[s.open] = l, wanted.ptr()
	s.open++
}

// round asks for the wanted nodes, and returns the lanes, for keeping again.
func (s *lockstep) round() []lane {
	// These bytes hold the lowest levels, the score and the start of the member.
	zmalloc.PrefetchSpans(s.wanted[:s.open], forwardOffset-2*levelSize, 2*zmalloc.LinkSize)
	lanes := s.lanes[:s.open]
	s.open = 0
	return lanes
}

// run follows level 0 from each lane's node, for as many nodes as its goal says.
func (s *lockstep) run() {
	for s.open > 0 {
		for _, l := range s.round() {
			if l.goal > 1 && l.node != 0 {
				l.node, l.goal = l.node.Next(), l.goal-1
				s.keep(l, l.node)
			}
		}
	}
}

func runFrom(n Node, length int) lane {
	return lane{node: n, goal: uint64(min(max(length, 0), maxRun))}
}

// PreloadSearches loads the nodes that some searches will read. It is for
// bounds that have a score.
func PreloadSearches(searches []Search) {
	var descents, runs lockstep
	for i, s := range searches[:min(len(searches), Lanes)] {
		descents.keep(lane{s.List.head, scoreKey(s.Bound.score), int32(s.List.Height() - 1), int32(i)}, 0)
	}
	for descents.open > 0 {
		for _, l := range descents.round() {
			var forward uint64
			next := l.node.forward(int(l.level))
			if next != 0 {
				key := scoreKey(next.Score())
				if forward = below(key, l.goal); key == l.goal && searches[l.index].Bound.follows(next) {
					forward = 1
				}
			}
			if l.step(next, forward); l.level >= 0 {
				descents.keep(l, l.node.forward(int(l.level)))
			} else {
				runs.keep(runFrom(next, searches[l.index].Run), next)
			}
		}
	}
	runs.run()
}

// PreloadRanges loads the nodes that some ranges will read. Each must start at
// a rank that exists.
func PreloadRanges(ranges []RangeStart) {
	var descents, runs lockstep
	for i, r := range ranges[:min(len(ranges), Lanes)] {
		descents.keep(lane{r.List.head, uint64(r.Rank + 1), int32(r.List.Height() - 1), int32(i)}, 0)
	}
	for descents.open > 0 {
		for _, l := range descents.round() {
			next, stride := l.node.forward(int(l.level)), uint64(l.node.stride(int(l.level)))
			forward := below(stride, l.goal+1) & below(0, uint64(next))
			l.step(next, forward)
			if l.goal -= stride & -forward; l.goal > 0 {
				descents.keep(l, l.node)
			} else {
				runs.keep(runFrom(l.node, ranges[l.index].Run), l.node)
			}
		}
	}
	runs.run()
}

// PreloadRanks loads the nodes that [Skiplist.Rank] will read.
func PreloadRanks(nodes []Ranked) {
	const cachedLevels = 5 // the top ones hold about a thousand nodes
	var climbs lockstep
	for _, r := range nodes[:min(len(nodes), Lanes)] {
		climbs.keep(lane{node: r.Node, goal: uint64(max(r.List.Height()-cachedLevels, 0))}, r.Node)
	}
	for climbs.open > 0 {
		for _, l := range climbs.round() {
			if l.node != 0 && uint64(l.node.Height()) <= l.goal {
				l.node = l.node.forward(l.node.Height() - 1)
				climbs.keep(l, l.node)
			}
		}
	}
}
