package skiplist

import "goredis/internal/explain"

// A Step is one comparison of a search.
type Step struct {
	Level   int
	From    int     // the rank of the node whose link was read; -1 is the head
	To      int     // the rank of the node that the link leads to
	Member  string  // that node's member, quoted for printing
	Score   float64 // and its score
	Forward bool    // whether the search moved there, rather than down a level
}

// Trace returns the steps of the textbook search for b, for study. The real
// search ends in the same place, but skips some of these comparisons.
func (s Skiplist) Trace(b Bound) []Step {
	var steps []Step
	n, rank := s.head, -1
	for level := s.Height() - 1; level >= 0; level-- {
		for next := n.forward(level); next != 0; next = n.forward(level) {
			step := Step{level, rank, rank + n.stride(level), explain.Text(next.Member()), next.Score(), b.follows(next)}
			steps = append(steps, step)
			if !step.Forward {
				break
			}
			n, rank = next, step.To
		}
	}
	return steps
}
