package lzf

import (
	"bytes"
	"math/rand/v2"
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

func FuzzDecompress(f *testing.F) {
	f.Add([]byte("\x01aa\xe0\x11\x00\x01aa"), 30)
	f.Fuzz(func(t *testing.T, block []byte, size int) {
		if got, err := AppendDecompressed(nil, block, size); err == nil && len(got) != size {
			t.Fatalf("got %d bytes, want %d", len(got), size)
		}
	})
}
