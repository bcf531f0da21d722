package streams

import (
	"bytes"
	"testing"

	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/zmalloc/zmalloctest"
)

func BenchmarkRangeOf30(b *testing.B) {
	const epoch, length = 1_700_000_000_000, 1000
	s := stream.New(zmalloctest.Heap(b), nil)
	defer s.Free()
	for i := range uint64(length) {
		s.Append(stream.ID{Ms: epoch + i}, bytes.Fields([]byte("kind click data abcdefghij")), stream.Limits{NodeMaxEntries: 100})
	}
	var w resp.Writer
	for i := uint64(0); b.Loop(); i += 37 {
		entries := s.Range(stream.ID{Ms: epoch + i%(length-30)}, stream.MaxID())
		replyEntries(&w, &entries, 30)
		w.Drop()
	}
}
