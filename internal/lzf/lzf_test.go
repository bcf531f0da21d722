package lzf

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sample mixes noise, runs and repeats at every distance.
func sample(random *rand.Rand, size int) []byte {
	data := []byte{'x'}
	for len(data) < size {
		from, repeat := random.IntN(len(data)), random.IntN(2) == 0
		for i := range random.IntN(1 << random.IntN(10)) {
			if repeat {
				data = append(data, data[from+i])
			} else {
				data = append(data, byte(random.Uint32()))
			}
		}
	}
	return data[:size]
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var compressor Compressor
	for range 1000 {
		data := sample(random, random.IntN(1<<random.IntN(18)))
		packed, ok := compressor.Append(nil, data, 2*len(data))
		if !ok {
			t.Fatalf("%d bytes did not fit in twice their size", len(data))
		}
		got, err := AppendDecompressed([]byte("kept"), packed, len(data))
		if err != nil || !bytes.Equal(got, append([]byte("kept"), data...)) {
			t.Fatalf("%d bytes came back changed: %v", len(data), err)
		}
	}
}

func TestLimit(t *testing.T) {
	var compressor Compressor
	if got, ok := compressor.Append([]byte("kept"), []byte("abcdefghijklmnop"), 16); ok || string(got) != "kept" {
		t.Errorf("incompressible input gave %q, %v", got, ok)
	}
	if got, _ := compressor.Append(nil, make([]byte, 10000), 10000); len(got) > 130 {
		t.Errorf("10000 zeros took %d bytes", len(got))
	}
}

func TestCorruptBlocks(t *testing.T) {
	for name, test := range map[string]struct {
		block string
		size  int
	}{
		"literals cut off":      {"\x05ab", 6},
		"copy before the start": {"\x00a\x20\x01", 4},
		"copy cut off":          {"\x00a\xe0\x01", 11},
		"longer than stated":    {"\x00a\x20\x00", 3},
		"shorter than stated":   {"\x00a\x20\x00", 5},
		"impossible size":       {"\x00a", 1 << 50},
	} {
		if _, err := AppendDecompressed(nil, []byte(test.block), test.size); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestPositionsWrapAround(t *testing.T) {
	data := bytes.Repeat([]byte("abcdefg"), 9)
	want, _ := new(Compressor).Append(nil, data, len(data))
	for before := range uint64(3 * len(data)) {
		var compressor Compressor
		compressor.Append(nil, data[3:], len(data))
		compressor.start = math.MaxUint32 - maxDistance - before
		for range 3 {
			if got, _ := compressor.Append(nil, data, len(data)); !bytes.Equal(got, want) {
				t.Fatalf("%d before the end: got %q, want %q", before, got, want)
			}
		}
	}
}

// expandPlainly decompresses a byte at a time, as the package comment describes.
func expandPlainly(block []byte) (out []byte, ok bool) {
	for len(block) > 0 {
		control := int(block[0])
		length, size := control>>5+2, 2
		switch {
		case control < maxLiterals:
			size = control + 2
		case control>>5 == longCopy:
			size = 3
		}
		if size > len(block) {
			return nil, false
		}
		if control < maxLiterals {
			out = append(out, block[1:size]...)
		} else if distance := control&0x1f<<8 + int(block[size-1]) + 1; distance > len(out) {
			return nil, false
		} else {
			for range length + (size-2)*int(block[1]) {
				out = append(out, out[len(out)-distance])
			}
		}
		block = block[size:]
	}
	return out, true
}

func checkDecompression(t *testing.T, block []byte, size int) {
	want, ok := expandPlainly(block)
	for _, size := range []int{size, len(want)} {
		got, err := AppendDecompressed(nil, block, size)
		if (err == nil) != (ok && size == len(want)) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("%q as %d bytes: got %q, %v; want %q, %v", block, size, got, err, want, ok)
		}
	}
}

func TestDamagedBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var compressor Compressor
	all := corpus()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, data := range all[name] {
			block, _ := compressor.Append(nil, data, len(data))
			block[random.IntN(len(block))] ^= 1 << random.IntN(8)
			checkDecompression(t, block, len(data)-random.IntN(40))
		}
	}
}

func FuzzDecompress(f *testing.F) {
	f.Add([]byte("\x01aa\xe0\x11\x00\x01aa"), 30)
	f.Add([]byte("\x07abcdefgh"+strings.Repeat("\x00x\x60\x06", 9)), 62)
	f.Fuzz(func(t *testing.T, block []byte, size int) {
		checkDecompression(t, block, size)
		packed, _ := new(Compressor).Append(nil, block, 2*len(block))
		if got, _ := expandPlainly(packed); !bytes.Equal(got, block) {
			t.Fatalf("%q came back as %q", block, got)
		}
	})
}
