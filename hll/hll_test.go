package hll

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"testing"

	"goredis/internal/simd"
)

// numbered returns a sketch of the elements "element:from" up to "element:to", exclusive.
func numbered(t testing.TB, from, to int) Sketch {
	t.Helper()
	s := New(nil)
	for i := from; i < to; i++ {
		if _, err := s.Add([]byte("element:"+strconv.Itoa(i)), DefaultSparseMax); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func unpack(t testing.TB, sketches ...Sketch) *Registers {
	t.Helper()
	r := new(Registers)
	for _, s := range sketches {
		if err := r.Merge(s); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// The expectations are Redis 8.8's PFCOUNT, STRLEN and the CRC-32 of its GET.
func TestBytesEqualRedis(t *testing.T) {
	for _, want := range []struct {
		elements, size int
		count          uint64
		checksum       uint32
	}{
		{0, 18, 0, 0xff9ef51c},
		{1, 21, 1, 0xa5624137},
		{100, 285, 99, 0x50aa00e1},
		{1000, 1897, 997, 0xc2a7f48},
		{1600, 2886, 1604, 0x9ee94c60},
		{1700, 12304, 1706, 0xe5c39e7},
		{5000, 12304, 5005, 0xc44f0411},
		{200000, 12304, 198321, 0xef8371cb},
	} {
		s := numbered(t, 0, want.elements)
		count, err := s.Count()
		if err != nil || count != want.count || len(s) != want.size || crc32.ChecksumIEEE(s) != want.checksum {
			t.Errorf("count %d (%v), size %d, checksum %#x; want %+v", count, err, len(s), crc32.ChecksumIEEE(s), want)
		}
	}
}

func TestSparseAgreesWithAnArray(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var model looseRanks
		s, limit := New(nil), 20+r.IntN(4000)
		// Narrow spans and few ranks make runs split and join.
		span, ranks := RegisterCount>>r.IntN(9), 1+r.IntN(33)
		base := r.IntN(RegisterCount - span + 1)
		for range r.IntN(2000) {
			register, rank := base+r.IntN(span), uint8(1+r.IntN(ranks))
			raised, err := s.Raise(register, rank, limit)
			if err != nil || raised != (rank > model[register]) {
				t.Fatalf("raising register %d from %d to %d: %v, %v", register, model[register], rank, raised, err)
			}
			model[register] = max(model[register], rank)
			if !s.IsDense() && len(s) > limit {
				t.Fatalf("%d sparse bytes under a limit of %d", len(s), limit)
			}
		}
		union := unpack(t, s)
		if count, err := s.Count(); union.ranks != model || err != nil || count != union.Count() {
			t.Fatalf("the sketch differs from the model: count %d, %v", count, err)
		}
	}
}

func TestSeekAgreesWithAPlainWalk(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		s := New(nil)[:HeaderSize]
		for range r.IntN(200) { // runs of every kind, and now and then any byte
			s = Run{Length: 1 + r.IntN(1<<r.IntN(15))}.appendTo(s)
			s = Run{Length: 1 + r.IntN(maxValLength), Rank: uint8(1 + r.IntN(maxValRank))}.appendTo(s)
			if r.IntN(20) == 0 {
				s[len(s)-1] = byte(r.Uint32())
			}
		}
		before, at := cursor{at: HeaderSize}, HeaderSize
		for first, want := range s.Runs() {
			for _, register := range []int{first, first + want.Length - 1} {
				c := cursor{at: HeaderSize}
				if found, run := s.seek(&c, register); found != (cursor{at, first}) || run != want || c != before {
					t.Fatalf("%x: register %d found at %+v after %+v, want offset %d after %+v", s, register, found, c, at, before)
				}
			}
			before, at = cursor{at, first}, at+int(want.Size)
		}
	}
}

func TestAbsorbEqualsRaisingInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		var sketches [2]Sketch
		span := RegisterCount >> r.IntN(10)
		for i := range sketches {
			sketches[i] = New(nil)
			for range r.IntN(300) {
				if _, err := sketches[i].Raise(r.IntN(span), uint8(1+r.IntN(2)), DefaultSparseMax); err != nil {
					t.Fatal(err)
				}
			}
		}
		got, want, limit := sketches[0], Sketch(bytes.Clone(sketches[0])), 100+r.IntN(1000)
		want.Invalidate()
		for register, rank := range unpack(t, sketches[1]).ranks[:span] {
			if _, err := want.Raise(register, rank, limit); err != nil {
				t.Fatal(err)
			}
		}
		if err := got.Absorb(unpack(t, sketches[1]), limit); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %x (%v), want %x", got, err, want)
		}
	}
}

