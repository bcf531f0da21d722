package rdb

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"testing"

	"goredis/internal/stream"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

// redisStream is the value in Redis 8.8's DUMP of a stream with six entries,
// three consumers, two released entries and two producers.
const redisStream = "" +
	"011000000000000000010000000000000001407e7e0000002c00060101010101816102000102010001000181620204010001000101010201" +
	"816102c12c02816302816402080102010101dfff02816202040102010201dfff02816202040103010301dfff0281620204010201f42472b5" +
	"d6a201000009dfff0281620204010201f42472b5d6a20100000900018162020401ff0681000001a2d6b57225010101040007020167030081" +
	"ffffffffffffffff040000000000000001000000000000000100000000000000000100000000000000010000000000000002000000000000" +
	"000001000000000000000200000000000000002472b5d6a201000001000000000000000300000000000000002472b5d6a201000001030163" +
	"2472b5d6a20100002472b5d6a2010000010000000000000002000000000000000001642472b5d6a20100002472b5d6a20100000100000000" +
	"0000000300000000000000000469646c652472b5d6a2010000ffffffffffffffff0002000000000000000100000000000000020000000000" +
	"0000010000000000000001046c617465040081ffffffffffffffff00000040644064020270310102693181000001a2d6b572250002703201" +
	"10d6d908589f096a8947096f2ddd9dc09c81000001a2d6b57225010201"

func loadStream(heap *zmalloc.Heap, typ Type, value []byte) (stream.Stream, error) {
	s, d := stream.New(heap, nil), NewBytesDecoder(value, VersionNewest)
	readStream(d, typ, s)
	return s, d.Err()
}

func streamBytes(s stream.Stream) []byte {
	var e Encoder
	writeStream(&e, s.View())
	return e.Buf
}

func redisStreamBytes(tb testing.TB) []byte {
	value, err := hex.DecodeString(redisStream)
	if err != nil {
		tb.Fatal(err)
	}
	return value
}

func TestStreamIsRewrittenAsRedisWroteIt(t *testing.T) {
	value := redisStreamBytes(t)
	s, err := loadStream(zmalloctest.Heap(t), TypeStream5, value)
	defer s.Free()
	if err != nil {
		t.Fatal(err)
	}
	if got := streamBytes(s); !bytes.Equal(got, value) {
		t.Errorf("got  %x\nwant %x", got, value)
	}
}

func TestStreamTakesTheOldestTypeThatHoldsIt(t *testing.T) {
	heap := zmalloctest.Heap(t)
	s := stream.New(heap, nil)
	defer s.Free()
	id := stream.ID{Ms: 1}
	s.Append(id, [][]byte{{'a'}, {'b'}}, stream.Limits{})
	g, _ := s.CreateGroup([]byte("g"), id, stream.UnknownEntriesRead)
	expect := func(want Type) {
		t.Helper()
		value := streamBytes(s)
		loaded, err := loadStream(heap, want, value)
		defer loaded.Free()
		if got := streamType(s.View()); got != want || err != nil || !bytes.Equal(streamBytes(loaded), value) {
			t.Errorf("type %d, want %d; reading it back: %v", got, want, err)
		}
	}
	expect(TypeStream3)
	s.AddReceipt([]byte("p"), []byte("i"), id)
	expect(TypeStream4)
	g.Release(id, 1)
	expect(TypeStream5)
	g.Ack(id)
	expect(TypeStream4)
}

func TestOldStreamTypesGainTheirCounters(t *testing.T) {
	const (
		node    = "01" + "10" + "00000000000000050000000000000000" + "1d" + "1d0000000a0001010001010181610200010201000100018162020401ff"
		id      = "00000000000000050000000000000000"
		pending = "01" + id + "0900000000000000" + "02" + "01" + "0163" + "0700000000000000" + "01" + id
	)
	for typ, text := range map[Type]string{
		TypeStream1: node + "01" + "0500" + "01" + "0167" + "0500" + pending,
		TypeStream2: node + "01" + "0500" + "0500" + "0000" + "01" + "01" + "0167" + "0500" + "01" + pending,
	} {
		value, _ := hex.DecodeString(text)
		s, err := loadStream(zmalloctest.Heap(t), typ, value)
		if err != nil {
			t.Fatal(err)
		}
		g, _ := s.Group([]byte("g"))
		c, _ := g.Consumer([]byte("c"))
		const want = "5-0 {5-0 0-0 1} {5-0 1 1 0 1} {7 7 1}"
		if got := fmt.Sprint(s.FirstID(), s.History(), g.State(), c.State()); got != want {
			t.Errorf("type %d: %s, want %s", typ, got, want)
		}
		s.Free()
	}
}

// checkForeignStream reports whether value was accepted, in which case it must be sound.
func checkForeignStream(t *testing.T, heap *zmalloc.Heap, value []byte) bool {
	s, err := loadStream(heap, TypeStream5, value)
	defer s.Free()
	if err != nil {
		return false
	}
	if err := s.Validate(); err != nil {
		t.Fatalf("%x was accepted: %v", value, err)
	}
	return true
}

func TestDamagedStreamsAreRefusedOrSound(t *testing.T) {
	heap, value := zmalloctest.Heap(t), redisStreamBytes(t)
	for i := range value {
		if checkForeignStream(t, heap, value[:i]) {
			t.Errorf("the first %d bytes were accepted", i)
		}
		for _, flip := range []byte{1, 2, 3, 0x40, 0x80, 0xff} {
			damaged := bytes.Clone(value)
			damaged[i] ^= flip
			checkForeignStream(t, heap, damaged)
		}
	}
}

func FuzzReadStream(f *testing.F) {
	f.Add(redisStreamBytes(f))
	heap := zmalloctest.Heap(f)
	f.Fuzz(func(t *testing.T, value []byte) { checkForeignStream(t, heap, value) })
}

func TestSlicedStreamIsTheStreamAsFrozen(t *testing.T) {
	for _, slices := range []int{0, 1, 3, 8, 1000} {
		want := redisStreamBytes(t)
		s, _ := loadStream(zmalloctest.Heap(t), TypeStream5, want)
		view := s.Freeze()
		w, got, done := newSlicedStream(view), []byte{}, false
		for i := 0; i < slices && !done; i++ {
			var e Encoder
			done = w.WriteSome(&e, 1)
			got = append(got, e.Buf...)
			s.Delete(s.FirstID(), stream.DeleteRefs)
			s.SetWindow(stream.Window{Seconds: 1 + i, Size: 1})
		}
		w.Close()
		view.Thaw().Free()
		s.Free()
		if done != (slices == 1000) || !bytes.HasPrefix(want, got) || done && len(got) != len(want) {
			t.Errorf("after %d slices, done is %v:\ngot  %x\nwant %x", slices, done, got, want)
		}
	}
}
