package skiplist

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/internal/explain"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

type entry struct {
	member string
	score  float64
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.score, b.score), strings.Compare(a.member, b.member))
}

func newEnv(t testing.TB) *dict.Env { return dict.NewSeededEnv(zmalloctest.Heap(t), 1) }

func read(s Skiplist, from, to int, backward bool) (entries []entry) {
	var buf [BatchSize]Node
	cursor := s.Range(from, to, backward)
	for batch := cursor.Read(buf[:]); len(batch) > 0; batch = cursor.Read(buf[:]) {
		for _, n := range batch {
			entries = append(entries, entry{string(n.Member()), n.Score()})
		}
	}
	return entries
}

func check(t *testing.T, s Skiplist, model []entry) {
	t.Helper()
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	if got := read(s, 0, s.Len(), false); !slices.Equal(got, model) {
		t.Fatalf("holds %v, want %v", got, model)
	}
}

func checkQueries(t *testing.T, s Skiplist, model []entry, random *rand.Rand) {
	t.Helper()
	rank := random.IntN(len(model))
	e := model[rank]
	if n := s.Find([]byte(e.member)); s.Rank(n) != rank || s.AtRank(rank) != n {
		t.Fatalf("%v: rank %d, want %d", e, s.Rank(n), rank)
	}
	for _, b := range []Bound{BeforeScore(e.score), AfterScore(e.score), Before(e.score, []byte(e.member))} {
		want, traced := 0, 0
		for want < len(model) && b.Follows(model[want].score, []byte(model[want].member)) {
			want++
		}
		for _, step := range s.Trace(b) {
			if step.Forward {
				traced = step.To + 1
			}
		}
		if got := s.CountBefore(b); got != want || traced != want {
			t.Fatalf("%+v: %d before, %d traced, want %d", b, got, traced, want)
		}
	}
	// Preloading has no result, but must stay within the list and come to an end.
	PreloadSearches([]Search{{s, Before(e.score, []byte(e.member)), 5}, {s, AfterScore(math.Inf(1)), 5}})
	PreloadRanges([]RangeStart{{s, rank, 100}, {s, len(model) - 1, 2}})
	PreloadRanks([]Ranked{{s, s.AtRank(rank)}})

	to := rank + random.IntN(len(model)-rank+1)
	got := read(s, rank, to, true)
	if slices.Reverse(got); !slices.Equal(got, model[rank:to]) {
		t.Fatalf("ranks %d to %d: %v", rank, to, got)
	}
}

func TestAgainstSortedSlice(t *testing.T) {
	for seed, names := range []int{3, 20, 200, 1500} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		s := New(newEnv(t), 0)
		var model []entry
		var cursor uint64
		for step := range 5000 {
			e := entry{strconv.Itoa(random.IntN(names)), float64(random.IntN(names/3 + 2))}
			n := s.Find([]byte(e.member))
			without := func() { model = slices.DeleteFunc(model, func(o entry) bool { return o.member == e.member }) }
			switch op := random.IntN(100); {
			case op < 80:
				if n == 0 {
					s.Insert([]byte(e.member), e.score)
				} else {
					s.SetScore(n, e.score)
				}
				without()
				at, _ := slices.BinarySearchFunc(model, e, compareEntries)
				model = slices.Insert(model, at, e)
			case op < 95 && n != 0:
				s.Delete(n)
				without()
			case op == 95:
				from := random.IntN(len(model) + 1)
				to := min(from+random.IntN(70), len(model))
				s.DeleteRange(from, to)
				model = slices.Delete(model, from, to)
			default:
				cursor = s.RelocateSome(cursor, 50)
			}
			if len(model) > 0 {
				checkQueries(t, s, model, random)
			}
			if names < 100 || step%50 == 0 {
				check(t, s, model)
			}
		}
		clone := s.Clone()
		s.Free()
		check(t, clone, model)
		clone.Free()
	}
}

func TestBuilderSortsAndCombines(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 5e-324}
	for _, size := range []int{0, 1, 30, 5000} {
		builder := NewBuilder(newEnv(t), 0)
		want := map[string]float64{}
		for range 2 * size {
			member := strconv.Itoa(random.IntN(size))
			score := []float64{random.NormFloat64(), float64(random.IntN(9)), special[random.IntN(5)]}[random.IntN(3)]
			builder.Merge([][]byte{[]byte(member)}, []float64{score}, math.Min)
			if old, ok := want[member]; ok {
				score = math.Min(old, score)
			}
			want[member] = score
		}
		var model []entry
		for member, score := range want {
			model = append(model, entry{member, score})
		}
		slices.SortFunc(model, compareEntries)
		s := builder.Finish()
		check(t, s, model)
		s.Free()
	}
}

