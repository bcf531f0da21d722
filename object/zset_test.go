package object_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/listpack"
	"goredis/object"
	"goredis/skiplist"
	"goredis/zmalloc/zmalloctest"
)

type scoreModel map[string]float64

func (m scoreModel) sorted() []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		return cmp.Or(cmp.Compare(m[a], m[b]), strings.Compare(a, b))
	})
}

func (m scoreModel) check(t *testing.T, z object.SortedSet) {
	t.Helper()
	if err := z.Validate(); err != nil {
		t.Fatal(err)
	}
	var members []string
	for member, score := range z.All() {
		if members = append(members, string(member)); score != m[string(member)] {
			t.Fatalf("%s has score %v, want %v", member, score, m[string(member)])
		}
	}
	if want := m.sorted(); !slices.Equal(members, want) {
		t.Fatalf("members are %q, want %q", members, want)
	}
}

func zsetEnv(t testing.TB, maxEntries int) *object.Env {
	env := object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), 1))
	env.Limits.ZsetMaxListpackEntries = maxEntries
	return env
}

func TestSortedSetAgainstModel(t *testing.T) {
	for _, maxEntries := range []int{0, 20, 1000} {
		random := rand.New(rand.NewPCG(1, 2))
		z, model := object.NewSortedSet(zsetEnv(t, maxEntries), 1, 1), scoreModel{}
		for range 3000 {
			member := []string{"", "m"}[random.IntN(2)] + strconv.Itoa(random.IntN(40))
			score := []float64{float64(random.IntN(5)), random.NormFloat64(), math.Inf(1)}[random.IntN(3)]
			order := model.sorted()
			from := random.IntN(len(order) + 1)
			ranks := object.Ranks{From: from, To: min(from+random.IntN(4), len(order))}
			_, exists := model[member]
			if rank, _, found := z.Rank([]byte(member)); found != exists || found && order[rank] != member {
				t.Fatalf("%s has rank %d, %v", member, rank, found)
			}
			switch random.IntN(12) {
			case 0:
				if delete(model, member); z.Remove([]byte(member)) != exists {
					t.Fatalf("removing %s", member)
				}
			case 1:
				copied, part := z.CopyRange(ranks, true), scoreModel{}
				for _, name := range order[ranks.From:ranks.To] {
					part[name] = model[name]
					delete(model, name)
				}
				z.RemoveRange(ranks)
				part.check(t, copied)
				copied.Free()
			case 2:
				z.RelocateSome(0, 100)
				equal := z.Between(skiplist.BeforeScore(score), skiplist.AfterScore(score))
				for rank, name := range order {
					if (model[name] == score) != (rank >= equal.From && rank < equal.To) {
						t.Fatalf("score %v is at %+v", score, equal)
					}
				}
			default:
				z.Add([]byte(member), score, object.AddOptions{})
				model[member] = score
			}
			model.check(t, z)
		}
		z.Free()
	}
}

func TestSortedSetSampleIsDistinctAndReachesEveryMember(t *testing.T) {
	for _, maxEntries := range []int{0, 1000} {
		z := object.NewSortedSet(zsetEnv(t, maxEntries), 1, 1)
		for i := range 100 {
			z.Add([]byte(strconv.Itoa(i)), float64(i), object.AddOptions{})
		}
		for _, count := range []int{4, 50, 100} {
			ever := scoreModel{}
			for range 400 {
				sample := scoreModel{}
				z.Sample(count, func(member []byte, score float64) { sample[string(member)] = score })
				if maps.Copy(ever, sample); len(sample) != count {
					t.Fatalf("asked for %d members, got %d", count, len(sample))
				}
			}
			ever.check(t, z)
		}
		z.Free()
	}
}

func packTexts(env *object.Env, texts string) []byte {
	lp := listpack.New(env.Heap)
	defer func() { lp.Free() }()
	for text := range strings.FieldsSeq(texts) {
		lp.Append(listpack.Text([]byte(text)))
	}
	return slices.Clone(lp.Bytes())
}

func TestAdoptSortedSet(t *testing.T) {
	env := zsetEnv(t, 2)
	for texts, want := range map[string]scoreModel{
		"a 1 7 2.5":              {"a": 1, "7": 2.5},
		"a 1 b 2 c 3":            {"a": 1, "b": 2, "c": 3},
		"a 1.1000000000000001":   {"a": 1.1},
		"b 2 a 1":                {"a": 1, "b": 2},
		"a 1 a 2":                nil,
		"a 1 b":                  nil,
		"a nan":                  nil,
		"a 1 b 2 c 3 d nonsense": nil,
	} {
		z, err := object.AdoptSortedSet(env, packTexts(env, texts))
		if (err != nil) != (want == nil) {
			t.Fatalf("%s: error %v", texts, err)
		}
		if err == nil {
			if _, packed := z.Listpack(); packed != (len(want) <= 2) {
				t.Errorf("%s became a %s", texts, z.Encoding())
			}
			want.check(t, z)
			z.Free()
		}
	}
}

func FuzzAdoptSortedSet(f *testing.F) {
	env := zsetEnv(f, 3)
	f.Add(packTexts(env, "a 1 7 2.5 c inf d 1e+30"))
	f.Fuzz(func(t *testing.T, foreign []byte) {
		if z, err := object.AdoptSortedSet(env, foreign); err == nil {
			defer z.Free()
			if err := z.Validate(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestCombineSortedAgainstModel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	env := zsetEnv(t, 40)
	for round := range 150 {
		var operands []object.Operand
		var models []scoreModel
		for i := range 1 + random.IntN([]int{3, 30}[round%2]) {
			size, model := random.IntN([]int{4, 300}[random.IntN(2)]>>min(i*(round%2), 2)), scoreModel{}
			z, s := object.NewSortedSet(env, 0, 0), object.NewSet(env, []byte("1"), 0)
			plain := random.IntN(3) == 0
			for range size {
				member, score := strconv.Itoa(random.IntN(200))+[]string{"", "", "m"}[random.IntN(2+i%2)], 1.0
				if !plain {
					score = float64(random.IntN(50))
				}
				model[member] = score
				z.Add([]byte(member), score, object.AddOptions{})
				s.Add([]byte(member))
			}
			operand := object.Operand{Object: z.Object, Weight: 2}
			if plain {
				operand.Object = s.Object
			}
			if size == 0 {
				operand.Object = object.Object{}
			}
			t.Cleanup(func() { z.Free(); s.Free() })
			operands, models = append(operands, operand), append(models, model)
		}

		union, common, rest, holders := scoreModel{}, scoreModel{}, scoreModel{}, map[string]int{}
		for _, model := range models {
			for member, score := range model {
				union[member] += 2 * score
				holders[member]++
			}
		}
		for member, count := range holders {
			if count == len(models) {
				common[member] = union[member]
			}
			if score, first := models[0][member]; first && count == 1 {
				rest[member] = score
			}
		}
		for op, want := range []scoreModel{object.Union: union, object.Intersection: common, object.Difference: rest} {
			result := env.CombineSorted(object.SetOperation(op), slices.Clone(operands), object.AggregateSum)
			result.Compact()
			want.check(t, result)
			result.Free()
		}
		if got := object.CountIntersection(operands, 70); got != min(len(common), 70) {
			t.Fatalf("counted %d of %d common members", got, len(common))
		}
	}
}
