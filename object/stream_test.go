package object

import (
	"testing"

	"goredis/dict"
	"goredis/internal/stream"
	"goredis/zmalloc/zmalloctest"
)

func TestStreamCensusFollowsCopiesAndSnapshots(t *testing.T) {
	env := NewEnv(&dict.Env{Heap: zmalloctest.Heap(t)})
	expect := func(streams, released int) {
		t.Helper()
		if got := env.StreamCensus(); got.Idempotent != streams || got.Released != released {
			t.Fatalf("census is %+v, want %d and %d", got, streams, released)
		}
	}
	env.Limits.StreamIdmpMaxsize = 5
	s := NewStream(env)
	g, _ := s.Log().CreateGroup([]byte("g"), stream.ID{}, 0)
	for i := range uint64(1000) {
		g.Release(stream.ID{Ms: i}, 0)
	}
	expect(1, 1000)

	clone := s.Clone()
	for cursor := clone.RelocateSome(0, 100); cursor != 0; {
		cursor = clone.RelocateSome(cursor, 100)
	}
	if err := clone.Validate(); err != nil {
		t.Fatal(err)
	}
	expect(2, 2000)

	view := s.Log().Freeze()
	s.DestroyGroup(g)
	s.Thaw(view)
	for env.Reclaim(100) {
	}
	expect(2, 1000)

	s.Free()
	clone.Free()
	expect(0, 0)
}
