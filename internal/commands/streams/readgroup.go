package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
)

const (
	errMissingGroup = resp.Error("ERR Missing GROUP option for XREADGROUP")

	// minClaimRetry is the least time, in milliseconds, between two looks by a
	// blocked CLAIM that has no entry to wait for.
	minClaimRetry = 10
)

var xreadgroup = command.Spec{
	Name: "xreadgroup",
	Syntax: "GROUP group consumer [COUNT count] [BLOCK milliseconds] [CLAIM min-idle-time] [NOACK] " +
		"STREAMS key [key ...] id [id ...]",
	Summary: "Delivers new entries to a consumer of a group, and can wait for one; or repeats those it has pending.",
	Flags:   command.Write | command.Blocking, Keys: keysAfterStreams(4), FindKeys: findGroupKeys,
	Run: readGroup,
}

func readGroup(c *command.Call) error {
	var o readOptions
	if err := o.parse(c, true); err != nil {
		return err
	}
	if o.groupAt == 0 {
		return errMissingGroup
	}
	sources := make([]source, 0, usualStreams)
	for i, key := range o.keys {
		src, err := findGroupSource(c, key, c.Args[o.groupAt], o.ids[i])
		if err != nil {
			return err
		}
		sources = append(sources, src)
	}

	var reply readReply
	oldest := c.DB.Now() // the earliest delivery that could become claimable
	for i, src := range sources {
		c.DB.CountRead(o.keys[i], true) // once more, as in XREAD
		d := newDelivery(c, o.keys[i], src.stream, src.group, c.Args[o.groupAt+1])
		if src.after != stream.MaxID() {
			o.minIdle = noClaim // for the streams that follow too, as in Redis
			reply.addStream(c.Reply, d.key)
			d.repeat(c, src.after, o.count)
		} else {
			oldest = min(oldest, d.serve(c, &o, &reply))
		}
		if d.isNew && (o.noAck || d.given == 0) {
			c.Rewrite("XGROUP").String("CREATECONSUMER").Bytes(d.key, d.group.Name(), d.consumer.Name())
		}
	}
	if !reply.mustWait(c, &o) {
		return reply.finish(c.Reply)
	}
	wait := command.Wait{Keys: o.keys, Type: object.StreamType, WakeOnLoss: true, Deadline: o.deadline}
	if o.minIdle != noClaim && o.minIdle < math.MaxInt64-oldest {
		wait.RetryAt = oldest + max(o.minIdle, minClaimRetry)
	}
	return c.Block(wait)
}

// findGroupSource gives ">" as the largest ID.
func findGroupSource(c *command.Call, key, group, id []byte) (src source, err error) {
	if src.stream, src.exists, err = consumable(c, key); src.exists {
		src.group, src.exists = src.stream.Group(group)
	}
	switch {
	case err != nil:
	case !src.exists:
		err = resp.Errorf("NOGROUP No such key '%s' or consumer group '%s' in XREADGROUP with GROUP option", key, group)
	case isSymbol(id, '>'):
		src.after = stream.MaxID()
	case isSymbol(id, '$') || isSymbol(id, '+'):
		err = resp.Errorf("ERR The %[1]s ID is meaningless in the context of XREADGROUP: you want to read the history of "+
			"this consumer by specifying a proper ID, or use the > ID to get new messages. "+
			"The %[1]s ID would just return an empty result set.", id)
	default:
		src.after, err = parseID(id)
	}
	return src, err
}

// repeat writes the consumer's pending entries above an ID. A deleted one has no fields.
func (d *delivery) repeat(c *command.Call, after stream.ID, count int64) {
	start, _ := after.Next()
	list, n := c.Reply.Begin(resp.Array), 0
	for p := range d.group.PendingFrom(start, d.consumer) {
		if e, found := d.stream.Find(p.ID); found {
			replyEntry(c.Reply, &e)
			d.group.Deliver(p.ID, d.consumer, c.DB.Now(), oneMore(p.Deliveries))
		} else {
			c.Reply.Array(2)
			replyID(c.Reply, p.ID)
			c.Reply.NullArray()
		}
		if n++; int64(n) == count {
			break
		}
	}
	c.Reply.End(list, n)
}

// serve writes the entries that CLAIM may take and then the new ones, if there
// are any of either. If not, it returns when the longest idle one was delivered.
func (d *delivery) serve(c *command.Call, o *readOptions, reply *readReply) (oldest int64) {
	now := c.DB.Now()
	oldest, claimable := now, false
	if o.minIdle != noClaim {
		for p := range d.group.Queue() {
			if d.stream.Contains(p.ID) {
				oldest, claimable = p.DeliveredAt, idleTime(p, now) >= o.minIdle
				break
			}
		}
	}
	entries, more := entriesAfter(d.stream, d.group.LastID())
	if !more && !claimable {
		return oldest
	}

	reply.addStream(c.Reply, d.key)
	list, n := c.Reply.Begin(resp.Array), int64(0)
	if claimable {
		n = d.claimIdle(c, o)
	}
	for more = more && n < o.count; more; more = n < o.count && entries.Next() {
		if n++; o.minIdle == noClaim {
			replyEntry(c.Reply, &entries.Entry)
		} else {
			replyDelivery(c.Reply, &entries.Entry, 0, 0)
		}
		d.group.Advance(entries.ID)
		if !o.noAck {
			d.give(c, stream.Pending{ID: entries.ID, DeliveredAt: now, Deliveries: 1}, nil)
		}
	}
	c.Reply.End(list, int(n))
	if d.group.LastID() != d.lastID {
		d.recordPosition(c)
	}
	changedBookkeeping(c, 1)
	return oldest
}

// claimIdle takes over and writes the entries that have been idle long enough,
// and returns how many.
func (d *delivery) claimIdle(c *command.Call, o *readOptions) (n int64) {
	now := c.DB.Now()
	for p := range d.group.Queue() {
		idle := idleTime(p, now)
		if idle < o.minIdle || n == o.count {
			break
		}
		if e, found := d.stream.Find(p.ID); found {
			replyDelivery(c.Reply, &e, idle, p.Deliveries)
			p.DeliveredAt, p.Deliveries = now, oneMore(p.Deliveries)
			d.give(c, p, nil)
			n++
		}
	}
	return n
}
