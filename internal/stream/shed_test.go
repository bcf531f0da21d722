package stream

import (
	"maps"
	"testing"
)

// carryOn checks the stream while the holder still has what was shed, and again after more changes.
func (d *driver) carryOn(holder Stream) {
	d.t.Helper()
	d.check(d.s)
	for !holder.FreeSome(50) {
		d.step()
	}
	d.check(d.s)
}

func TestShedNodesLeavesWhatTrimWould(t *testing.T) {
	const length = 900
	for kept, sheds := range map[int]bool{0: true, 1: true, 7: true, 290: true, 320: false, 800: false} {
		for _, byID := range []bool{false, true} {
			d := newDriver(t, kept, Limits{NodeMaxEntries: 3})
			for range length {
				d.add()
			}
			trim := Trim{MaxLen: int64(kept), ByID: byID}
			trim.MinID, _ = d.m.entries[length-kept-1].id.Next()
			view := d.s.Freeze()
			if _, ok := d.s.ShedNodes(trim); ok {
				t.Fatal("a frozen stream shed its nodes")
			}
			view.Thaw().Free()
			holder, ok := d.s.ShedNodes(trim)
			if ok != sheds {
				t.Fatalf("shedding for %+v is %v", trim, ok)
			}
			if removed, _ := d.s.Trim(trim); ok {
				if removed >= 3 {
					t.Errorf("shedding for %+v left %d entries to trim", trim, removed)
				}
				d.m.entries = d.m.entries[length-kept:]
				d.carryOn(holder)
			}
		}
	}
}

func TestShedPendingKeepsTheOthersEntries(t *testing.T) {
	for seed := range 8 {
		d := newDriver(t, seed, Limits{NodeMaxEntries: 100})
		for range 100 * seed {
			d.step()
		}
		d.changeGroup("g")
		for d.m.groups["g"] == nil {
			d.changeGroup("g")
		}
		g, _ := d.s.Group([]byte("g"))
		m := d.m.groups["g"]
		c, _ := g.SeeConsumer([]byte("hoarder"), d.now)
		for i := range 3000 {
			id := ID{Ms: 900 + d.Uint64N(500), Seq: d.Uint64N(100)}
			if d.m.turns++; i%20 == 0 {
				g.Release(id, 3)
				m.pending[id] = modelPending{deliveries: 3, turn: d.m.turns}
			} else {
				g.Deliver(id, c, d.now, 1)
				m.pending[id] = modelPending{"hoarder", d.now, 1, d.m.turns}
			}
		}
		view := d.s.Freeze()
		if _, ok := g.ShedPending(c); ok {
			t.Fatal("a frozen stream shed pending entries")
		}
		view.Thaw().Free()
		holder, ok := g.ShedPending(c)
		if !ok {
			t.Fatalf("%d of %d pending entries were not shed", c.State().Pending, g.State().Pending)
		}
		g.DeleteConsumer(c)
		maps.DeleteFunc(m.pending, func(_ ID, p modelPending) bool { return p.owner == "hoarder" })
		d.carryOn(holder)
	}
}
