package sorting

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLeastIsThePrefixOfASort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	byRank := func(a, b item) int { return cmp.Compare(a.rank, b.rank) }
	for range 2000 {
		items := make([]item, rng.IntN(100))
		for i := range items {
			items[i].rank = rng.Uint64N(50)
		}
		k := rng.IntN(len(items) + 1)
		want := slices.SortedFunc(slices.Values(items), byRank)[:k]
		if got := least(items, k, byRank); !slices.Equal(got, want) {
			t.Fatalf("the least %d of %d are %v, want %v", k, len(items), got, want)
		}
	}
}
