package quicklist

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func TestNodeFillsACacheLine(t *testing.T) {
	if got := zmalloc.SizeOf[node](); got != nodeSize {
		t.Errorf("a node takes %d bytes", got)
	}
}

// trial applies the same random changes to a quicklist and to a slice.
type trial struct {
	*testing.T
	rng   *rand.Rand
	q     Quicklist
	model []string
}

func eachTrial(t *testing.T, run func(*trial)) {
	for _, fill := range []Fill{0, 3, 60, -1, -5} {
		for _, options := range []Options{{fill, 0, 0}, {fill, 1, 0}, {fill, 3, 100}} {
			t.Run(fmt.Sprint(options), func(t *testing.T) {
				tr := &trial{T: t, rng: rand.New(rand.NewPCG(uint64(fill), 7)), q: New(zmalloctest.Heap(t), options)}
				run(tr)
				for !tr.q.FreeSome(3) {
				}
			})
		}
	}
}

func (tr *trial) text() string {
	switch n := tr.rng.IntN(100); {
	case n == 0:
		return strings.Repeat("L", 4000+tr.rng.IntN(2)*5000)
	case n < 5:
		return strings.Repeat("m", 150)
	case n < 30:
		return strconv.Itoa(tr.rng.IntN(20) << 10)
	default:
		return strings.Repeat("element ", n%4) + string(rune('a'+n%7))
	}
}

func (tr *trial) change() {
	q, text, count := tr.q, tr.text(), len(tr.model)
	index, backward := tr.rng.IntN(max(count, 1)), tr.rng.IntN(2) == 0
	switch op := tr.rng.IntN(10); {
	case op < 2 || count == 0:
		for range tr.rng.IntN(30) {
			if text = tr.text(); backward {
				q.PushBack([]byte(text))
				tr.model = append(tr.model, text)
			} else {
				q.PushFront([]byte(text))
				tr.model = slices.Insert(tr.model, 0, text)
			}
		}
	case op < 5:
		q.Insert(index, backward, []byte(text))
		if backward {
			index++
		}
		tr.model = slices.Insert(tr.model, index, text)
	case op < 7:
		q.Replace(index, []byte(text))
		tr.model[index] = text
	case op < 8:
		limit := tr.rng.IntN(6)
		matches := tr.matches(text, backward)
		matches = matches[:min(limit, len(matches))]
		if got := q.Remove([]byte(text), limit, backward); got != len(matches) {
			tr.Fatalf("Remove = %d, want %d", got, len(matches))
		}
		for _, i := range slices.Backward(slices.Sorted(slices.Values(matches))) {
			tr.model = slices.Delete(tr.model, i, i+1)
		}
	case backward:
		q.DropBack(index % 20)
		tr.model = tr.model[:count-index%20]
	default:
		q.DropFront(index % 20)
		tr.model = tr.model[index%20:]
	}
}

func (tr *trial) matches(text string, backward bool) (indexes []int) {
	for i, s := range tr.model {
		if s == text {
			indexes = append(indexes, i)
		}
	}
	if backward {
		slices.Reverse(indexes)
	}
	return indexes
}

func texts(q Quicklist) (all []string) {
	for e := range q.All() {
		all = append(all, e.String())
	}
	return all
}

func (tr *trial) check() {
	q, count := tr.q, len(tr.model)
	if err := q.Validate(); err != nil {
		tr.Fatal(err)
	}
	if !slices.Equal(texts(q), tr.model) || q.Len() != count {
		tr.Fatal("the elements differ from the model's")
	}
	left := count
	for e := range q.Backward() {
		if left--; !e.Equal(listpack.Text(zmalloc.StringBytes(tr.model[left]))) {
			tr.Fatalf("Backward differs at %d", left)
		}
	}
	if got := q.Footprint(0).Total(); got != q.heap.Used() {
		tr.Fatalf("Footprint says %d bytes, the heap %d", got, q.heap.Used())
	}
	if count == 0 {
		return
	}
	if q.Front().String() != tr.model[0] || q.Back().String() != tr.model[count-1] {
		tr.Fatal("an end differs from the model's")
	}
	text, backward := tr.text(), tr.rng.IntN(2) == 0
	if got, want := slices.Collect(q.Matches([]byte(text), backward, count)), tr.matches(text, backward); !slices.Equal(got, want) {
		tr.Fatalf("Matches = %v, want %v", got, want)
	}
	for range 8 {
		tr.checkRange(tr.rng.IntN(count), backward)
	}
}

