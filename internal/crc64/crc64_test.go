package crc64

import (
	"math/rand/v2"
	"testing"
)

func TestCheckValue(t *testing.T) {
	if got := Update(0, []byte("123456789")); got != 0xe9c6d914c4b8d9ca {
		t.Errorf("got %#x", got)
	}
}

func TestKernelMatchesPortableTwin(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	data := make([]byte, 3000)
	_, _ = source.Read(data)
	for start := range data {
		crc := source.Uint64()
		if got, want := Update(crc, data[start:]), updatePortable(crc, data[start:]); got != want {
			t.Fatalf("%d bytes: got %#x, want %#x", len(data)-start, got, want)
		}
	}
}

func TestReplacePrefix(t *testing.T) {
	rest := string(make([]byte, 1000)) + "end"
	before, after := []byte("REDIS0014"+rest), []byte("REDIS0011"+rest)
	if got := ReplacePrefix(Update(0, before), int64(len(before)), before[:9], after[:9]); got != Update(0, after) {
		t.Errorf("got %#x, want %#x", got, Update(0, after))
	}
}

func BenchmarkUpdate(b *testing.B) {
	data := make([]byte, 256<<10)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Update(0, data)
	}
}