func TestKernels(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for level := simd.Portable; level <= simd.Best(); level++ {
		for _, ranks := range []int{1, 2, 20, 64} {
			var got, want looseRanks
			var counts histogram
			source, packed, wantPacked := newDense(), new(packedRanks), new(packedRanks)
			for register := range got {
				ours, theirs := uint8(r.IntN(ranks)), uint8(r.IntN(ranks))
				source.packed().raise(register, theirs)
				got[register], want[register] = ours, max(ours, theirs)
				wantPacked.raise(register, want[register])
				counts[want[register]]++
			}
			merge(level, &got, source.packed())
			pack(level, packed, &want)
			if got != want || *packed != *wantPacked || tally(level, &want) != counts {
				t.Errorf("%v, %d ranks: merge right: %v, pack right: %v, histogram %v, want %v",
					level, ranks, got == want, *packed == *wantPacked, tally(level, &want), counts)
			}
		}
	}
}

func TestBrokenValues(t *testing.T) {
	header := string(New(nil)[:HeaderSize])
	for value, want := range map[string]error{
		"":                          ErrNotSketch,
		header[:15]:                 ErrNotSketch,
		"HYLX" + header[4:]:         ErrNotSketch,
		"HYLL\x02" + header[5:]:     ErrNotSketch,
		string(newDense()) + "x":    ErrNotSketch,
		header:                      ErrCorrupt,
		header + "\x7f":             ErrCorrupt,
		header + "\x7f\xfe":         ErrCorrupt,
		header + "\x7f\xfe\x81":     ErrCorrupt,
		header + "\x40\xff\x7f":     ErrCorrupt,
		header + "\x7f\xff\x40":     ErrCorrupt,
		header + "\x7f\xff\x7f\xff": ErrCorrupt,
		header + "\x7f\xfe\x80":     nil,
		header + "\x5f\xff\x5f\xff": nil,
	} {
		if err := Validate([]byte(value)); !errors.Is(err, want) {
			t.Errorf("Validate(%.24q) = %v, want %v", value, err, want)
		}
	}
}

func TestSelfTest(t *testing.T) {
	if err := SelfTest(1); err != nil {
		t.Fatal(err)
	}
}

func FuzzSketch(f *testing.F) {
	f.Add([]byte(numbered(f, 0, 40)), []byte("x"))
	f.Add([]byte(numbered(f, 0, 40)[:60]), []byte("y"))
	f.Fuzz(func(t *testing.T, value, element []byte) {
		s, err := Open(bytes.Clone(value))
		if err != nil {
			return
		}
		valid := Validate(s) == nil
		s.Invalidate()
		if _, err := s.Count(); (err == nil) != valid {
			t.Fatalf("valid: %v, but Count says %v", valid, err)
		}
		if _, err := s.Add(element, DefaultSparseMax); valid && err != nil {
			t.Fatal(err)
		}
		if err := s.Promote(); (err == nil) != valid {
			t.Fatalf("valid: %v, but Promote says %v", valid, err)
		}
	})
}

func BenchmarkSeek(b *testing.B) {
	s := numbered(b, 0, 1000)
	for register := 0; b.Loop(); register += 5003 {
		s.seek(&cursor{at: HeaderSize}, register%RegisterCount)
	}
}

func BenchmarkUnionCount(b *testing.B) {
	sketches := []Sketch{numbered(b, 0, 50000), numbered(b, 50000, 100000), numbered(b, 100000, 150000)}
	for _, portable := range []bool{false, true} {
		b.Run(fmt.Sprint("portable=", portable), func(b *testing.B) {
			for b.Loop() {
				r := Registers{Portable: portable}
				for _, s := range sketches {
					if err := r.Merge(s); err != nil {
						b.Fatal(err)
					}
				}
				r.Count()
			}
		})
	}
}
