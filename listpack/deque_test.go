package listpack_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"goredis/listpack"
	"goredis/zmalloc/zmalloctest"
)

func TestDequeHasTheBytesOfAListpack(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 3))
		heap := zmalloctest.Heap(t)
		d, lp := listpack.NewDeque(heap, rng.IntN(100), 0), listpack.New(heap)
		for step := range 2000 {
			e := text(randomText(rng))
			if seed%2 == 0 {
				e = text(strings.Repeat("e", rng.IntN(20)))
			}
			changeBoth(rng, &d, &lp, e)
			if !bytes.Equal(d.View(), lp.View) {
				t.Fatalf("seed %d: the bytes differ after step %d", seed, step)
			}
			if got := d.Footprint(1).Total() + lp.Footprint(1).Total(); got != heap.Used() {
				t.Fatalf("footprints add up to %d, but the heap holds %d", got, heap.Used())
			}
		}
		d.Free()
		lp.Free()
	}
}

func changeBoth(rng *rand.Rand, d *listpack.Deque, lp *listpack.Listpack, e listpack.Entry) {
	count := lp.Len()
	index := rng.IntN(count + 1)
	p := lp.Seek(index)
	switch op := rng.IntN(100); {
	case op < 20 || p == listpack.None:
		d.PushFront(e)
		lp.Insert(listpack.HeaderSize, e)
	case op < 40:
		d.PushBack(e)
		lp.Append(e)
	case op < 55:
		d.Insert(p, e)
		lp.Insert(p, e)
	case op < 70:
		d.Replace(p, e)
		lp.Replace(p, e)
	case op < 96:
		p = []listpack.Pos{lp.First(), p, lp.Last()}[op%3]
		d.Delete(p)
		lp.Delete(p, 1)
	case op < 97:
		d.DropFront(index + 1)
		lp.Delete(lp.First(), index+1)
	case op < 98:
		d.DropBack(count - index)
		lp.Delete(p, count)
	case op < 99:
		d.Compact()
	default:
		d.Relocate()
	}
}

func TestDequeRarelyMovesItsEntries(t *testing.T) {
	e := text("twelve bytes")
	for name, step := range map[string]func(*listpack.Deque){
		"queue":          func(d *listpack.Deque) { d.PushBack(e); d.DropFront(1) },
		"reversed queue": func(d *listpack.Deque) { d.PushFront(e); d.DropBack(1) },
		"both ends":      func(d *listpack.Deque) { d.PushFront(e); d.PushBack(e) },
	} {
		d := listpack.NewDeque(zmalloctest.Heap(t), 0, 0)
		for range 500 {
			d.PushBack(e)
		}
		moves := 0
		for range 1000 {
			before := d.Ptr()
			step(&d)
			if shift := int(d.Ptr() - before); shift != e.Size() && shift != -e.Size() {
				moves++
			}
		}
		if moves > 100 {
			t.Errorf("%s: %d moves in 1000 steps", name, moves)
		}
		d.Free()
	}
}

func TestSeekOverRunsOfOneSize(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	lp := listpack.New(zmalloctest.Heap(t))
	var model []string
	for range 40 {
		s := randomText(rng)
		for range rng.IntN(40) {
			lp.Append(text(s))
			model = append(model, s)
		}
		checkWalks(t, lp.View, model)
	}
	if lp.Skip(lp.First(), len(model)+50) != listpack.None || lp.Skip(lp.Last(), -len(model)-50) != listpack.None {
		t.Error("Skip left the listpack")
	}
	lp.Free()
}
