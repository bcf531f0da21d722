package stream

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"goredis/listpack"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func words(text string) [][]byte { return bytes.Fields([]byte(text)) }

func newStream(t *testing.T) Stream {
	s := New(zmalloctest.Heap(t), nil)
	t.Cleanup(s.Free)
	return s
}

func TestBytesOfThePackageComment(t *testing.T) {
	s := newStream(t)
	s.Append(ID{5, 0}, words("a b"), Limits{})
	s.Append(ID{7, 1}, words("a 9"), Limits{})
	const want = "27 00 00 00 0f 00 02 01 00 01 01 01 81 61 02 00 01 02 01 00 01 00 01 81 62 02 04 01 02 01 02 01 01 01 09 01 04 01 ff"
	if got := fmt.Sprintf("% x", nodeAt(s.h.head).listpack()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNextIDNeverGoesBack(t *testing.T) {
	for _, c := range []struct {
		last, want ID
		ok         bool
	}{
		{ID{99, 5}, ID{100, 0}, true},
		{ID{100, 5}, ID{100, 6}, true},
		{ID{900, 5}, ID{900, 6}, true},
		{ID{900, math.MaxUint64}, ID{901, 0}, true},
		{MaxID(), ID{}, false},
	} {
		if got, ok := c.last.NextAt(100); got != c.want || ok != c.ok {
			t.Errorf("after %v: %v, %v", c.last, got, ok)
		}
	}
}

func TestPendingEntryIsSmall(t *testing.T) {
	if zmalloc.Checked {
		t.Skip("red zones change the sizes")
	}
	const count = 20000
	s := newStream(t)
	g, _ := s.CreateGroup([]byte("g"), ID{}, 0)
	for i := range count {
		c, _ := g.SeeConsumer([]byte{byte(i % 4)}, 1)
		g.Deliver(ID{uint64(i), 1}, c, int64(i/10), 1)
	}
	if each := s.heap.Used() / count; each > 70 {
		t.Errorf("%d bytes for each pending entry", each)
	}
}

func TestFreezingCostsWhatChanges(t *testing.T) {
	s := newStream(t)
	g, _ := s.CreateGroup([]byte("g"), ID{}, 0)
	c, _ := g.SeeConsumer([]byte("c"), 1)
	for i := range uint64(20000) {
		s.Append(ID{i, 1}, words("a b"), Limits{4096, 100})
		g.Deliver(ID{i, 1}, c, 1, 1)
	}
	before := s.heap.Used()
	view := s.Freeze()
	s.Delete(ID{5000, 1}, DeleteRefs)
	if grown := s.heap.Used() - before; grown > 4096 {
		t.Errorf("one deletion kept %d bytes", grown)
	}
	view.Thaw().Free()
}

func nodeOf(elements ...any) []byte {
	b := builder{buf: make([]byte, 256), size: listpack.HeaderSize}
	for _, e := range elements {
		b.putText(fmt.Append(nil, e))
	}
	return listpack.Frame(b.buf[:b.size+1], b.elements)
}

func TestRestoreNodeRefusesMalformedNodes(t *testing.T) {
	s := newStream(t)
	if err := s.RestoreNode(ID{5, 0}, nodeOf(1, 0, 1, "a", 0, 2, 3, 0, "b", 4)); err != nil {
		t.Fatal(err)
	}
	if err := s.RestoreNode(ID{8, 0}, nodeOf(1, 0, 1, "a", 0, 2, 1, 0, "b", 4)); !errors.Is(err, ErrCorrupt) {
		t.Errorf("overlapping nodes: %v", err)
	}
	for name, foreign := range map[string][]byte{
		"empty":             nodeOf(),
		"not a listpack":    []byte("stream"),
		"live count":        nodeOf(2, 0, 1, "a", 0, 2, 0, 0, "b", 4),
		"deleted count":     nodeOf(1, 0, 1, "a", 0, 3, 0, 0, "b", 4),
		"negative fields":   nodeOf(1, 0, -1, 0, 2, 0, 0, 2),
		"huge field count":  nodeOf(1, 0, 1, "a", 0, 0, 0, 0, math.MaxInt64, "a", "b", 6),
		"no terminator":     nodeOf(1, 0, 1, "a", 1, 2, 0, 0, "b", 4),
		"unknown flag":      nodeOf(1, 0, 1, "a", 0, 6, 0, 0, "b", 4),
		"text for an ID":    nodeOf(1, 0, 1, "a", 0, 2, "x", 0, "b", 4),
		"wrong length":      nodeOf(1, 0, 1, "a", 0, 2, 0, 0, "b", 5),
		"cut short":         nodeOf(1, 0, 1, "a", 0, 2, 0, 0, "b"),
		"below the master":  nodeOf(1, 0, 1, "a", 0, 2, -1, 0, "b", 4),
		"IDs out of order":  nodeOf(2, 0, 1, "a", 0, 2, 1, 0, "b", 4, 2, 1, 0, "b", 4),
		"trailing elements": nodeOf(1, 0, 1, "a", 0, 2, 0, 0, "b", 4, 2),
	} {
		if err := s.RestoreNode(ID{20, 0}, foreign); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// Whatever RestoreNode accepts must be safe to read, extend and delete.
func FuzzRestoreNode(f *testing.F) {
	f.Add(nodeOf(2, 1, 1, "a", 0, 2, 0, 0, "b", 4, 3, 0, 1, "c", 4, 0, 1, -1, 1, "x", "y", 6))
	heap := zmalloctest.Heap(f)
	f.Fuzz(func(t *testing.T, foreign []byte) {
		s := New(heap, nil)
		defer s.Free()
		if s.RestoreNode(ID{5, 5}, foreign) != nil {
			return
		}
		if id, ok := s.History().LastID.Next(); ok {
			s.Append(id, words("a b"), Limits{})
		}
		for e := range s.Backward() {
			entryText(e)
		}
		for s.Len() > 0 {
			if err := s.Validate(); err != nil {
				t.Fatal(err)
			}
			if outcome, _ := s.Delete(s.TopID(), KeepRefs); outcome != Deleted {
				t.Fatalf("the top entry is %d", outcome)
			}
		}
	})
}

func TestIDText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	check := func(n uint64) {
		if got, want := (ID{n, n - 1}).String(), fmt.Sprintf("%d-%d", n, n-1); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for n := range uint64(10000) {
		check(n * 10001)
		check(r.Uint64() >> r.IntN(64))
	}
	for n := uint64(1); n < 1e19; n *= 10 {
		check(10 * n)
	}
}

func TestAppendBulks(t *testing.T) {
	s := newStream(t)
	long := strings.Repeat("x", 70)
	var want, got []byte
	for i, text := range []string{"a 1 7 b", "a two 7 " + long, "a -300 7 0123456789x", "other " + long, "a x 7 y"} {
		s.Append(ID{uint64(i), 1}, words(text), Limits{})
		for _, word := range words(text) {
			want = fmt.Appendf(want, "$%d\r\n%s\r\n", len(word), word)
		}
	}
	for _, room := range []int{0, 1000} {
		got = make([]byte, 0, room)
		for e := range s.All() {
			got = e.AppendBulks(got)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}
