package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"goredis/dict"
	"goredis/internal/geohash"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

// near returns a place within a few degrees of p, pushed back onto the map.
func near(p geohash.Point, random *rand.Rand) geohash.Point {
	spread := math.Pow(10, 1.5-4*random.Float64())
	if random.IntN(20) > 0 {
		p.Longitude = math.Remainder(p.Longitude+spread*random.NormFloat64(), 360)
	}
	p.Latitude = min(max(p.Latitude+spread*random.NormFloat64(), -geohash.MaxLatitude), geohash.MaxLatitude)
	return p
}

func TestSearchFindsWhatBruteForceDoes(t *testing.T) {
	hubs := []geohash.Point{
		{Longitude: 0, Latitude: 0}, {Longitude: 180, Latitude: 10}, {Longitude: -180, Latitude: -84},
		{Longitude: 20, Latitude: 85}, {Longitude: -160, Latitude: 85}, {Longitude: 13, Latitude: 52},
	}
	random := rand.New(rand.NewPCG(1, 2))
	env := object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), 1))
	var f finder
	for _, size := range []int{120, 3000} {
		places := object.NewSortedSet(env, size, 1)
		for i := range size {
			places.Add([]byte(strconv.Itoa(i)), float64(geohash.Encode(near(hubs[i%len(hubs)], random))), object.AddOptions{})
		}
		for i := range 600 {
			meters := func() float64 { return math.Pow(10, 2+6*random.Float64()) }
			centre := near(hubs[random.IntN(len(hubs))], random)
			shape := []geohash.Shape{geohash.Circle(centre, meters()), geohash.Box(centre, meters(), meters())}[i%2]
			var got, want []string
			for member, score := range places.All() {
				if _, inside := shape.Measure(geohash.Decode(geohash.FromScore(score))); inside {
					want = append(want, string(member))
				}
			}
			f.find(places, &shape, math.MaxInt)
			for _, m := range f.matches {
				got = append(got, string(f.member(m)))
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("%+v: found %d members, want %d", shape, len(got), len(want))
			}
		}
		shape := geohash.Circle(hubs[0], 1e5)
		if n := testing.AllocsPerRun(5, func() { f.find(places, &shape, math.MaxInt) }); n != 0 {
			t.Errorf("a search among %d members makes %v allocations", size, n)
		}
		places.Free()
	}
}

func TestFirstMatchesAreInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 2000 {
		o, matches := []order{nearestFirst, farthestFirst}[i%2], make([]match, 1+random.IntN(120))
		for j := range matches {
			matches[j] = match{distance: float64(random.IntN(1 + i%50)), turn: uint32(j)}
		}
		want := slices.SortedFunc(slices.Values(matches), o.compare)[:1+random.IntN(len(matches))]
		if got := o.first(matches, len(want)); slices.CompareFunc(got, want, o.compare) != 0 {
			t.Fatalf("got %v, want the distances of %v", got, want)
		}
	}
}
