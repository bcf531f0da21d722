package geohash

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"goredis/internal/explain"
)

func Example() {
	palermo := Encode(Point{13.361389, 38.115556})
	catania := Encode(Point{15.087269, 37.502669})
	fmt.Printf("%d %s %v\n", palermo, Text(Decode(palermo)), Decode(palermo))
	fmt.Printf("%.4f m\n", Distance(Decode(palermo), Decode(catania)))
	// Output:
	// 3479099956230698 sqc8b49rny0 {13.361389338970184 38.1155563954963}
	// 166274.1516 m
}

func ExampleExplain() {
	view := Explain(3479099956230698, explain.Page{Count: 2})
	fmt.Println(view.Fact("bits"))
	fmt.Println(view.Children[0])
	fmt.Println(view.Children[1])
	// Output:
	// 1100010111000011100100010101000001110111101000101010
	// cell 1 bits=11 west=0 east=180 south=0 north=85.05112878
	// cell 2 bits=00 west=0 east=90 south=0 north=42.52556439
}

func TestSplitDividesAWindowInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		column, row := random.Uint32N(24), random.Uint32N(24)
		w := Window{interleave(column, row), interleave(column+1+random.Uint32N(20), row+random.Uint32N(20))}
		lower, upper := w.Split()
		if lower.Last >= upper.First {
			t.Fatalf("%+v split into %+v and %+v", w, lower, upper)
		}
		for hash := range uint64(1 << 12) {
			if w.Contains(hash) != (lower.Contains(hash) || upper.Contains(hash)) {
				t.Fatalf("%+v and its parts disagree about %d", w, hash)
			}
		}
	}
}

func TestArcsineAgreesWithTheLibrary(t *testing.T) {
	for x := 1e-9; x < 1; x *= 1.01 {
		if got, want := arcsine(x), math.Asin(x); math.Abs(got-want) > 1e-15*want {
			t.Fatalf("arcsine(%v) = %v, want %v", x, got, want)
		}
	}
}

// awkwardPoint is often on or near an edge of the map.
func awkwardPoint(random *rand.Rand) Point {
	coordinate := func(limit float64) float64 {
		sign := float64(1 - 2*random.IntN(2))
		switch random.IntN(5) {
		case 0:
			return sign * limit
		case 1:
			return sign * (limit - math.Pow(10, 1-7*random.Float64()))
		}
		return sign * limit * random.Float64()
	}
	return Point{coordinate(MaxLongitude), coordinate(MaxLatitude)}
}

func TestWindowsHoldEachPointOfTheShapeOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	size := func() float64 { return math.Pow(10, 8.5*random.Float64()-0.5) }
	found := 0
	for i := range 6000 {
		shape := Circle(awkwardPoint(random), size())
		switch {
		case i%100 == 0:
			shape = Circle(Decode(Encode(shape.centre)), 0)
		case i%100 == 1:
			shape = Circle(shape.centre, math.Inf(1))
		case i%2 == 0:
			shape = Box(shape.centre, size(), size())
		}
		windows := shape.AppendWindows(nil)
		if len(windows) > 128 {
			t.Fatalf("%+v needs %d windows", shape, len(windows))
		}
		for j := range 200 {
			p := awkwardPoint(random)
			if j%2 == 0 {
				along := degrees(min(shape.halfHeight/earthRadius, 4))
				across := degrees(min(shape.halfWidth/earthRadius, 4)) / shape.cosLatitude
				p.Longitude = math.Remainder(shape.centre.Longitude+random.NormFloat64()*across, 360)
				p.Latitude = min(max(shape.centre.Latitude+random.NormFloat64()*along, -MaxLatitude), MaxLatitude)
			}
			hash := Encode(p)
			if _, inside := shape.Measure(Decode(hash)); !inside {
				continue
			}
			found++
			holders := 0
			for _, w := range windows {
				if w.Contains(hash) {
					holders++
				}
			}
			if holders != 1 {
				t.Fatalf("%v is in %+v, but in %d of its windows", p, shape, holders)
			}
		}
	}
	if found < 100_000 {
		t.Errorf("only %d points fell inside a shape", found)
	}
}
