package object

import (
	"iter"

	"goredis/dict"
	"goredis/internal/stream"
	"goredis/listpack"
	"goredis/skiplist"
	"goredis/zmalloc"
)

// forecastSize is how many lookups a [Forecast] holds before it loads them.
const forecastSize = 32

const (
	// maxForeseenBytes is how much of a listpack is fetched ahead. The processor
	// follows a longer walk by itself.
	maxForeseenBytes = 2048

	// Rehearsing a skiplist's search costs about as much as a search in the cache,
	// so it pays only from these sizes on.
	coldRanksLen    = 100_000
	coldSearchesLen = 200_000
)

// A Forecast gathers what some requests are about to read inside their values,
// and then fetches it all at once, so that their cache misses overlap. It changes
// nothing, and a wrong prediction costs only time. The zero Forecast is empty.
type Forecast struct {
	len     int
	dicts   [forecastSize]dict.Dict
	members [forecastSize][]byte
	plans   [forecastSize]plan

	searches []skiplist.Search
	ranges   []skiplist.RangeStart
	ranked   []skiplist.Ranked

	streams []stream.Stream
}

// A plan is what happens to a member of a skiplist once it has been looked up.
type plan struct {
	list                  skiplist.Skiplist
	ranks, leaves, enters bool
	score                 float64 // where it enters
	relative              bool    // score is an increment
}

// Member predicts a lookup of a member or field.
func (f *Forecast) Member(o Object, member []byte) { f.lookup(o, member, plan{}) }

func (f *Forecast) lookup(o Object, member []byte, p plan) {
	d, ok := o.MemberDict()
	if !ok {
		f.Listpack(o)
		return
	}
	if f.len == forecastSize {
		f.Load()
	}
	zmalloc.Prefetch(d.Ptr())
	f.dicts[f.len], f.members[f.len], f.plans[f.len] = d, member, p
	f.len++
}

// Listpack predicts a walk over the value, if it is a listpack or an intset.
func (f *Forecast) Listpack(o Object) { o.prefetchCompact() }

func (o Object) prefetchCompact() {
	switch o.tag() {
	case tagIntset:
		zmalloc.PrefetchRange(o.body(), min(Set{o}.ints().Size(), maxForeseenBytes))
	case tagSetListpack, tagZsetListpack, tagHashListpack, tagHashListpackEx, tagListListpack:
		zmalloc.PrefetchRange(o.body(), min(listpack.ViewAt(o.body()).Size(), maxForeseenBytes))
	}
}

// ListpackEnds predicts a short walk from either end of a small sorted set.
func (f *Forecast) ListpackEnds(o Object) {
	const reach = 256
	if o.tag() == tagZsetListpack {
		size := listpack.ViewAt(o.body()).Size()
		zmalloc.PrefetchRange(o.body(), min(size, reach))
		zmalloc.PrefetchRange(o.body().Add(max(size-reach, 0)), min(size, reach))
	}
}

// coldSkiplist returns o's skiplist if it has one of at least this length.
func coldSkiplist(o Object, length int) (list skiplist.Skiplist, cold bool) {
	if o.tag() != tagSkiplist {
		return list, false
	}
	list = SortedSet{o}.skiplist()
	return list, list.Len() >= length
}

// Rank predicts [SortedSet.Rank].
func (f *Forecast) Rank(o Object, member []byte) {
	list, cold := coldSkiplist(o, coldRanksLen)
	f.lookup(o, member, plan{list: list, ranks: cold})
}

// Removal predicts [SortedSet.Remove].
func (f *Forecast) Removal(o Object, member []byte) {
	list, cold := coldSkiplist(o, coldSearchesLen)
	f.lookup(o, member, plan{list: list, leaves: cold})
}

// Addition predicts [SortedSet.Add].
func (f *Forecast) Addition(o Object, member []byte, score float64, increment bool) {
	list, cold := coldSkiplist(o, coldSearchesLen)
	f.lookup(o, member, plan{list: list, leaves: cold, enters: cold, score: score, relative: increment})
}

// Foreseen numbers and yields every stride-th of args: members that are about to
// be given scores, or removed if scores is nil. It fetches their nodes in batches,
// and in a big skiplist their places too.
func (z SortedSet) Foreseen(args [][]byte, stride int, scores []float64) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i, n := 0, 0; i < len(args); i, n = i+stride, n+1 {
			if n%forecastSize == 0 && len(args)-i > stride {
				z.foresee(args[i:min(i+forecastSize*stride, len(args))], stride, scores[min(n, len(scores)):])
			}
			if !yield(n, args[i]) {
				return
			}
		}
	}
}

func (z SortedSet) foresee(args [][]byte, stride int, scores []float64) {
	f := &z.env.zsets.forecast
	if !f.WantsSearches(z.Object) {
		z.prefetchMembers(args, stride)
		return
	}
	for n := 0; n*stride < len(args); n++ {
		if scores == nil {
			f.Removal(z.Object, args[n*stride])
		} else {
			f.Addition(z.Object, args[n*stride], scores[n], false)
		}
	}
	f.Load()
}

// WantsSearches reports whether o is a sorted set so big that predicting its searches pays.
func (f *Forecast) WantsSearches(o Object) bool {
	_, cold := coldSkiplist(o, coldSearchesLen)
	return cold
}

// RangeFrom predicts a read of the members after b, in a set that [Forecast.WantsSearches].
func (f *Forecast) RangeFrom(z SortedSet, b skiplist.Bound, members int) {
	f.searches = append(f.searches, skiplist.Search{List: z.skiplist(), Bound: b, Run: members})
}

// Range predicts a read of some ranks, in a set that [Forecast.WantsSearches].
func (f *Forecast) Range(z SortedSet, r Ranks) {
	if r.Len() > 0 && r.From > 0 && r.To < z.Len() { // the ends are read so often that they stay cached
		f.ranges = append(f.ranges, skiplist.RangeStart{List: z.skiplist(), Rank: r.From, Run: r.Len()})
	}
}

// Load fetches what was predicted, and empties the forecast. No value may have
// changed since the predictions.
func (f *Forecast) Load() {
	if len(f.streams) > 0 {
		stream.PrefetchEnds(f.streams)
		f.streams = f.streams[:0]
	}
	if f.len > 0 {
		var nodes [forecastSize]zmalloc.Ptr
		dict.FindInEach(f.dicts[:f.len], f.members[:f.len], nodes[:])
		for i := range f.len {
			f.follow(&f.plans[i], f.members[i], skiplist.Node(nodes[i]))
		}
		clear(f.members[:f.len])
		f.len = 0
	}
	if len(f.searches)+len(f.ranges)+len(f.ranked) > 0 {
		skiplist.PreloadSearches(f.searches)
		skiplist.PreloadRanges(f.ranges)
		skiplist.PreloadRanks(f.ranked)
		clear(f.searches)
		f.searches, f.ranges, f.ranked = f.searches[:0], f.ranges[:0], f.ranked[:0]
	}
}

// follow turns a plan into searches, now that the member's node is known.
func (f *Forecast) follow(p *plan, member []byte, n skiplist.Node) {
	if n != 0 && p.ranks {
		f.ranked = append(f.ranked, skiplist.Ranked{List: p.list, Node: n})
	}
	if n != 0 && p.leaves {
		f.searches = append(f.searches, skiplist.Search{List: p.list, Bound: skiplist.Before(n.Score(), member)})
		if p.relative {
			p.score += n.Score()
		}
	}
	if p.enters {
		f.searches = append(f.searches, skiplist.Search{List: p.list, Bound: skiplist.Before(p.score, member)})
	}
}
