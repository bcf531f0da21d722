package lzf

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// corpus returns strings like those of a dump: small listpacks, and records.
func corpus() map[string][][]byte {
	random := rand.New(rand.NewPCG(3, 4))
	text := func(b []byte, format string, n int) []byte {
		s := fmt.Sprintf(format, n)
		return append(append(append(b, 0x80|byte(len(s))), s...), byte(len(s)+1))
	}
	items := map[string]func(b []byte, key, i int) []byte{
		"list": func(b []byte, _, i int) []byte { return text(b, "v%011d", i) },
		"set":  func(b []byte, _, i int) []byte { return text(b, "m%07d", 2*i+random.IntN(2)) },
		"hash": func(b []byte, key, i int) []byte {
			if b = text(b, "m%07d", i); i%2 == 0 {
				return append(b, 0xf1, byte(key), byte(key>>8), 3)
			}
			return text(b, "v%011d", key)
		},
		"sorted set": func(b []byte, _, i int) []byte {
			return append(text(b, "m%07d", random.IntN(20)), 0xf2, byte(random.Uint32()), byte(random.Uint32()), byte(i*3/4), 4)
		},
		"json": func(b []byte, _, _ int) []byte {
			return fmt.Appendf(b, `{"id":%d,"name":"user%s","active":%t},`, random.IntN(1e6), strconv.FormatInt(random.Int64N(1e9), 36), random.IntN(2) == 0)
		},
	}
	all := map[string][][]byte{}
	for _, name := range slices.Sorted(maps.Keys(items)) {
		for key := range 2000 {
			b := make([]byte, 6)
			for i := range 20 {
				b = items[name](b, 1000+key, i)
			}
			all[name] = append(all[name], append(b, 0xff))
		}
	}
	return all
}

func TestCorpusShrinks(t *testing.T) {
	all := corpus()
	for name, percent := range map[string]int{"hash": 34, "json": 47, "list": 39, "set": 52, "sorted set": 66} {
		var compressor Compressor
		var size, packedSize int
		for _, s := range all[name][:200] {
			block, _ := compressor.Append(nil, s, len(s))
			if got, err := AppendDecompressed(nil, block, len(s)); err != nil || !slices.Equal(got, s) {
				t.Fatalf("a %s came back changed: %v", name, err)
			}
			size, packedSize = size+len(s), packedSize+len(block)
		}
		if 100*packedSize > percent*size {
			t.Errorf("%s: %d bytes took %d, which is over %d%%", name, size, packedSize, percent)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	all := corpus()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		var compressor Compressor
		var packed [][]byte
		var size, packedSize int
		for _, s := range all[name] {
			block, _ := compressor.Append(nil, s, 2*len(s))
			packed, size, packedSize = append(packed, block), size+len(s), packedSize+len(block)
		}
		var out []byte
		b.Run("compress "+name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, s := range all[name] {
					out, _ = compressor.Append(out[:0], s, len(s))
				}
			}
			b.ReportMetric(100*float64(packedSize)/float64(size), "%size")
		})
		b.Run("decompress "+name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for i, block := range packed {
					out, _ = AppendDecompressed(out[:0], block, len(all[name][i]))
				}
			}
		})
	}
}