func TestEachLevelHoldsAQuarterOfTheOneBelow(t *testing.T) {
	env := newEnv(t)
	s := New(env, 0)
	defer s.Free()
	const size = 64_000
	var reach [MaxHeight]float64
	for i := range size {
		for level := range s.Insert([]byte(strconv.Itoa(i)), float64(i)).Height() {
			reach[level]++
		}
	}
	for level := 1; level <= 3; level++ {
		if share := reach[level] / reach[level-1]; math.Abs(share-0.25) > 0.03 {
			t.Errorf("level %d holds %.3f of the level below", level, share)
		}
	}
	if got := s.Footprint(0).Total(); !zmalloc.Checked && got != env.Heap.Used() {
		t.Errorf("the footprint is %d bytes, and the heap counts %d", got, env.Heap.Used())
	}
}

func TestValidateNoticesDamage(t *testing.T) {
	for name, damage := range map[string]func(Skiplist){
		"order":    func(s Skiplist) { s.AtRank(5).setScore(99) },
		"backward": func(s Skiplist) { s.AtRank(5).setPrev(0) },
		"span":     func(s Skiplist) { s.head.setSpan(1, s.head.span(1)+1) },
		"length":   func(s Skiplist) { s.setLen(3) },
	} {
		s := New(newEnv(t), 0)
		for i := range 50 {
			s.Insert([]byte(strconv.Itoa(i)), float64(i))
		}
		if damage(s); s.Validate() == nil {
			t.Errorf("a wrong %s passed", name)
		}
		s.Free()
	}
}

func Example() {
	heap := zmalloc.New()
	defer heap.Close()
	board := New(dict.NewSeededEnv(heap, 1), 0)
	board.Insert([]byte("ant"), 30)
	board.Insert([]byte("bee"), 10)
	board.Insert([]byte("cat"), 20)
	board.SetScore(board.Find([]byte("bee")), 25)

	for n := range board.All() {
		fmt.Println(board.Rank(n), string(n.Member()), n.Score())
	}
	fmt.Println(board.CountBefore(AfterScore(25)), "score at most 25")
	// Output:
	// 0 cat 20
	// 1 bee 25
	// 2 ant 30
	// 2 score at most 25
}

func ExampleSkiplist_Explain() {
	heap := zmalloc.New()
	defer heap.Close()
	s := New(dict.NewSeededEnv(heap, 3), 0)
	for i, member := range []string{"a", "b", "c", "d"} {
		s.Insert([]byte(member), float64(i+1))
	}
	fmt.Println(s.Explain(explain.Page{Count: 2}))
	// Output:
	// skiplist length=4 levels=2 dict-buckets=4
	//   head
	//     level 0 to=0 span=1
	//     level 1 to=1 span=2
	//   node "a" rank=0 score=1 height=1
	//        6  00 00 00 00 00 00 f0 3f     score: 1
	//       14  01                          height: 1
	//       27  01 61                       member: "a"
	//     level 0 to=1 span=1
	//   node "b" rank=1 score=2 height=2
	//       16  00 00 00 00 00 00 00 40     score: 2
	//       24  02                          height: 2
	//       37  01 62                       member: "b"
	//     level 0 to=2 span=1
	//     level 1 to=end
	//   more from 2
}

func BenchmarkMillionMembers(b *testing.B) {
	const size = 1_000_000
	random := rand.New(rand.NewPCG(1, 1))
	s := New(newEnv(b), 0)
	defer s.Free()
	nodes := make([]Node, size)
	for i := range nodes {
		nodes[i] = s.Insert([]byte(strconv.Itoa(i)), random.Float64())
	}
	var buf [BatchSize]Node
	b.Run("SetScore", func(b *testing.B) {
		for b.Loop() {
			s.SetScore(nodes[random.IntN(size)], random.Float64())
		}
	})
	b.Run("Rank", func(b *testing.B) {
		for b.Loop() {
			s.Rank(nodes[random.IntN(size)])
		}
	})
	b.Run("Range20", func(b *testing.B) {
		for b.Loop() {
			from := random.IntN(size - 20)
			cursor := s.Range(from, from+20, false)
			cursor.Read(buf[:])
		}
	})
}
