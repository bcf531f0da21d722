package object

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/quicklist"
	"goredis/zmalloc"
)

func randomElement(rng *rand.Rand) string {
	switch n := rng.IntN(60); {
	case n == 0:
		return strings.Repeat("L", 5000)
	case n < 20:
		return strconv.Itoa(n * n * n)
	default:
		return strings.Repeat("e", n%6*20)
	}
}

// changeList applies one random change to a list that is not empty, and to its model.
func changeList(rng *rand.Rand, l List, model []string) []string {
	text, index, end := randomElement(rng), rng.IntN(len(model)), End(rng.IntN(2) == 0)
	if end == Back { // so that the model only has to work at its front
		slices.Reverse(model)
	}
	switch rng.IntN(6) {
	case 0, 1:
		var texts [][]byte
		for range 1 + rng.IntN(8) {
			model = slices.Insert(model, 0, randomElement(rng))
			texts = append(texts, []byte(model[0]))
		}
		l.Push(end, texts...)
	case 2:
		l.Drop(end, index/2)
		model = model[index/2:]
	case 3:
		l.Move(end, l, !end)
		model = append(model[1:], model[0])
	case 4:
		if i := slices.Index(model, text); i >= 0 && len(model) > 1 {
			l.Remove([]byte(text), 1, end)
			model = slices.Delete(model, i, i+1)
		}
	}
	if end == Back {
		slices.Reverse(model)
	}
	if index < len(model) && rng.IntN(4) == 0 {
		l.Insert([]byte(model[index]), true, []byte(text))
		model = slices.Insert(model, slices.Index(model, model[index])+1, text)
		l.Set(index, []byte("set"))
		model[index] = "set"
	}
	return model
}

func TestListAgainstSlice(t *testing.T) {
	for _, fill := range []int{0, 8, 128, -1, -2, -100} {
		env := memberEnv(t, 0)
		env.Limits.ListMaxListpackSize, env.Limits.ListCompressDepth = fill, fill&1
		rng := rand.New(rand.NewPCG(uint64(fill), 9))
		l, model := NewList(env), []string{"first"}
		l.Push(Back, []byte("first"))
		for step := range 1000 {
			model = changeList(rng, l, model)
			if l.RelocateSome(0, 20); step%100 == 0 {
				clone := List{l.Clone()}
				l.Free()
				l = clone
			}
			var got, want []byte
			for _, s := range model {
				want = fmt.Appendf(want, "$%d\r\n%s\r\n", len(s), s)
			}
			for e := range l.All() {
				got = e.AppendBulk(got)
			}
			if err := l.Validate(); err != nil || !slices.Equal(got, want) {
				t.Fatalf("fill %d, step %d: the %s differs from the model (%v)", fill, step, l.Encoding(), err)
			}
		}
		l.Free()
	}
}

func TestListWorkAllocatesNothing(t *testing.T) {
	for _, length := range []int{10, 5000} {
		env := memberEnv(t, 0)
		env.Limits.ListCompressDepth = 1
		l, text, absent := NewList(env), []byte("an element"), []byte("absent")
		for range length {
			l.Push(Back, text)
		}
		allocations := testing.AllocsPerRun(100, func() {
			l.Push(Front, text, text)
			l.Move(Back, l, Front)
			l.Insert(text, true, text)
			l.Set(1, text)
			l.Remove(text, 1, Back)
			l.Drop(Back, 2)
			l.EachRun(length/2, 2, Front, func(quicklist.Run) bool { return true })
			for range l.Matches(absent, Front, length) {
				t.Error("matched an absent element")
			}
		})
		if l.Free(); allocations > 0 && !zmalloc.Checked {
			t.Errorf("%v allocations on a list of %d", allocations, length)
		}
	}
}

func TestListConvertsBackAtHalf(t *testing.T) {
	env := memberEnv(t, 0)
	env.Limits.ListMaxListpackSize = 6
	l := NewList(env)
	defer l.Free()
	var encodings []byte
	for range 7 {
		l.Push(Back, []byte("x"))
		encodings = append(encodings, l.Encoding()[0])
	}
	for range 5 {
		l.Drop(Back, 1)
		encodings = append(encodings, l.Encoding()[0])
	}
	if got := string(encodings); got != "llllllq"+"qqqll" {
		t.Errorf("the encodings were %s", got)
	}
}
