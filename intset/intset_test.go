package intset

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

// randomValue is mostly small, and otherwise near the edge of a width.
func randomValue(rng *rand.Rand) int64 {
	if rng.IntN(150) > 0 {
		return rng.Int64N(200) - 100
	}
	edges := []int64{math.MinInt16, math.MaxInt16, math.MinInt32, math.MaxInt32, math.MaxInt64}
	return edges[rng.IntN(len(edges))] + rng.Int64N(3) - 1
}

func TestAgainstAMap(t *testing.T) {
	heap := zmalloctest.Heap(t)
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		s, model := New(heap), map[int64]bool{}
		for range 400 {
			switch v := randomValue(rng); rng.IntN(40) {
			case 0:
				s.DeleteFunc(func(m int64) bool { return m%7 == v%7 })
				maps.DeleteFunc(model, func(m int64, _ bool) bool { return m%7 == v%7 })
			case 1:
				s.Relocate()
			case 2, 3, 4, 5, 6, 7, 8, 9:
				if s.Remove(v) != model[v] {
					t.Fatalf("seed %d: Remove(%d) disagrees", seed, v)
				}
				delete(model, v)
			default:
				if s.Add(v) == model[v] {
					t.Fatalf("seed %d: Add(%d) disagrees", seed, v)
				}
				model[v] = true
			}
			if got, want := slices.Collect(s.All()), slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) {
				t.Fatalf("seed %d: holds %v, want %v", seed, got, want)
			}
		}
		clone := s.Clone()
		s.Free()
		backward := slices.Collect(clone.Backward())
		slices.Reverse(backward)
		if !slices.Equal(backward, slices.Sorted(maps.Keys(model))) {
			t.Fatalf("seed %d: the clone, read backward, holds %v", seed, backward)
		}
		clone.Free()
	}
}

func TestMerges(t *testing.T) {
	heap, rng := zmalloctest.Heap(t), rand.New(rand.NewPCG(1, 0))
	randomSorted := func() []int64 {
		values := make([]int64, rng.IntN(1<<rng.IntN(9)))
		for i := range values {
			values[i] = randomValue(rng)
		}
		slices.Sort(values)
		return slices.Compact(values)
	}
	for range 2000 {
		a, b := randomSorted(), randomSorted()
		var both, onlyB []int64
		for _, v := range b {
			if slices.Contains(a, v) {
				both = append(both, v)
			} else {
				onlyB = append(onlyB, v)
			}
		}
		s := New(heap, a...)
		if !slices.Equal(s.Intersect(slices.Clone(b)), both) ||
			!slices.Equal(s.Subtract(slices.Clone(b)), onlyB) ||
			!slices.Equal(s.AppendUnion(nil, b), slices.Sorted(slices.Values(append(onlyB, a...)))) {
			t.Fatalf("wrong merge of %v and %v", a, b)
		}
		s.Free()
	}
}

func TestSearchKernelAndItsTwin(t *testing.T) {
	checkSearches[int16](t, 3)
	checkSearches[int32](t, 1<<16)
	checkSearches[int64](t, 1<<40)
}

func checkSearches[T member](t *testing.T, step int64) {
	t.Helper()
	heap := zmalloctest.Heap(t)
	for count := int64(1); count < 140; count++ {
		values, probes := []int64{}, []int64{math.MinInt64, math.MaxInt64}
		for i := range count {
			v := (i - count/2 - 1) * step
			values, probes = append(values, v), append(probes, v-1, v, v+1)
		}
		s := New(heap, values...)
		for _, v := range probes {
			wantIndex, wantFound := slices.BinarySearch(values, v)
			for _, find := range []func([]T, int64) (int, bool){search[T], searchPortable[T]} {
				if index, found := find(members[T](s), v); index != wantIndex || found != wantFound {
					t.Fatalf("%d among %v: got %d, %v", v, values, index, found)
				}
			}
		}
		s.Free()
	}
}

func TestRemovingNeverNarrows(t *testing.T) {
	s := New(zmalloctest.Heap(t), 1, 1<<40)
	s.Remove(1 << 40)
	if s.Width() != 8 {
		t.Errorf("width %d, want 8", s.Width())
	}
	s.Free()
}

func TestAdoptRefusesCorruptBytes(t *testing.T) {
	heap := zmalloctest.Heap(t)
	for name, foreign := range map[string][]byte{
		"short":     {2, 0, 0},
		"width":     {1, 0, 0, 0, 1, 0, 0, 0, 7},
		"count":     {2, 0, 0, 0, 1, 0, 0, 0x80, 7, 0},
		"order":     {2, 0, 0, 0, 2, 0, 0, 0, 7, 0, 6, 0},
		"duplicate": {2, 0, 0, 0, 2, 0, 0, 0, 7, 0, 7, 0},
	} {
		if _, err := Adopt(heap, foreign); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzAdopt(f *testing.F) {
	f.Add([]byte{2, 0, 0, 0, 2, 0, 0, 0, 6, 0, 7, 0})
	heap := zmalloctest.Heap(f)
	f.Fuzz(func(t *testing.T, foreign []byte) {
		s, err := Adopt(heap, foreign)
		if err != nil {
			return
		}
		defer s.Free()
		for v := range s.All() {
			if !s.Contains(v) {
				t.Errorf("cannot find %d", v)
			}
		}
		if !bytes.Equal(s.Bytes(), foreign) {
			t.Errorf("holds % x", s.Bytes())
		}
	})
}

func BenchmarkContains(b *testing.B) {
	heap, rng := zmalloc.New(), rand.New(rand.NewPCG(1, 0))
	defer heap.Close()
	s := New(heap)
	for s.Len() < 512 {
		s.Add(rng.Int64N(1 << 14))
	}
	for v := int64(1); b.Loop(); v = (v*6421 + 1) % (1 << 14) {
		s.Contains(v)
	}
}
