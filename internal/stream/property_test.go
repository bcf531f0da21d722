package stream

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

// driver makes the same random changes to a stream and to a model.
type driver struct {
	*rand.Rand
	t          *testing.T
	s          Stream
	m          model
	limits     Limits
	now        int64
	relocation Relocation
}

func newDriver(t *testing.T, seed int, limits Limits) *driver {
	census := new(Census)
	d := &driver{
		Rand: rand.New(rand.NewPCG(uint64(seed), 7)), t: t, limits: limits, now: 1000,
		s: New(zmalloctest.Heap(t), census),
		m: model{groups: map[string]*modelGroup{}, producers: map[string][]modelReceipt{}},
	}
	d.s.SetWindow(Window{Seconds: 1, Size: 5})
	t.Cleanup(func() {
		for !d.s.FreeSome(7) {
		}
		if *census != (Census{tickets: census.tickets}) {
			t.Errorf("census after freeing: %+v", *census)
		}
	})
	return d
}

func (d *driver) pick(words ...string) string { return words[d.IntN(len(words))] }

// someID is usually an entry's ID, and otherwise near one.
func (d *driver) someID() ID {
	if len(d.m.entries) == 0 {
		return ID{uint64(d.now), 0}
	}
	id := d.m.entries[d.IntN(len(d.m.entries))].id
	if d.IntN(5) == 0 {
		id = ID{id.Ms + d.Uint64N(3) - 1, d.Uint64N(3)}
	}
	return id
}

func (d *driver) step() {
	d.now += d.Int64N(4) - 1
	switch n := d.IntN(100); {
	case n < 25:
		for range 1 + d.IntN(6) {
			d.add()
		}
	case n < 33:
		d.delete()
	case n < 36:
		d.trim()
	case n < 46:
		d.checkRange()
	case n < 50:
		d.receipt()
	case n < 54:
		if d.s.RelocateSome(&d.relocation, 60) {
			d.relocation = Relocation{}
		}
	default:
		d.changeGroup(d.pick("g", "group", "h"))
	}
}

func (d *driver) add() {
	id, _ := d.s.History().LastID.NextAt(d.now)
	text := d.pick("a 1 b x", "a -70000 b y", "a 007 b 12345678901", "a z", "5 6 7 8 a b", "a 1 b "+strings.Repeat("w", d.IntN(70)*d.IntN(70)+1))
	d.s.Append(id, bytes.Fields([]byte(text)), d.limits)
	d.m.entries = append(d.m.entries, modelEntry{id, text})
}

func (d *driver) delete() {
	id, policy, want := d.someID(), RefPolicy(d.IntN(3)), Referenced
	if d.m.mayDelete(id, policy) {
		want = Missing
		if i := slices.IndexFunc(d.m.entries, func(e modelEntry) bool { return e.id == id }); i >= 0 {
			d.m.entries, want = slices.Delete(d.m.entries, i, i+1), Deleted
		}
	}
	if got, _ := d.s.Delete(id, policy); got != want {
		d.t.Fatalf("Delete(%v, %d) = %d, want %d", id, policy, got, want)
	}
}

func (d *driver) trim() {
	length := len(d.m.entries)
	if length == 0 {
		return
	}
	cut := d.IntN(min(length, 1+d.IntN(30)*d.IntN(10)))
	t := Trim{MaxLen: int64(length - cut), MinID: d.m.entries[cut].id, ByID: d.IntN(2) == 0, Policy: RefPolicy(d.IntN(3))}
	t.ByID = t.ByID || t.Policy == OnlyAcked // by length, where it stops depends on the nodes
	if t.Policy == KeepRefs && d.IntN(2) == 0 {
		t.Approximate, t.Limit = true, d.Int64N(200)
	}
	removed, _ := d.s.Trim(t)
	if t.Approximate && removed < cut {
		cut = removed
	}
	last := d.m.entries[cut].id
	d.m.entries = slices.DeleteFunc(d.m.entries, func(e modelEntry) bool { return e.id.Less(last) && d.m.mayDelete(e.id, t.Policy) })
	if removed != length-len(d.m.entries) || t.Limit > 0 && int64(removed) > t.Limit {
		d.t.Fatalf("Trim(%+v) = %d, want %d", t, removed, length-len(d.m.entries))
	}
}

func (d *driver) checkRange() {
	start, end := d.someID(), d.someID()
	var want, forward, backward []ID
	for _, e := range d.m.entries {
		if !e.id.Less(start) && !end.Less(e.id) {
			want = append(want, e.id)
		}
	}
	for c := d.s.Range(start, end); c.Next(); {
		forward = append(forward, c.ID)
	}
	for c := d.s.RangeBackward(start, end); c.Next(); {
		backward = append(backward, c.ID)
	}
	if slices.Reverse(backward); !slices.Equal(forward, want) || !slices.Equal(backward, want) {
		d.t.Fatalf("%v to %v:\nforward  %v\nbackward %v\nwant     %v", start, end, forward, backward, want)
	}
}

