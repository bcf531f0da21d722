package dict_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"

	"goredis/dict"
	"goredis/internal/explain"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

// churn adds or deletes random keys, in the set and in its model.
func churn(t *testing.T, set dict.Set, model map[string]bool, random *rand.Rand, n, addPercent, keys int) {
	t.Helper()
	for range n {
		key := strconv.Itoa(random.IntN(keys))
		if random.IntN(100) < addPercent {
			if set.Add([]byte(key)) == model[key] {
				t.Fatalf("Add(%s) disagrees with the model", key)
			}
			model[key] = true
		} else {
			if set.Delete([]byte(key)) != model[key] {
				t.Fatalf("Delete(%s) disagrees with the model", key)
			}
			delete(model, key)
		}
	}
}

func TestAgainstMap(t *testing.T) {
	for _, keys := range []int{10, 300, 6000} {
		heap := zmalloctest.Heap(t)
		random := rand.New(rand.NewPCG(1, uint64(keys)))
		set, model := dict.NewSet(dict.NewSeededEnv(heap, 1), 0), map[string]bool{}
		for round := range 160 {
			churn(t, set, model, random, keys/5, []int{95, 0}[round/40%2], keys)
			if err := set.Validate(); err != nil {
				t.Fatal(err)
			}
			got := map[string]bool{}
			for node := range set.All() {
				got[string(dict.Key(node))] = true
			}
			if !maps.Equal(got, model) || set.Footprint(0).Total() != heap.Used() {
				t.Fatalf("round %d: %d keys in %d bytes, want %d in %d", round, len(got), set.Footprint(0).Total(), len(model), heap.Used())
			}
			probes, nodes := make([][]byte, 70), make([]zmalloc.Ptr, 70)
			for i := range probes {
				probes[i] = []byte(strconv.Itoa(random.IntN(keys)))
			}
			set.FindAll(probes, nodes)
			for i, key := range probes {
				if nodes[i] != set.Find(key) {
					t.Fatalf("FindAll and Find disagree on %s", key)
				}
			}
			if n := len(set.Sample(5, nil)); n < min(5, len(model)) {
				t.Fatalf("a sample of 5 has %d nodes", n)
			}
			for cursor := set.RelocateSome(0, 50); cursor != 0; {
				cursor = set.RelocateSome(cursor, 50)
			}
			for clone := set.Clone(); !clone.FreeSome(40); {
			}
		}
		if set.Buckets() > 32*max(set.Len(), 4) {
			t.Errorf("%d keys are left in %d buckets", set.Len(), set.Buckets())
		}
		set.Free()
	}
}

func TestScanMissesNothingAcrossResizes(t *testing.T) {
	heap := zmalloctest.Heap(t)
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 2))
		set, model, missing := dict.NewSet(dict.NewSeededEnv(heap, seed), 0), map[string]bool{}, map[string]bool{}
		for i := range 40 {
			missing[fmt.Sprint("stays", i)] = true
			set.Add(fmt.Append(nil, "stays", i))
		}
		for cursor, step := uint64(0), 0; step == 0 || cursor != 0; step++ {
			var nodes []zmalloc.Ptr
			nodes, cursor = set.Scan(cursor, 1+random.IntN(9), nil)
			for _, node := range nodes {
				delete(missing, string(dict.Key(node)))
			}
			churn(t, set, model, random, 600, []int{100, 0, 0}[step/8%3], 2000)
		}
		if len(missing) != 0 {
			t.Errorf("seed %d: the scan missed %v", seed, missing)
		}
		set.Free()
	}
}

func TestRandomIsFair(t *testing.T) {
	set := dict.NewSet(dict.NewSeededEnv(zmalloctest.Heap(t), 3), 0)
	defer set.Free()
	for i := range 20 {
		set.Add([]byte{byte(i)})
	}
	var picks [20]int
	for range 40000 {
		picks[dict.Key(set.Random())[0]]++
	}
	for key, n := range picks {
		if n < 1800 || n > 2200 {
			t.Errorf("key %d was picked %d times, want about 2000", key, n)
		}
	}
}

// The fifth key starts a rehash from four buckets to eight.
func Example() {
	heap := zmalloc.New()
	defer heap.Close()

	set := dict.NewSet(dict.NewSeededEnv(heap, 1), 0)
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		set.Add([]byte(key))
	}
	set.Rehash(1)
	fmt.Println(set.Explain(explain.Page{Count: 4}))
	// Output:
	// dict used=5 rehash-index=1
	//   table 0 size=4
	//     bucket 0
	//     bucket 1
	//       node "e" hash=..0101
	//     bucket 2
	//       node "a" hash=..0010
	//     bucket 3
	//       node "c" hash=..0111
	//       node "b" hash=..1011
	//   table 1 size=8
	//     bucket 0
	//     bucket 1
	//     bucket 2
	//     bucket 3
	//   more from 4
}
