package listpack_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/listpack"
	"goredis/zmalloc/zmalloctest"
)

func text(s string) listpack.Entry { return listpack.Text([]byte(s)) }

func unhex(s string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(s, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

// The expected bytes are from DUMP on Redis 8.8.
func TestEncodingsMatchRedis(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, c := range []struct{ value, starts, ends string }{
		{"0", "00", "01"},
		{"127", "7f", "01"},
		{"128", "c080", "02"},
		{"-1", "dfff", "02"},
		{"4095", "cfff", "02"},
		{"-4096", "d000", "02"},
		{"4096", "f10010", "03"},
		{"-4097", "f1ffef", "03"},
		{"32767", "f1ff7f", "03"},
		{"-32768", "f10080", "03"},
		{"32768", "f2008000", "04"},
		{"8388607", "f2ffff7f", "04"},
		{"-8388608", "f2000080", "04"},
		{"8388608", "f300008000", "05"},
		{"2147483647", "f3ffffff7f", "05"},
		{"-2147483648", "f300000080", "05"},
		{"2147483648", "f40000008000000000", "09"},
		{"-9223372036854775808", "f40000000000000080", "09"},
		{"9223372036854775808", "9339323233333732303336383534373735383038", "14"},
		{"", "80", "01"},
		{"-0", "822d30", "03"},
		{"007", "83303037", "04"},
		{"+1", "822b31", "03"},
		{x(63), "bf78", "7840"},
		{x(64), "e04078", "7842"},
		{x(125), "e07d78", "787f"},
		{x(126), "e07e78", "780180"},
		{x(4095), "efff78", "782081"},
		{x(4096), "f00010000078", "782085"},
		{x(16378), "f0fa3f000078", "787fff"},
		{x(16379), "f0fb3f000078", "78018080"},
		{x(2097146), "f0faff1f0078", "787fffff"},
		{x(2097147), "f0fbff1f0078", "7801808080"},
	} {
		lp := listpack.New(zmalloctest.Heap(t), text(c.value))
		entry := lp.Bytes()[listpack.HeaderSize:lp.End()]
		if !bytes.HasPrefix(entry, unhex(c.starts)) || !bytes.HasSuffix(entry, unhex(c.ends)) {
			t.Errorf("%.30q (%d bytes) is encoded as %.12x", c.value, len(c.value), entry)
		}
		if got := lp.Get(lp.Last()).String(); got != c.value {
			t.Errorf("%.30q reads back as %.30q", c.value, got)
		}
		lp.Free()
	}
}

// randomText favours repeats and the edges between encodings.
func randomText(rng *rand.Rand) string {
	switch rng.IntN(10) {
	case 0, 1:
		return strconv.FormatInt((int64(1)<<rng.IntN(64))*int64(1-2*rng.IntN(2))-rng.Int64N(2), 10)
	case 2:
		return strconv.Itoa(rng.IntN(5))
	case 3:
		return strings.Repeat("x", []int{0, 63, 64, 125, 126, 4095, 4096}[rng.IntN(7)])
	case 4:
		return strconv.Itoa(rng.IntN(3)) + strings.Repeat("y", rng.IntN(70))
	default:
		return strings.Repeat("f", rng.IntN(12)) + ":" + strconv.Itoa(rng.IntN(3))
	}
}

func randomRun(rng *rand.Rand) (texts []string, entries []listpack.Entry) {
	for range rng.IntN(6) {
		s := randomText(rng)
		texts, entries = append(texts, s), append(entries, text(s))
	}
	return texts, entries
}

func TestAgainstSlice(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		lp := listpack.New(zmalloctest.Heap(t))
		var model []string
		for range 300 {
			model = change(rng, &lp, model)
			checkWalks(t, lp.View, model)
			checkFind(t, rng, lp.View, model)
			checkBulks(t, rng, lp.View, model)
		}
		lp.Free()
	}
}

func change(rng *rand.Rand, lp *listpack.Listpack, model []string) []string {
	texts, entries := randomRun(rng)
	if len(model) == 0 {
		lp.Append(entries...)
		return texts
	}
	i, n := rng.IntN(len(model)), rng.IntN(4)
	p, end := lp.Seek(i), min(i+n, len(model))
	switch rng.IntN(7) {
	case 0:
		lp.Insert(p, entries...)
		return slices.Insert(model, i, texts...)
	case 1:
		model[i] = randomText(rng)
		lp.Replace(p, text(model[i]))
	case 2:
		lp.Delete(p, n)
		return slices.Delete(model, i, end)
	case 3:
		lp.Splice(p, n, entries...)
		return slices.Replace(model, i, end, texts...)
	case 4:
		victim := model[i]
		lp.DeleteFunc(1, func(p listpack.Pos) bool { return lp.Get(p).Equal(text(victim)) })
		return slices.DeleteFunc(model, func(s string) bool { return s == victim })
	case 5:
		right := lp.Split(p)
		right.Merge(lp.View)
		lp.Free()
		*lp = right
		return slices.Concat(model[i:], model[:i])
	default:
		var args [][]byte
		for _, s := range texts {
			args = append(args, []byte(s))
		}
		lp.AppendTexts(args...)
		lp.Relocate()
		return append(model, texts...)
	}
	return model
}

func checkWalks(t *testing.T, v listpack.View, model []string) {
	t.Helper()
	if err := v.Validate(); err != nil {
		t.Fatal(err)
	}
	var forward, backward []string
	for p, e := range v.All() {
		if i := len(forward); v.Seek(i) != p || v.Seek(i-len(model)) != p || v.Next(p) != v.Seek(i+1) {
			t.Fatalf("Seek or Next misses entry %d", i)
		}
		forward = append(forward, e.String())
	}
	for _, e := range v.Backward() {
		backward = append(backward, e.String())
	}
	slices.Reverse(backward)
	if !slices.Equal(forward, model) || !slices.Equal(backward, model) || v.Len() != len(model) {
		t.Fatalf("Len %d, forward %.20q, backward %.20q; want %.20q", v.Len(), forward, backward, model)
	}
	if v.Seek(len(model)) != listpack.None || v.Seek(-len(model)-1) != listpack.None {
		t.Fatal("Seek found an entry out of range")
	}
}

func checkFind(t *testing.T, rng *rand.Rand, v listpack.View, model []string) {
	t.Helper()
	for _, needle := range append([]string{randomText(rng)}, model...) {
		skip, want := rng.IntN(3), listpack.None
		for i := 0; i < len(model) && want == listpack.None; i += skip + 1 {
			if model[i] == needle {
				want = v.Seek(i)
			}
		}
		if got := v.Find([]byte(needle), skip); got != want {
			t.Fatalf("Find(%.20q, %d) = %d, want %d", needle, skip, got, want)
		}
	}
}

func checkBulks(t *testing.T, rng *rand.Rand, v listpack.View, model []string) {
	t.Helper()
	start, skip := rng.IntN(len(model)+1), rng.IntN(4)/3
	for step, appendRun := range map[int]func([]byte, listpack.Pos, int, int) []byte{
		1 + skip: v.AppendBulks, -1 - skip: v.AppendBulksBackward,
	} {
		want, count := []byte("*"), 0
		for i := start; i >= 0 && i < len(model); i += step {
			want = fmt.Appendf(want, "$%d\r\n%s\r\n", len(model[i]), model[i])
			count++
		}
		dst := append(make([]byte, 0, 1+start*9), '*')
		if got := appendRun(dst, v.Seek(start), count, skip); !bytes.Equal(got, want) {
			t.Fatalf("step %d from %d gave %q, want %q", step, start, got, want)
		}
	}
}

func TestIntegerBulks(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	dst := make([]byte, 0, 100)
	for power := int64(1); power < 1e18; power *= 10 {
		for i := range int64(3000) {
			for _, n := range []int64{power - 1, power * (i % 10), rng.Int64N(power), -i} {
				digits := strconv.FormatInt(n, 10)
				if got := listpack.Int(n).AppendBulk(dst); string(got) != "$"+strconv.Itoa(len(digits))+"\r\n"+digits+"\r\n" {
					t.Fatalf("%d gave %q", n, got)
				}
			}
		}
	}
}

func TestCountSaturates(t *testing.T) {
	lp := listpack.New(zmalloctest.Heap(t))
	for i := range int64(70_000) {
		lp.Append(listpack.Int(i))
	}
	if got := lp.Bytes()[4:6]; lp.Len() != 70_000 || !bytes.Equal(got, unhex("ffff")) {
		t.Errorf("Len = %d, count field %x", lp.Len(), got)
	}
	if got := lp.Get(lp.Seek(-2)).Int(); got != 69_998 || lp.Seek(70_000) != listpack.None {
		t.Errorf("Seek(-2) found %d, or Seek passed the end", got)
	}
	lp.Delete(lp.First(), 70_000-258)
	if got := lp.Bytes()[4:6]; !bytes.Equal(got, unhex("0201")) {
		t.Errorf("count field %x after shrinking to 258", got)
	}
	lp.Free()
}

func TestRandomPicksAreUniform(t *testing.T) {
	lp := listpack.New(zmalloctest.Heap(t))
	for i := range int64(10) {
		lp.Append(listpack.Int(i), text("value"))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	hits := map[listpack.Pos]int{}
	for range 5000 {
		sample := lp.AppendSample(nil, rng, 2, 3)
		if len(slices.Compact(sample)) != 3 {
			t.Fatalf("sample %v is not three distinct pairs", sample)
		}
		for _, p := range append(sample, lp.Random(rng, 2)) {
			hits[p]++
		}
	}
	all := lp.AppendPositions(nil, 2)
	for _, p := range all {
		if hits[p] < 1850 || hits[p] > 2150 {
			t.Errorf("pair %s was picked %d times, want about 2000", lp.Get(p), hits[p])
		}
	}
	if got := lp.AppendSample(nil, rng, 2, 99); len(all) != 10 || !slices.Equal(got, all) {
		t.Errorf("an oversized sample is %v, want %v", got, all)
	}
	lp.Free()
}

func TestValidateRejects(t *testing.T) {
	for name, data := range map[string]string{
		"too short":         "06000000 0000",
		"wrong size":        "08000000 0000 ff",
		"no end byte":       "07000000 0000 00",
		"early end byte":    "08000000 0000 ff ff",
		"wrong count":       "09000000 0200 0101 ff",
		"wrong backlen":     "09000000 0100 0102 ff",
		"unused tag":        "09000000 0100 f501 ff",
		"cut integer":       "09000000 0100 f401 ff",
		"cut string":        "0a000000 0100 856162 ff",
		"cut 12-bit length": "08000000 0100 e0 ff",
		"cut 32-bit length": "09000000 0100 f000 ff",
		"huge string":       "0d000000 0100 f0ffffffff05 ff",
	} {
		if _, err := listpack.Adopt(zmalloctest.Heap(t), unhex(data)); !errors.Is(err, listpack.ErrCorrupt) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAdoptReencodes(t *testing.T) {
	// "12" as text, 5 as a 16-bit integer, and "a" with a 12-bit length.
	lp, err := listpack.Adopt(zmalloctest.Heap(t), unhex("13000000 0300 82313203 f1050003 e0016103 ff"))
	if err != nil {
		t.Fatal(err)
	}
	if want := unhex("0e000000 0300 0c01 0501 816102 ff"); !bytes.Equal(lp.Bytes(), want) {
		t.Errorf("got %x, want %x", lp.Bytes(), want)
	}
	lp.Free()
}

func FuzzAdopt(f *testing.F) {
	f.Add(unhex("0d000000 0200 82686903 0701 ff"))
	f.Add(unhex("13000000 0300 82313203 f1050003 e0016103 ff"))
	f.Add(unhex("0e000000 ffff f0010000006106 ff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		lp, err := listpack.Adopt(zmalloctest.Heap(t), data)
		if err != nil {
			return
		}
		defer lp.Free()
		var model []string
		for _, e := range listpack.View(data).All() {
			model = append(model, e.String())
		}
		rng := rand.New(rand.NewPCG(1, 1))
		checkWalks(t, lp.View, model)
		checkFind(t, rng, lp.View, model)
		checkBulks(t, rng, lp.View, model)
	})
}

func benchmarkPairs(b *testing.B) (listpack.Listpack, [][]byte) {
	lp := listpack.New(zmalloctest.Heap(b))
	var fields [][]byte
	for i := range 64 {
		fields = append(fields, fmt.Appendf(nil, "field:%04d", i))
		lp.AppendTexts(fields[i], fmt.Appendf(nil, "some value %d", i*i))
	}
	b.Cleanup(lp.Free)
	return lp, fields
}

func BenchmarkFindIn64Pairs(b *testing.B) {
	lp, fields := benchmarkPairs(b)
	for i := 0; b.Loop(); i++ {
		lp.Find(fields[i%64], 1)
	}
}

func BenchmarkAppend128Bulks(b *testing.B) {
	lp, _ := benchmarkPairs(b)
	var reply []byte
	for b.Loop() {
		reply = lp.AppendBulks(reply[:0], lp.First(), 128, 0)
	}
}
