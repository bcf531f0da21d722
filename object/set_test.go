package object

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/zmalloc/zmalloctest"
)

// memberEnv has thresholds of the given size, and frees what was discarded when the test ends.
func memberEnv(t *testing.T, entries int) *Env {
	t.Helper()
	env := NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), 1))
	env.Limits.SetMaxIntsetEntries, env.Limits.SetMaxListpackEntries = entries, entries
	env.Limits.HashMaxListpackEntries = entries
	t.Cleanup(func() {
		for env.Reclaim(1000) {
		}
	})
	return env
}

// memberLog is an Observer that remembers the members announced to it.
type memberLog struct {
	Observer
	names map[string]bool
}

func (l memberLog) BeforeMember(name []byte) { l.names[string(name)] = true }

// watch listens to a hashtable until the result is called.
func (l memberLog) watch(o Object) (stop func()) {
	if _, ok := o.MemberDict(); !ok {
		return func() {}
	}
	return o.Watch(l).Close
}

// randomMember is an integer, or with the given odds in a hundred a word.
func randomMember(rng *rand.Rand, wordOdds int) []byte {
	text := strconv.Itoa(rng.IntN(150) - 20)
	if rng.IntN(100) < wordOdds {
		text = strings.Repeat("w", 1+rng.IntN(2)*25) + text
	}
	return []byte(text)
}

func checkSet(t *testing.T, s Set, model map[string]bool) {
	t.Helper()
	var got []string
	for member := range s.All() {
		got = append(got, string(member))
	}
	slices.Sort(got)
	if want := slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) || s.Len() != len(want) {
		t.Fatalf("the %s holds %q, want %q", s.Encoding(), got, want)
	}
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
}

func TestSetAgainstAMap(t *testing.T) {
	for _, entries := range []int{0, 20, 1000} {
		for seed := range 6 {
			rng, log := rand.New(rand.NewPCG(uint64(seed), 0)), memberLog{names: map[string]bool{}}
			s, model := NewSet(memberEnv(t, entries), []byte("1"), 1), map[string]bool{}
			for range 400 {
				member, wasTable := randomMember(rng, seed*seed), s.tag() == tagSetDict
				had := model[string(member)]
				clear(log.names)
				stop := log.watch(s.Object)
				switch rng.IntN(20) {
				case 0:
					want := max(0, len(model)-seed)
					s.Pop(seed, func(popped []byte) { delete(model, string(popped)) })
					if len(model) != want {
						t.Fatalf("popping %d left %d, want %d", seed, len(model), want)
					}
				case 1:
					clone := Set{s.Clone()}
					s.Free()
					for s = clone; s.RelocateSome(0, 1000) != 0; {
					}
				case 2, 3, 4, 5:
					if s.Remove(member) != had || wasTable && log.names[string(member)] != had {
						t.Fatalf("removing %q: present %v, announced %v", member, had, log.names)
					}
					delete(model, string(member))
				default:
					if s.Has(member) != had || s.Add(member) == had || wasTable && log.names[string(member)] == had {
						t.Fatalf("adding %q: present %v, announced %v", member, had, log.names)
					}
					model[string(member)] = true
				}
				stop()
				checkSet(t, s, model)
			}
			s.Free()
		}
	}
}

func TestSetAlgebraAgainstMaps(t *testing.T) {
	env, rng := memberEnv(t, 40), rand.New(rand.NewPCG(2, 0))
	for round := range 900 {
		op, sets := SetOperation(round%3), make([]Set, 1+rng.IntN(7))
		holders, inFirst, wordOdds := map[string]int{}, map[string]bool{}, rng.IntN(2)*20
		for i := range sets {
			if rng.IntN(15) == 0 {
				continue
			}
			sets[i] = newIntSet(env)
			for range 1 + rng.IntN(1<<rng.IntN(10)) {
				if member := randomMember(rng, wordOdds); sets[i].Add(member) {
					holders[string(member)]++
					inFirst[string(member)] = inFirst[string(member)] || i == 0
				}
			}
		}
		want := map[string]bool{}
		for member, n := range holders {
			if op == Union || op == Intersection && n == len(sets) || op == Difference && n == 1 && inFirst[member] {
				want[member] = true
			}
		}
		stored := env.Combined(op, sets)
		checkSet(t, stored, want)
		if values, ok := env.CombineInts(op, sets); ok {
			merged := newIntSet(env, values...)
			checkSet(t, merged, want)
			merged.Free()
		}
		env.Combine(op, sets, func(member []byte) bool {
			if !want[string(member)] {
				t.Fatalf("round %d: %q is wrong or repeated", round, member)
			}
			delete(want, string(member))
			return true
		})
		if len(want) > 0 {
			t.Fatalf("round %d: missing %v", round, want)
		}
		for _, s := range append(sets, stored) {
			if s.Exists() {
				s.Free()
			}
		}
	}
}

func TestSamplesAreDistinctAndEven(t *testing.T) {
	const size, rounds = 40, 2000
	for _, c := range []struct {
		prefix         string
		entries, count int
	}{{"", size, 10}, {"w", size, 10}, {"w", 0, 4}, {"w", 0, 20}} {
		s, hits := newIntSet(memberEnv(t, c.entries)), map[string]int{}
		for i := range size {
			s.Add([]byte(c.prefix + strconv.Itoa(i)))
		}
		for range rounds {
			sample := map[string]bool{}
			s.Sample(c.count, func(member []byte) {
				sample[string(member)] = true
				hits[string(member)]++
			})
			if len(sample) != c.count {
				t.Fatalf("%s: %d distinct members, want %d", s.Encoding(), len(sample), c.count)
			}
		}
		counts, mean := slices.Sorted(maps.Values(hits)), rounds*c.count/size
		if len(counts) != size || counts[0] < mean*3/4 || counts[size-1] > mean*5/4 {
			t.Errorf("%s: uneven counts %v", s.Encoding(), counts)
		}
		s.Free()
	}
}
