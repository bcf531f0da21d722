package diagnostics

import (
	"cmp"
	"maps"
	"slices"
)

// candidates is how many keys are counted at once.
const candidates = 1024

// heaviest finds the keys with the most weight in a stream, in bounded memory.
//
// It is the summary of Misra and Gries: when there are too many candidates, all
// lose the median credit, and those left with none are dropped. A key with more
// than 2/candidates of the whole weight cannot be lost that way.
type heaviest map[string]*tally

type tally struct {
	key    string
	weight int64 // since it last became a candidate, so never too high
	credit int64
}

func (h heaviest) add(key []byte, weight int64) {
	t := h[string(key)]
	if t == nil {
		if len(h) == candidates {
			h.thin()
		}
		t = &tally{key: string(key)}
		h[t.key] = t
	}
	t.weight += weight
	t.credit += weight
}

func (h heaviest) thin() {
	credits := make([]int64, 0, candidates)
	for _, t := range h {
		credits = append(credits, t.credit)
	}
	slices.Sort(credits)
	for key, t := range h {
		if t.credit -= credits[len(credits)/2]; t.credit <= 0 {
			delete(h, key)
		}
	}
}

// top returns up to n candidates, heaviest first.
func (h heaviest) top(n int) []*tally {
	all := slices.SortedFunc(maps.Values(h), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.key, b.key))
	})
	return all[:min(n, len(all))]
}
