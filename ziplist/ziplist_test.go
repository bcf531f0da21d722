package ziplist

import (
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/zmalloc/zmalloctest"
)

func text(s string) Entry { return listpack.Text([]byte(s)) }

func filler(n int) Entry { return text(strings.Repeat("x", n)) }

// randomText favours the sizes around which prevlens change width.
func randomText(r *rand.Rand) string {
	switch r.IntN(12) {
	case 0, 1:
		return strconv.FormatInt(int64(r.Uint64())>>r.IntN(64), 10)
	case 2:
		return strings.Repeat("s", r.IntN(3))
	case 3:
		return strings.Repeat("b", []int{63, 64, 300, 16383, 16384}[r.IntN(5)])
	default:
		return strings.Repeat("x", 246+r.IntN(6))
	}
}

func check(t *testing.T, v View, want []string) {
	t.Helper()
	if err := v.Validate(); err != nil {
		t.Fatal(err)
	}
	var forward, backward []string
	for _, e := range v.All() {
		forward = append(forward, e.String())
	}
	for _, e := range v.Backward() {
		backward = append(backward, e.String())
	}
	slices.Reverse(backward)
	if v.Len() != len(want) || !slices.Equal(forward, want) || !slices.Equal(backward, want) {
		t.Fatalf("%d entries: forward %.9q, backward %.9q, want %.9q", v.Len(), forward, backward, want)
	}
}

func TestAgreesWithASlice(t *testing.T) {
	heap, r := zmalloctest.Heap(t), rand.New(rand.NewPCG(1, 2))
	for range 150 {
		z, model := New(heap), []string(nil)
		for range 80 {
			value, i := randomText(r), r.IntN(len(model)+1)
			p := z.End()
			if i < len(model) {
				p = z.Seek(i - r.IntN(2)*len(model))
			}
			switch op := r.IntN(10); {
			case op < 2:
				n := r.IntN(3)
				z.Delete(p, n)
				model = slices.Delete(model, i, min(i+n, len(model)))
			case op < 4 && i < len(model):
				z.Replace(p, text(value))
				model[i] = value
			case op == 4 && len(model) < 10:
				other := z.Clone()
				z.Merge(other.View)
				other.Free()
				model = append(model, model...)
			default:
				z.Insert(p, text(value))
				model = slices.Insert(model, i, value)
			}
			check(t, At(heap, z.Ptr()).View, model)
			want := None
			if first := slices.Index(model, value); first >= 0 {
				want = z.Seek(first)
			}
			if got := z.Find(text(value), 1); got != want {
				t.Fatalf("found %.9q at %d, want %d", value, got, want)
			}
		}
		z.Free()
	}
}

// The checksum is of the ziplists that Redis 6.2's DUMP showed after the same
// changes, made with LREM, LSET and LINSERT.
func TestBytesEqualRedis(t *testing.T) {
	heap, r := zmalloctest.Heap(t), rand.New(rand.NewPCG(9, 9))
	var checksum uint32
	for range 300 {
		z := New(heap, text("first"))
		for range 60 {
			value := randomText(r)
			if len(value) > 1000 { // Redis would start a second ziplist
				value = "7"
			}
			p := z.Find(z.Get(z.Seek(r.IntN(z.Len()))), 1)
			switch op := r.IntN(4); {
			case op == 0 && z.Len() > 1:
				z.Delete(p, 1)
			case op == 1:
				z.Replace(p, text(value))
			default:
				z.Insert(p, text(value))
			}
			checksum = crc32.Update(checksum, crc32.IEEETable, z.View)
		}
		z.Free()
	}
	if checksum != 0x3e2c9007 {
		t.Errorf("checksum %#x", checksum)
	}
}

func TestCascadeWidensButNeverNarrows(t *testing.T) {
	const n = 1000
	z := New(zmalloctest.Heap(t), slices.Repeat([]Entry{filler(250)}, n)...)
	defer func() { z.Free() }()
	size := len(z.View)
	if c := z.Insert(z.First(), filler(300)); c != (Cascade{z.Seek(1), n}) || len(z.View) != size+303+n*widening {
		t.Errorf("insertion: %+v, %d bytes", c, len(z.View))
	}
	if c := z.Delete(z.First(), 1); c != (Cascade{z.First(), 1}) || len(z.View) != size+(n-1)*widening {
		t.Errorf("deletion: %+v, %d bytes", c, len(z.View))
	}
}

func TestDeletionCascades(t *testing.T) {
	z := New(zmalloctest.Heap(t), filler(300), text("1"), filler(250), filler(250), text("2"), text("3"))
	if c := z.Delete(z.Seek(1), 1); c != (Cascade{z.Seek(1), 3}) {
		t.Errorf("got %+v", c)
	}
	z.Free()
}

func TestCountPastItsField(t *testing.T) {
	z := New(zmalloctest.Heap(t), listpack.Int(1))
	for range 16 {
		other := z.Clone()
		z.Merge(other.View)
		other.Free()
	}
	check(t, z.View, slices.Repeat([]string{"1"}, 1<<16))
	z.Delete(z.First(), 2)
	if z.storedCount() != 1<<16-2 {
		t.Errorf("the count field says %d", z.storedCount())
	}
	z.Free()
}

const sample = "\x15\x00\x00\x00\x10\x00\x00\x00\x03\x00\x00\x02hi\x04\xf8\x02\xc0\x2c\x01\xff"

func TestValidateRefusesDamage(t *testing.T) {
	check(t, View(sample), []string{"hi", "7", "300"})
	for name, damage := range map[string]struct {
		at   int
		with byte
	}{
		"size": {0, 20}, "tail": {4, 14}, "count": {8, 2}, "first prevlen": {10, 1}, "long string": {11, 0x3f},
		"huge string": {11, 0x80}, "prevlen": {14, 3}, "early end": {14, 0xff}, "encoding": {15, 0xc1},
		"wide prevlen": {16, 0xfe}, "long integer": {17, 0xe0}, "end": {20, 0},
	} {
		v := View(sample)
		v[damage.at] = damage.with
		if err := v.Validate(); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for n := range len(sample) {
		if _, err := Adopt(nil, []byte(sample[:n])); !errors.Is(err, ErrCorrupt) {
			t.Errorf("the first %d bytes: got %v", n, err)
		}
	}
}

func FuzzAdopt(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, foreign []byte) {
		z, err := Adopt(zmalloctest.Heap(t), foreign)
		if err != nil {
			return
		}
		model := []string{strings.Repeat("x", 300)}
		for _, e := range z.All() {
			model = append(model, e.String())
		}
		z.Explain(explain.Page{})
		z.Insert(headerSize, text(model[0]))
		check(t, z.View, model)
		z.Free()
	})
}