func appendBulks(dst []byte, q Quicklist, index, count int, backward bool) []byte {
	q.EachRun(index, count, backward, func(r Run) bool { dst = r.AppendBulks(dst); return true })
	return dst
}

func (tr *trial) checkRange(index int, backward bool) {
	want := slices.Clone(tr.model[index:min(index+5, len(tr.model))])
	if backward {
		slices.Reverse(want)
		index += len(want) - 1
	}
	var bulks, walked []byte
	for _, s := range want {
		bulks = fmt.Appendf(bulks, "$%d\r\n%s\r\n", len(s), s)
	}
	tr.q.EachRun(index, len(want), backward, func(r Run) bool {
		return r.Each(func(e listpack.Entry) bool { walked = e.AppendBulk(walked); return true })
	})
	if got := appendBulks(nil, tr.q, index, len(want), backward); !bytes.Equal(got, bulks) || !bytes.Equal(walked, bulks) {
		tr.Fatalf("from %d: bulks %.80q, range %.80q, want %.80q", index, got, walked, bulks)
	}
}

func TestAgainstSlice(t *testing.T) {
	eachTrial(t, func(tr *trial) {
		for step := range 300 {
			tr.change()
			if step%100 == 99 {
				original := tr.q
				tr.q = original.Clone()
				original.Free()
			} else if step%5 == 0 {
				tr.q.RelocateSome(4)
			}
			tr.check()
		}
	})
}

// keeper is an observer that keeps each node as it first saw it.
type keeper map[Node]keptNode

type keptNode struct {
	texts []string
	next  Node
}

func (k keeper) BeforeNode(p zmalloc.Ptr) {
	n := Node(p)
	if _, seen := k[n]; seen {
		return
	}
	content, kept := n.Bytes(new([]byte)), keptNode{next: n.Next()}
	if n.IsPlain() {
		kept.texts = []string{string(content)}
	} else {
		for _, e := range listpack.View(content).All() {
			kept.texts = append(kept.texts, e.String())
		}
	}
	k[n] = kept
}

func TestObserverCanKeepTheOldList(t *testing.T) {
	eachTrial(t, func(tr *trial) {
		for range 40 {
			want, first, kept := slices.Clone(tr.model), tr.q.FirstNode(), keeper{}
			tr.q = tr.q.Observed(kept)
			for range 6 {
				tr.change()
			}
			var got []string
			for n := first; n != 0; n = kept[n].next {
				kept.BeforeNode(zmalloc.Ptr(n))
				got = append(got, kept[n].texts...)
			}
			if !slices.Equal(got, want) {
				tr.Fatal("the kept nodes do not add up to the old list")
			}
		}
	})
}

func numbered(t testing.TB, options Options, count int) Quicklist {
	q := New(zmalloctest.Heap(t), options)
	t.Cleanup(q.Free)
	for i := range count {
		q.PushBack(fmt.Appendf(nil, "item:%07d", i))
	}
	return q
}

func TestExactlyTheInteriorIsCompressed(t *testing.T) {
	const depth = 2
	q := numbered(t, Options{Fill: 40, CompressDepth: depth}, 1000)
	rng := rand.New(rand.NewPCG(5, 5))
	for q.Len() > 100 {
		q.Insert(rng.IntN(q.Len()), true, []byte("item:inserted"))
		q.Replace(rng.IntN(q.Len()), bytes.Repeat([]byte("r"), 20+rng.IntN(10)/9*9000))
		q.PushFront([]byte("item:pushed"))
		q.DropBack(rng.IntN(12))
		for i, n := 0, q.FirstNode(); n != 0; i, n = i+1, n.Next() {
			if interior := i >= depth && i < q.NodeCount()-depth; n.Size() > 200 && n.IsCompressed() != interior {
				t.Fatalf("node %d of %d: compressed is %v", i, q.NodeCount(), n.IsCompressed())
			}
		}
	}
}

