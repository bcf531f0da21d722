package geo

import (
	"goredis/internal/geohash"
	"goredis/object"
	"goredis/skiplist"
)

// A match is a member inside the shape being searched.
type match struct {
	distance float64 // in meters
	index    int     // in the order found
}

// A finder collects the members inside a shape. It is reused, so that a search
// allocates nothing.
type finder struct {
	matches []match
	scores  []float64 // by index
	ends    []int     // by index: where each member ends in names
	names   []byte
}

func (f *finder) member(m match) []byte { return f.names[f.ends[m.index]:f.ends[m.index+1]] }

// release drops the buffers if a rare search made them big.
func (f *finder) release() {
	const kept = 1 << 12
	if cap(f.matches) > kept || cap(f.names) > 64*kept {
		*f = finder{}
	}
}

// find collects the members of places that are in shape, up to limit of them.
func (f *finder) find(places object.SortedSet, shape *geohash.Shape, limit int) {
	*f = finder{f.matches[:0], f.scores[:0], append(f.ends[:0], 0), f.names[:0]}
	var storage [16]geohash.Window
	for _, w := range shape.AppendWindows(storage[:0]) {
		f.scan(places, shape, w, places.Between(windowStart(w), windowEnd(w)), limit)
	}
}

func windowStart(w geohash.Window) skiplist.Bound { return skiplist.BeforeScore(float64(w.First)) }

// windowEnd allows for scores with a fraction, which decode as their whole part.
func windowEnd(w geohash.Window) skiplist.Bound { return skiplist.AfterScore(float64(w.Last + 1)) }

// scan collects from a window, whose members are among the given ranks.
func (f *finder) scan(places object.SortedSet, shape *geohash.Shape, w geohash.Window, ranks object.Ranks, limit int) {
	const worthSplitting = 48 // members that take longer to read than two searches
	if len(f.matches) == limit {
		return
	}
	if ranks.Len() >= worthSplitting && w.Sparse() {
		lower, upper := w.Split()
		f.scan(places, shape, lower, object.Ranks{From: ranks.From, To: places.CountBefore(windowEnd(lower))}, limit)
		f.scan(places, shape, upper, object.Ranks{From: places.CountBefore(windowStart(upper)), To: ranks.To}, limit)
		return
	}
	for member, score := range places.Range(ranks) {
		hash := geohash.FromScore(score)
		if !w.Contains(hash) {
			continue
		}
		if distance, inside := shape.Measure(geohash.Decode(hash)); inside {
			f.matches = append(f.matches, match{distance, len(f.matches)})
			f.names = append(f.names, member...)
			f.scores, f.ends = append(f.scores, score), append(f.ends, len(f.names))
			if len(f.matches) == limit {
				return
			}
		}
	}
}
