package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/stream"
)

// delivery is a consumer being given entries, by a read or by a claim.
//
// Those commands depend on the clock, so they are not replayed. Each entry they
// give becomes an XCLAIM that states the outcome.
type delivery struct {
	key      []byte
	stream   stream.Stream
	group    stream.Group
	consumer stream.Consumer
	isNew    bool      // the consumer was created for this
	lastID   stream.ID // the group's, at the start
	given    int       // entries recorded with an XCLAIM
}

func newDelivery(c *command.Call, key []byte, s stream.Stream, g stream.Group, consumer []byte) delivery {
	c.Rewritten = true
	d := delivery{key: key, stream: s, group: g, lastID: g.LastID()}
	if d.consumer, d.isNew = g.SeeConsumer(consumer, c.DB.Now()); d.isNew {
		announceBookkeeping(c, key, "xgroup-createconsumer")
	}
	return d
}

// give makes the consumer the owner of p. idArg is the ID as the client spelled it, or nil.
func (d *delivery) give(c *command.Call, p stream.Pending, idArg []byte) {
	p.Owner = d.consumer
	d.group.Deliver(p.ID, p.Owner, p.DeliveredAt, p.Deliveries)
	d.group.SetActive(p.Owner, c.DB.Now())
	d.record(c, p, idArg)
}

// drop forgets a pending entry that has been deleted from the stream. Replaying
// a claim on it will do the same.
func (d *delivery) drop(c *command.Call, p stream.Pending, idArg []byte) {
	d.record(c, p, idArg)
	d.group.Ack(p.ID)
}

func (d *delivery) record(c *command.Call, p stream.Pending, idArg []byte) {
	if p.Owner.Exists() {
		d.given++
	}
	if !c.EffectsWanted() {
		return
	}
	var text [stream.MaxIDText]byte
	id := idArg
	if id == nil {
		id = p.ID.Append(text[:0])
	}
	if !p.Owner.Exists() {
		c.Rewrite("XACK").Bytes(d.key, d.group.Name(), id)
		return
	}
	effect := c.Rewrite("XCLAIM").Bytes(d.key, d.group.Name(), p.Owner.Name()).Int(0).Bytes(id).
		String("TIME").Int(p.DeliveredAt).String("RETRYCOUNT").Int(p.Deliveries).String("FORCE").String("JUSTID")
	withID(effect.String("LASTID"), d.lastID)
}

func (d *delivery) recordPosition(c *command.Call) {
	if c.EffectsWanted() {
		effect := c.Rewrite("XGROUP").String("SETID").Bytes(d.key, d.group.Name())
		withID(effect, d.group.LastID()).String("ENTRIESREAD").Int(d.group.State().EntriesRead)
	}
}

func idleTime(p stream.Pending, now int64) int64 { return max(now-p.DeliveredAt, 0) }

// isIdle reports whether p is released, or has waited for at least minIdle.
func isIdle(p stream.Pending, minIdle, now int64) bool {
	return !p.Owner.Exists() || idleTime(p, now) >= minIdle
}

// oneMore counts a delivery. XNACK FATAL leaves the count at its maximum for good.
func oneMore(deliveries int64) int64 { return min(deliveries, math.MaxInt64-1) + 1 }
