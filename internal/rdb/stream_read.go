package rdb

import (
	"math"

	"goredis/internal/stream"
)

// Each stream type adds to the one before it:
//
//	1  nodes, length, last ID; groups with their pending entries and consumers
//	2  first ID, highest deleted ID, entries added; each group's entries read
//	3  each consumer's active time
//	4  the idempotency window, receipts and counts, at the end
//	5  each group's released entries, after its consumers

// readStream fills the empty stream s, checking everything it reads.
func readStream(d *Decoder, typ Type, s stream.Stream) {
	for n := d.Len(); n > 0 && d.Err() == nil; n-- {
		key := d.String()
		if len(key) != stream.KeySize {
			d.Failf("a stream node's key has %d bytes", len(key))
			return
		}
		master := stream.FromKey([stream.KeySize]byte(key))
		d.Fail(s.RestoreNode(master, d.String()))
	}
	if length := d.Uint(); length != uint64(s.Len()) {
		d.Failf("a stream of %d entries claims %d", s.Len(), length)
	}
	history := stream.History{LastID: d.streamID(), EntriesAdded: int64(s.Len())}
	if typ >= TypeStream2 {
		d.streamID() // the first ID, which the nodes have told already
		history.MaxDeletedID, history.EntriesAdded = d.streamID(), int64(d.Uint())
	}
	d.Fail(s.RestoreHistory(history))

	for n := d.Len(); n > 0 && d.Err() == nil; n-- {
		readGroup(d, typ, s)
	}
	if typ >= TypeStream4 {
		readReceipts(d, s)
	}
}

func (d *Decoder) streamID() stream.ID { return stream.ID{Ms: d.Uint(), Seq: d.Uint()} }

func (d *Decoder) rawStreamID() stream.ID {
	d.spend(1)
	return stream.ID{Ms: d.bigEndian(8), Seq: d.bigEndian(8)}
}

func readGroup(d *Decoder, typ Type, s stream.Stream) {
	g, created := s.CreateGroup(d.String(), stream.ID{}, 0)
	if !created {
		d.Failf("a stream repeats the group %.200q", g.Name())
		return
	}
	if lastID := d.streamID(); typ >= TypeStream2 {
		g.SetPosition(lastID, int64(d.Uint()))
	} else {
		g.SetPosition(lastID, s.EstimateEntriesRead(lastID))
	}

	pending := d.Len()
	for n := pending; n > 0 && d.Err() == nil; n-- {
		g.Deliver(d.rawStreamID(), stream.Consumer{}, d.Millis(), int64(min(d.Uint(), math.MaxInt64)))
	}
	if g.State().Pending != pending {
		d.Failf("the group %.200q repeats a pending entry", g.Name())
	}
	for n := d.Len(); n > 0 && d.Err() == nil; n-- {
		pending -= readConsumer(d, typ, g)
	}
	if typ >= TypeStream5 {
		readReleased(d, g)
	}
	if pending != g.State().Released {
		d.Failf("the group %.200q has a pending entry with no owner", g.Name())
	}
}

// readConsumer returns the number of entries the consumer owns.
func readConsumer(d *Decoder, typ Type, g stream.Group) int {
	c, created := g.SeeConsumer(d.String(), 0)
	if !created {
		d.Failf("the group %.200q repeats the consumer %.200q", g.Name(), c.Name())
	}
	seenAt := d.Millis()
	activeAt := seenAt
	if typ >= TypeStream3 {
		activeAt = d.Millis()
	}
	g.SeeConsumer(c.Name(), seenAt)
	g.SetActive(c, activeAt)
	for n := d.Len(); n > 0 && d.Err() == nil; n-- {
		if id := d.rawStreamID(); !g.Adopt(id, c) {
			d.Failf("the consumer %.200q owns %v, which is not pending or has an owner", c.Name(), id)
		}
	}
	return c.State().Pending
}

func readReleased(d *Decoder, g stream.Group) {
	count := d.Len()
	for n := count; n > 0 && d.Err() == nil; n-- {
		id := d.rawStreamID()
		p, found := g.Pending(id)
		if !found || p.Owner.Exists() {
			d.Failf("the released entry %v is not pending or has an owner", id)
			return
		}
		g.Release(id, p.Deliveries)
	}
	if g.State().Released != count {
		d.Failf("the group %.200q repeats a released entry", g.Name())
	}
}

func readReceipts(d *Decoder, s stream.Stream) {
	seconds, size := d.Uint(), d.Uint()
	if seconds < 1 || seconds > stream.MaxWindowSeconds || size < 1 || size > stream.MaxWindowSize {
		d.Failf("a stream has an idempotency window of %d seconds and %d entries", seconds, size)
		return
	}
	s.SetWindow(stream.Window{Seconds: int(seconds), Size: int(size)})
	var producer, iid []byte
	for producers := d.Len(); producers > 0 && d.Err() == nil; producers-- {
		producer = append(producer[:0], d.String()...)
		for n := d.Len(); n > 0 && d.Err() == nil; n-- {
			iid = append(iid[:0], d.String()...)
			s.AddReceipt(producer, iid, d.streamID())
		}
	}
	s.SetDedupCounts(int64(d.Uint()), int64(d.Uint()))
}