func (d *driver) receipt() {
	d.s.expireReceipts(d.now, unlimited)
	for name, receipts := range d.m.producers {
		for len(receipts) > 0 && int64(receipts[0].id.Ms) <= d.now-1000 {
			receipts = receipts[1:]
		}
		d.m.producers[name] = receipts
	}
	name, iid := d.pick("p", "p", "p", "q", fmt.Sprint(d.IntN(20))), fmt.Sprint(d.IntN(9))
	receipts := d.m.producers[name]
	i := slices.IndexFunc(receipts, func(r modelReceipt) bool { return r.iid == iid })
	id, found := d.s.Receipt([]byte(name), []byte(iid), d.now)
	if found != (i >= 0) || found && id != receipts[i].id {
		d.t.Fatalf("Receipt(%s, %s) = %v, %v; want from %v", name, iid, id, found, receipts)
	}
	if !found {
		id = ID{Ms: uint64(d.now)}
		d.s.AddReceipt([]byte(name), []byte(iid), id)
		receipts = append(receipts, modelReceipt{iid, id})
		d.m.producers[name] = receipts[max(len(receipts)-5, 0):]
	}
}

func (d *driver) changeGroup(name string) {
	g, created := d.s.CreateGroup([]byte(name), ID{}, 0)
	if created {
		d.m.groups[name] = &modelGroup{seenAt: map[string]int64{}, pending: map[ID]modelPending{}}
	}
	m, owner := d.m.groups[name], d.pick("c", "c", "consumer", "d")
	c, _ := g.SeeConsumer([]byte(owner), d.now)
	m.seenAt[owner] = d.now
	deliver := func(id ID, at int64) {
		d.m.turns++
		g.Deliver(id, c, at, int64(d.m.turns))
		m.pending[id] = modelPending{owner, at, int64(d.m.turns), d.m.turns}
	}
	switch n := d.IntN(400); {
	case n < 100:
		start, _ := m.lastID.Next()
		for entries, left := d.s.Range(start, MaxID()), d.IntN(40); left > 0 && entries.Next(); left-- {
			g.Advance(entries.ID)
			m.lastID = entries.ID
			deliver(entries.ID, d.now)
		}
	case n < 200:
		deliver(d.someID(), d.Int64N(d.now)*d.Int64N(2))
	case n < 240:
		id := d.someID()
		d.m.turns++
		g.Release(id, 3)
		m.pending[id] = modelPending{deliveries: 3, turn: d.m.turns}
	case n < 245:
		var got []ID
		want := m.queue()
		for p := range g.Queue() {
			if got = append(got, p.ID); d.IntN(4) == 0 {
				deliver(p.ID, d.now)
			}
		}
		if !slices.Equal(got, want) {
			d.t.Fatalf("queue %v, want %v", got, want)
		}
	case n < 251:
		left := d.IntN(150)
		for p := range g.PendingFrom(d.someID(), Consumer{}) {
			if left--; left < 0 {
				break
			}
			g.Ack(p.ID)
			delete(m.pending, p.ID)
		}
	case n < 253:
		g.DeleteConsumer(c)
		delete(m.seenAt, owner)
		maps.DeleteFunc(m.pending, func(_ ID, p modelPending) bool { return p.owner == owner })
	case n < 254:
		g.Remove().Free()
		delete(d.m.groups, name)
	default:
		id := d.someID()
		if _, want := m.pending[id]; g.Ack(id) != want {
			d.t.Fatalf("Ack(%v) is not %v", id, want)
		}
		delete(m.pending, id)
	}
}

func (d *driver) compare(got, want []string) {
	d.t.Helper()
	got, want = append(got, "the end"), append(want, "the end")
	for i := range want {
		if got[i] != want[i] {
			d.t.Fatalf("line %d is %q, want %q", i, got[i], want[i])
		}
	}
}

func (d *driver) check(s Stream) {
	d.t.Helper()
	if err := s.Validate(); err != nil {
		d.t.Fatal(err)
	}
	d.compare(viewLines(s.View(), func() {}), d.m.lines())
}

func forEachLimit(t *testing.T, test func(*driver)) {
	for seed, limits := range []Limits{{4096, 100}, {0, 1}, {0, 5}, {200, 0}, {0, 300}, {0, 0}} {
		t.Run(fmt.Sprint(limits), func(t *testing.T) { test(newDriver(t, seed, limits)) })
	}
}

func TestAgainstModel(t *testing.T) {
	forEachLimit(t, func(d *driver) {
		for range 15 {
			for range 200 {
				d.step()
			}
			d.check(d.s)
		}
		d.s.dequeue() // the census's queue is not part of any stream
		if got := d.s.Footprint(0).Total(); !zmalloc.Checked && got != d.s.heap.Used() {
			d.t.Errorf("Footprint = %d, but the heap holds %d", got, d.s.heap.Used())
		}
		clone := d.s.Clone()
		d.s.Free()
		d.s = clone
		d.check(clone)
	})
}

func TestFrozenViewKeepsItsMoment(t *testing.T) {
	forEachLimit(t, func(d *driver) {
		for round := range 6 {
			for range 150 {
				d.step()
			}
			want, view := d.m.lines(), d.s.Freeze()
			for range round % 3 * 100 {
				d.step()
			}
			got := viewLines(view, func() {
				if d.IntN(1+len(want)/150) == 0 {
					d.step()
					d.step()
				}
			})
			view.Thaw().Free()
			d.compare(got, want)
			d.check(d.s)
		}
	})
}
