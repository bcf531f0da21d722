package diagnostics

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestLateHotKeysStandOutFromManyColdOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	h, exact := heaviest{}, map[string]int64{}
	for i := range 200_000 {
		key, weight := fmt.Sprint("cold:", random.IntN(50_000)), 1+random.Int64N(100)
		if i > 100_000 && i%20 == 0 {
			key = fmt.Sprint("hot:", random.IntN(3))
		}
		h.add([]byte(key), weight)
		exact[key] += weight
	}
	if len(h) > candidates {
		t.Errorf("it holds %d keys", len(h))
	}
	for _, got := range h.top(3) {
		if want := exact[got.key]; got.key[0] != 'h' || got.weight > want || got.weight < want*95/100 {
			t.Errorf("%s weighs %d, and really %d", got.key, got.weight, want)
		}
	}
}
