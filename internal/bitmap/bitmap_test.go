package bitmap

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"goredis/internal/simd"
)

// randomBytes returns n bytes at a random alignment.
func randomBytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n+64)[r.IntN(64):][:n]
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

func eachLevel(t *testing.T, test func(*testing.T, simd.Level, *rand.Rand)) {
	for level := simd.Portable; level <= simd.Best(); level++ {
		t.Run(level.String(), func(t *testing.T) { test(t, level, rand.New(rand.NewPCG(1, 2))) })
	}
}

func TestPopcountKernels(t *testing.T) {
	eachLevel(t, func(t *testing.T, level simd.Level, r *rand.Rand) {
		for n := range 700 {
			b, want := randomBytes(r, n), 0
			for offset := range 8 * n {
				want += Get(b, offset)
			}
			if got := popcount(level, b); got != want {
				t.Fatalf("%d bytes: counted %d, want %d", n, got, want)
			}
		}
		if got := popcount(level, bytes.Repeat([]byte{0xff}, 1<<20)); got != 8<<20 {
			t.Errorf("a full megabyte has %d bits set", got)
		}
	})
}

func TestSkipKernels(t *testing.T) {
	eachLevel(t, func(t *testing.T, level simd.Level, r *rand.Rand) {
		for _, fill := range []byte{0, 0xff} {
			for want := range 531 {
				b := bytes.Repeat([]byte{fill}, 530)
				if want < len(b) {
					b[want] ^= 1 << r.IntN(8)
				}
				if got := skip(level, b, fill); got != want {
					t.Fatalf("skipped %d bytes of %#x, want %d", got, fill, want)
				}
			}
		}
	})
}

func TestRangesAgreeWithSingleBits(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		bit := r.IntN(2)
		b := bytes.Repeat([]byte{byte(bit - 1)}, 1+r.IntN(1<<r.IntN(10)))
		for range r.IntN(4) {
			Set(b, r.IntN(8*len(b)), bit)
		}
		first := r.IntN(8 * len(b))
		last := first + r.IntN(8*len(b)-first)
		count, found := 0, -1
		for offset := last; offset >= first; offset-- {
			count += Get(b, offset)
			if Get(b, offset) == bit {
				found = offset
			}
		}
		if got := Count(b, first, last); got != count {
			t.Fatalf("Count(%x, %d, %d) = %d, want %d", b, first, last, got, count)
		}
		if got := Find(b, bit, first, last); got != found {
			t.Fatalf("Find(%x, %d, %d, %d) = %d, want %d", b, bit, first, last, got, found)
		}
	}
}

func TestCombineKernels(t *testing.T) {
	eachLevel(t, func(t *testing.T, level simd.Level, r *rand.Rand) {
		for round := range 240 {
			op := Op(round % 8)
			sources := make([][]byte, 1+r.IntN(4))
			switch op {
			case Not:
				sources = sources[:1]
			case Diff, Diff1, AndOr:
				sources = append(sources, nil)
			}
			size := 1 + r.IntN(3*chunkBytes>>r.IntN(8))
			for i := range sources {
				sources[i] = randomBytes(r, min(size, r.IntN(2*size)))
			}
			got := randomBytes(r, size)
			combine(level, op, got, sources)
			for offset := range 8 * size {
				if want := modelBit(op, sources, offset); (Get(got, offset) == 1) != want {
					t.Fatalf("round %d: operator %d: bit %d should be %v", round, op, offset, want)
				}
			}
		}
	})
}

func modelBit(op Op, sources [][]byte, offset int) bool {
	x, others := Get(sources[0], offset), 0
	for _, source := range sources[1:] {
		others += Get(source, offset)
	}
	return [...]bool{
		And: x+others == len(sources), Or: x+others > 0, Xor: (x+others)%2 == 1, Not: x == 0,
		Diff: x == 1 && others == 0, Diff1: x == 0 && others > 0, AndOr: x == 1 && others > 0, One: x+others == 1,
	}[op]
}

func randomField(r *rand.Rand) Field {
	bits := uint8(1 + r.IntN(64))
	return Field{Bits: bits, Signed: bits == 64 || r.IntN(2) == 0}
}

func TestFieldTouchesOnlyItsBits(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		f, offset, value := randomField(r), r.IntN(24), int64(r.Uint64())
		got := randomBytes(r, (offset+int(f.Bits)+7)/8+r.IntN(3))
		want := bytes.Clone(got)
		for i := range int(f.Bits) {
			Set(want, offset+i, int(value>>(int(f.Bits)-1-i))&1)
		}
		f.Set(got, offset, value)
		if !bytes.Equal(got, want) || f.Get(got, offset) != f.wrap(value) {
			t.Fatalf("%+v at %d set to %d: %x reads %d, want %x", f, offset, value, got, f.Get(got, offset), want)
		}
	}
}

func TestFieldAddAgreesWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	edges := []int64{0, 1, -1, math.MaxInt64, math.MinInt64}
	pick := func() int64 {
		if r.IntN(3) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return int64(r.Uint64()) >> r.IntN(64)
	}
	for range 50000 {
		f, overflow := randomField(r), Overflow(r.IntN(3))
		value, increment := f.wrap(pick()), pick()
		span, least := new(big.Int).Lsh(big.NewInt(1), uint(f.Bits)), new(big.Int)
		if f.Signed {
			least.Rsh(span, 1).Neg(least)
		}
		rank := big.NewInt(value) // how far above the least value the sum lies
		rank.Add(rank, big.NewInt(increment)).Sub(rank, least)
		fits := rank.Sign() >= 0 && rank.Cmp(span) < 0
		switch {
		case fits || overflow != Saturate:
			rank.Mod(rank, span)
		case rank.Sign() < 0:
			rank.SetInt64(0)
		default:
			rank.Sub(span, big.NewInt(1))
		}
		want := rank.Add(rank, least).Int64()
		if got, ok := f.Add(value, increment, overflow); got != want || ok != (fits || overflow != Fail) {
			t.Fatalf("%+v: %d + %d under %d = %d, %v; want %d", f, value, increment, overflow, got, ok, want)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	const size = 256 << 10
	sources := [][]byte{randomBytes(r, size), randomBytes(r, size), randomBytes(r, size)}
	dst, zeros := make([]byte, size), make([]byte, size)
	for level := simd.Portable; level <= simd.Best(); level++ {
		run := func(name string, kernel func()) {
			b.Run(name+"/"+level.String(), func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					kernel()
				}
			})
		}
		run("popcount", func() { popcount(level, sources[0]) })
		run("skip", func() { skip(level, zeros, 0) })
		run("and", func() { combine(level, And, dst, sources) })
		run("one", func() { combine(level, One, dst, sources) })
	}
}
