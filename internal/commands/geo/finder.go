package geo

import (
	"cmp"
	"math"
	"slices"

	"goredis/internal/geohash"
	"goredis/object"
	"goredis/skiplist"
)

// A match is a member inside the shape being searched.
type match struct {
	distance float64 // in meters
	index    uint32  // into the finder's other slices
	turn     uint32  // orders the matches as a walk of the windows would meet them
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
	windows := shape.AppendWindows(storage[:0])
	if _, packed := places.Listpack(); packed {
		f.sweep(places, shape, windows)
		f.matches = f.matches[:min(len(f.matches), limit)]
		return
	}
	for _, w := range windows {
		f.scan(places, shape, w, places.Between(windowStart(w), windowEnd(w)), limit)
	}
}

// sweep collects from all the windows in one pass. That suits a listpack, where
// seeking is a walk too.
func (f *finder) sweep(places object.SortedSet, shape *geohash.Shape, windows []geohash.Window) {
	var storage [16]int
	ascending := storage[:0]
	for i := range windows {
		ascending = append(ascending, i)
	}
	slices.SortFunc(ascending, func(a, b int) int { return cmp.Compare(windows[a].First, windows[b].First) })
	for member, score := range places.All() {
		if score < 0 || score > math.MaxInt64 {
			continue // it would wrap around to some hash, out of order
		}
		hash := geohash.FromScore(score)
		for len(ascending) > 0 && hash > windows[ascending[0]].Last {
			ascending = ascending[1:]
		}
		if len(ascending) == 0 {
			break
		}
		if w := windows[ascending[0]]; hash >= w.First && w.Contains(hash) {
			f.consider(shape, member, score, ascending[0])
		}
	}

	// Put the matches in the order of their windows.
	swept := len(f.matches)
	for turn := range windows {
		for _, m := range f.matches[:swept] {
			if m.turn == uint32(turn) {
				m.turn = uint32(len(f.matches))
				f.matches = append(f.matches, m)
			}
		}
	}
	f.matches = slices.Delete(f.matches, 0, swept)
}

// consider collects a member if it is inside the shape.
func (f *finder) consider(shape *geohash.Shape, member []byte, score float64, turn int) {
	if distance, inside := shape.Measure(placeOf(score)); inside {
		f.matches = append(f.matches, match{distance, uint32(len(f.scores)), uint32(turn)})
		f.names = append(f.names, member...)
		f.scores, f.ends = append(f.scores, score), append(f.ends, len(f.names))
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
		if w.Contains(geohash.FromScore(score)) {
			if f.consider(shape, member, score, len(f.matches)); len(f.matches) == limit {
				return
			}
		}
	}
}