func TestElementsThatDoNotCompressStayWhole(t *testing.T) {
	noise := make([]byte, 20_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, tc := range []struct {
		element    []byte
		compressed bool
	}{{noise, false}, {make([]byte, 8<<20), true}, {make([]byte, 8<<20+1), false}} {
		q := numbered(t, Options{Fill: -2, CompressDepth: 1}, 1)
		q.PushBack(tc.element)
		q.PushBack([]byte("last"))
		middle := q.FirstNode().Next()
		if middle.IsCompressed() != tc.compressed {
			t.Errorf("%d bytes: compressed is %v", len(tc.element), middle.IsCompressed())
		}
		q.DropBack(1)
		if last := nodeAt(q.h.tail); !bytes.Equal(last.data.Bytes(last.size), tc.element) {
			t.Errorf("%d bytes: the element changed", len(tc.element))
		}
	}
}

func TestShortcutsSurviveWorkAtTheEnds(t *testing.T) {
	q := numbered(t, Options{Fill: DefaultFill}, 20_000)
	for i := 0; i < 20_000; i += 100 { // so that no node has entries of one size
		q.Replace(i+99, []byte("odd"))
	}
	for i := range 19_000 {
		want := fmt.Sprintf("$12\r\nitem:%07d\r\n", i)
		if i == 15_000 {
			q.DropBack(3)
			q.DropFront(5)
		}
		if got := appendBulks(nil, q, i-i/15_000*5, 1, false); string(got) != want && i%100 != 99 {
			t.Fatalf("element %d is %q", i, got)
		}
	}
	if middle, _ := q.locate(5000); q.h.directory == 0 || middle.seeks != seeksToMark {
		t.Error("no directory or no marks after many seeks")
	}
	if err := q.Validate(); err != nil {
		t.Error(err)
	}
}

func TestEqualEntriesNeedNoWalk(t *testing.T) {
	q := numbered(t, Options{Fill: DefaultFill}, 2000)
	q.DropFront(3)
	q.Replace(1000, []byte("same:0001003"))
	if n, _ := q.locate(1000); n.width != 14 {
		t.Errorf("the node's width is %d", n.width)
	}
	if got := appendBulks(nil, q, 999, 2, false); string(got) != "$12\r\nitem:0001002\r\n$12\r\nsame:0001003\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestLongListWastesLittle(t *testing.T) {
	const count, entrySize = 100_000, 14
	q := numbered(t, Options{Fill: DefaultFill}, count)
	if used := q.heap.Used(); used > count*entrySize*102/100 {
		t.Errorf("%d bytes for %d of entries", used, count*entrySize)
	}
	if view := q.Explain(explain.Page{From: 100, Count: 2}); len(view.Children) != 2 || view.Children[0].Label != "100" || view.Next != 102 {
		t.Errorf("wrong page:\n%v", view)
	}
}

func BenchmarkQueue(b *testing.B) {
	q, text := numbered(b, Options{Fill: DefaultFill}, 100_000), []byte("item:0000000")
	var reply []byte
	for b.Loop() {
		q.PushFront(text)
		reply = q.Back().AppendBulk(reply[:0])
		q.DropBack(1)
	}
}

func BenchmarkIndex(b *testing.B) {
	q, rng := numbered(b, Options{Fill: DefaultFill}, 1_000_000), rand.New(rand.NewPCG(1, 1))
	var reply []byte
	for b.Loop() {
		reply = appendBulks(reply[:0], q, rng.IntN(q.Len()), 1, false)
	}
}
