package rax

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func randomKey(r *rand.Rand, alphabet, maxLen int) []byte {
	key := make([]byte, r.IntN(maxLen+1))
	for i := range key {
		key[i] = byte(255 * r.IntN(alphabet) / (alphabet - 1))
	}
	return key
}

func checkSeeks(t *testing.T, tree Tree, model map[string]zmalloc.Ptr, target []byte) {
	t.Helper()
	keys := slices.Sorted(maps.Keys(model))
	atLeast, present := slices.BinarySearch(keys, string(target))
	above := atLeast
	if present {
		above++
	}
	for rel, i := range map[Relation]int{AtLeast: atLeast, Above: above, AtMost: above - 1, Below: atLeast - 1} {
		buf := bytes.Clone(target)
		key, value, ok := tree.Seek(rel, buf, buf)
		if ok != (i >= 0 && i < len(keys)) || ok && (string(key) != keys[i] || value != model[keys[i]]) {
			t.Fatalf("Seek(%d, %q) = %q, %v; want index %d of %q", rel, target, key, ok, i, keys)
		}
	}
}

func TestAgainstMap(t *testing.T) {
	for seed, shape := range [][2]int{{2, 3}, {2, 9}, {3, 4}, {4, 12}, {256, 2}} {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		heap := zmalloctest.Heap(t)
		tree, model := New(heap), map[string]zmalloc.Ptr{}
		for step := range 3000 {
			key := randomKey(r, shape[0], shape[1])
			if growing := step/300%2 == 0; growing == (r.IntN(5) > 0) {
				_, had := model[string(key)]
				model[string(key)] = zmalloc.Ptr(step)
				if added := tree.Insert(key, zmalloc.Ptr(step)); added == had {
					t.Fatalf("Insert(%q) = %v", key, added)
				}
			} else {
				if near, _, ok := tree.Seek(AtLeast, key, nil); ok && r.IntN(4) > 0 {
					key = near
				}
				want, had := model[string(key)]
				delete(model, string(key))
				if got, found := tree.Remove(key); got != want || found != had {
					t.Fatalf("Remove(%q) = %d, %v; want %d, %v", key, got, found, want, had)
				}
			}
			tree.Relocate(key)
			if err := tree.Validate(); err != nil {
				t.Fatal(err)
			}
			checkSeeks(t, tree, model, randomKey(r, shape[0], shape[1]))
		}
		if got := tree.Footprint(0).Total(); !zmalloc.Checked && got != heap.Used() {
			t.Errorf("Footprint = %d, but the heap holds %d", got, heap.Used())
		}
		tree.Free()
	}
}

func TestIterationSurvivesRemoval(t *testing.T) {
	tree := New(zmalloctest.Heap(t))
	want := []string{"", "a", "ab", "abc", "b", string(bytes.Repeat([]byte("long"), 100))}
	for _, key := range want {
		tree.Insert([]byte(key), 0)
	}
	var forward, backward []string
	for key := range tree.Backward() {
		backward = slices.Insert(backward, 0, string(key))
	}
	for key := range tree.All() {
		forward = append(forward, string(key))
		tree.Remove(key)
	}
	if !slices.Equal(forward, want) || !slices.Equal(backward, want) {
		t.Errorf("forward %q, backward %q; want %q", forward, backward, want)
	}
}

func TestFreeSomeKeepsToItsBudget(t *testing.T) {
	tree := New(zmalloctest.Heap(t))
	for i := range 25 {
		tree.Insert([]byte{byte(i / 5), byte(i)}, 1)
	}
	released := 0
	for _, want := range []int{10, 20, 25} {
		done := tree.FreeSome(10, func(v zmalloc.Ptr) { released += int(v) })
		if released != want || done != (want == 25) {
			t.Fatalf("released %d, done %v; want %d", released, done, want)
		}
	}
}

func TestNoGoAllocation(t *testing.T) {
	if zmalloc.Checked {
		t.Skip("the checked heap keeps its records on the Go heap")
	}
	tree := New(zmalloctest.Heap(t))
	defer tree.Free()
	tree.Insert([]byte("annibale"), 1)
	allocs := testing.AllocsPerRun(10, func() {
		key := [...]byte{'a', 'n', 't'}
		tree.Insert(key[:], 2)
		for _, value := range tree.All() {
			tree.Insert(key[:], value)
		}
		tree.Remove(key[:])
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
